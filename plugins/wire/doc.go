// Package wire is the Go code generated from ensue.proto by `make generate`.
package wire

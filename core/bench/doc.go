// Package bench measures ensue's speed and size from outside, on Linux. docs/performance.md has the method.
package bench

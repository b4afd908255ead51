// Package ensue carries the module's own source, so that an installed ensue can give a plugin its SDK.
package ensue

import "embed"

// Source has all that a plugin and its tests may import. The weights take no room, since the linker shares them with
// the copy in the package models. Of core it has no subfolders, which hold only test data and the editors' front ends.
//
//go:embed go.mod go.sum LICENSE plugins compositions languages models core/*/[a-z]*.*
var Source embed.FS

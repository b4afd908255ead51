// Package example holds three plugins that use the public SDK alone. Two are what `ensue plugins new` starts from.
package example

import "embed"

// Scaffolds has the folders composition and adapter. In them the word "scaffold" stands for the plugin's name.
//
//go:embed composition adapter
var Scaffolds embed.FS

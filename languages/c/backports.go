package c

import "github.com/ensue-lsp/ensue/plugins/syntax"

// backports are for the valid syntax that the grammar does not know.
var backports = []syntax.Backport{
	syntax.Excuse(`\b((?:__)?typeof\w*\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))`, "int"),
	syntax.Excuse(`\b(_BitInt\(\w+\))`, "int"),
	syntax.Excuse(`\benum\s+\w*\s*(:[\w\s]+)\{`, ""),
	syntax.ReadAs(`\b(auto)\s+\w+\s*=`, "int"),
	syntax.ReadAs(`\b(constexpr)\s`, "const"),
	syntax.ReadWith(`\b(\d\w*(?:'\w+)+)`, '\'', '0'),
	syntax.ReadAs(`(#embed\b.*)`, "0"),
	syntax.ReadAs(`\bcase\s[^:\n]+?(\.\.\.)`, "+"),
	// A label may stand before a declaration, or last in a block.
	syntax.Excuse(`[;{}]\s*(\w+:)\s*\w+[ *]+\w+\s*[=;]`, ""),
	syntax.Excuse(`[;}]\s*(\w+:)\s*\}`, ""),

	// These are of C++.
	syntax.Excuse(`(?m)^((?:export\s+)?(?:module|import)\b[^;\n]*;)`, ""),
	syntax.ReadAs(`(?m)^\s*(export)\s`, ""),
	syntax.ReadAs(`\(\s*(this)\s+\w`, ""),
	syntax.ReadAs(`\bif\s+(!?\s*consteval)\b`, "(1)"),
	syntax.ReadAs(`\)\s*(static)\s*(?:\{|->)`, ""),
	syntax.ReadAs(`[=(,]\s*(auto)[({]`, "int"),
	syntax.ReadAs(`\busing\s+(enum)\s`, ""),
}

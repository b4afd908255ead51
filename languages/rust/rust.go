// Package rust is the language adapter for Rust and rust-analyzer.
package rust

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var (
	reserved = strings.Fields(`as async await break const continue crate dyn else enum extern false fn for if impl in let
		loop match mod move mut pub ref return self Self static struct super trait true type unsafe use where while
		abstract become box do final macro override priv try typeof unsized virtual yield`)

	// prelude has what needs no import: the primitive types, the standard prelude, and the standard macros. Those
	// macros that are also everyday names of variables, such as line and file, are left out.
	prelude = strings.Fields(`_ bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize std core alloc
		AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Debug Default DoubleEndedIterator Drop Eq Err
		ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Into IntoIterator Iterator None Ok Option Ord
		PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec drop
		macro_rules assert assert_eq assert_ne cfg compile_error dbg debug_assert debug_assert_eq debug_assert_ne eprint
		eprintln format format_args include_bytes include_str matches panic print println stringify thread_local todo
		unimplemented unreachable vec write writeln`)
)

const server = "rust-analyzer"

// Adapter describes Rust.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:         "rust",
		Extensions:   []string{".rs"},
		Traits:       []sdk.Trait{sdk.ModuleTree, sdk.Rebinding, sdk.TypeAfterColon},
		Self:         []string{"self", "Self"},
		TypeKeywords: []string{"struct", "enum", "trait", "union", "type"},
		Keywords:     slices.Concat(reserved, prelude),
		Reserved:     reserved,
		Async:        async,
		Failure:      failure,
		Stubs:        stubs,
		Modules: sdk.Modules{
			Suffixes:      []string{".rs", "/mod.rs", "/lib.rs", "/main.rs"},
			SourceFolders: []string{"src"},
			Libraries:     []string{"std", "core", "alloc", "proc_macro"},
			Manifests: []sdk.Manifest{
				// A library may go by another name than its package.
				{File: "Cargo.toml", Name: `(?m)^\[lib\]\s*\n(?:[^\[].*\n)*?name\s*=\s*"([^"]+)"`},
				{
					File:       "Cargo.toml",
					Name:       `(?m)^name\s*=\s*"([^"]+)"`,
					Alias:      `(?m)^([\w-]+)\s*=\s*\{[^}]*\bpath\s*=\s*"([^"]+)"`,
					Dependency: `(?m)^(?:\[[^\]]*dependencies\.)?([\w-]+)(?:\]|\.workspace\b|\s*=\s*(?:\{|"[\d^~=*<>]))`,
				},
			},
		},
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        `"`, // ' also begins a lifetime
		},
		Servers: []sdk.Server{{
			Command:      server,
			TakesOldText: true,
			CommandLine:  []string{server},
			Install:      "rustup component add rust-analyzer rust-src",
			RootMarkers:  []string{"Cargo.lock", "Cargo.toml", "rust-project.json"},
			Editors: []sdk.EditorNames{
				{Editor: "nvim", Server: "rust_analyzer", Languages: []string{"rust"}},
			},
			// It passes on the codes of rustc, and uses them for its own findings too.
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.UndefinedName, Code: "^(E04(05|12|22|25|32|33)|E0(026|531|559|560|599|609)|unresolved-.*)$"},
				{Problem: sdk.WrongArguments, Code: "^E0(023|050|057|061|063|107)$"},
				{Problem: sdk.UnusedImport, Code: "^unused_imports$"},
				{Problem: sdk.UnusedVariable, Code: "^unused_variables$"},
				{Problem: sdk.SyntaxError, Code: "^syntax-error$"},
			},
		}},
	},
}

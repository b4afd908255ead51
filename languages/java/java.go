// Package java is the language adapter for Java and Eclipse's jdtls.
package java

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Adapter describes Java.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:       "java",
		Extensions: []string{".java"},
		Traits: []sdk.Trait{
			sdk.PackageScope, sdk.ImplicitSelf, sdk.Overloads, sdk.TypeFirst, sdk.LocalsCannotShadow, sdk.SeparateNamespaces,
			sdk.PackageFollowsFolder,
		},
		Self:         []string{"this", "super"},
		TypeKeywords: []string{"class", "interface", "@interface", "enum", "record"},
		Keywords: strings.Fields(`abstract assert boolean break byte case catch char class const continue default do double
			else enum extends final finally float for goto if implements import instanceof int interface long native new
			package private protected public record return short static strictfp super switch synchronized this throw throws
			transient try var void volatile while yield true false null
			AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassCastException ClassLoader
			ClassNotFoundException Cloneable Comparable Deprecated Double Enum Error Exception Float FunctionalInterface
			IllegalAccessException IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer
			InterruptedException Iterable Long Math NullPointerException Number NumberFormatException Object Override Runnable
			RuntimeException SafeVarargs Short String StringBuffer StringBuilder SuppressWarnings System Thread ThreadLocal
			Throwable UnsupportedOperationException Void`),
		Reserved: strings.Fields(`abstract assert boolean break byte case catch char class const continue default do double
			else enum extends final finally float for goto if implements import instanceof int interface long native new
			package private protected public return short static strictfp super switch synchronized this throw throws
			transient try void volatile while true false null`),
		Modules: sdk.Modules{
			Manifests:        []sdk.Manifest{{File: "pom.xml"}, {File: "build.gradle"}, {File: "build.gradle.kts"}},
			PackageSeparator: ".",
		},
		Stubs: stubs,
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        "\"'`", // comments put code in backticks
			TestFiles:     []string{"*Test.java", "*Tests.java", "*TestCase.java"},
		},
		Servers: []sdk.Server{{
			// It is lent no text: it can drop a change while it builds, which may be the one that gives the text back.
			Command:     "jdt",
			CommandLine: []string{"jdtls"},
			Install:     "install Eclipse's jdtls with your package manager",
			RootMarkers: []string{"pom.xml"},
			Editors:     []sdk.EditorNames{{Editor: "zed"}}, // there an extension brings the server, and starts it
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.WrongArguments, Message: "is not applicable for the arguments|^The constructor .* is undefined"},
				{Problem: sdk.UndefinedName, Message: "cannot be resolved|is undefined for the type"},
				{Problem: sdk.UnusedImport, Message: "^The import .* is never used"},
				{Problem: sdk.UnusedVariable, Message: "^The value of the local variable .* is not used"},
				{Problem: sdk.SyntaxError, Message: "^Syntax error|is not properly closed"},
			},
		}},
	},
}

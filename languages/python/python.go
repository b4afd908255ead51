// Package python is the language adapter for Python and pyright.
package python

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Adapter describes Python.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   grammar.Parse,
	Language: sdk.Language{
		Name:         "python",
		Extensions:   []string{".py", ".pyi"},
		Traits:       []sdk.Trait{sdk.DynamicMembers, sdk.KeywordArguments, sdk.TypeAfterColon},
		Self:         []string{"self", "cls"},
		TypeKeywords: []string{"class"},
		Keywords: strings.Fields(`False None True and as assert async await break class continue def del elif else except
			finally for from global if import in is lambda nonlocal not or pass raise return try while with yield
			abs all any bin bool bytearray bytes callable chr classmethod complex delattr dict dir divmod enumerate eval exec
			filter float format frozenset getattr globals hasattr hash hex id input int isinstance issubclass iter len list
			locals map max memoryview min next object oct open ord pow print property range repr reversed round set setattr
			slice sorted staticmethod str sum super tuple type vars zip __name__ __file__ __doc__ NotImplemented Ellipsis
			BaseException Exception ArithmeticError AssertionError AttributeError ConnectionError DeprecationWarning EOFError
			FileExistsError FileNotFoundError ImportError IndexError IOError KeyError KeyboardInterrupt LookupError
			ModuleNotFoundError NameError NotImplementedError OSError OverflowError PermissionError RuntimeError RuntimeWarning
			StopAsyncIteration StopIteration SyntaxError SystemExit TimeoutError TypeError UnicodeDecodeError
			UnicodeEncodeError UnicodeError UserWarning ValueError Warning ZeroDivisionError`),
		Servers: []sdk.Server{{
			Command:      "pyright",
			TakesOldText: true,
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.UndefinedName, Code: "^(reportUndefinedVariable|reportAttributeAccessIssue)$"},
				{Problem: sdk.WrongArguments, Code: "^reportCallIssue$"},
				{Problem: sdk.UnusedImport, Code: "^reportUnusedImport$"},
				{Problem: sdk.UnusedVariable, Code: "^reportUnusedVariable$"},
				{Problem: sdk.SyntaxError, Code: "^$"},
			},
		}},
	},
}

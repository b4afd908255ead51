// Package python is the language adapter for Python and pyright.
package python

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Adapter describes Python.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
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
		Reserved: strings.Fields(`False None True and as assert async await break class continue def del elif else except
			finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
		Modules: modules,
		Async:   async,
		Stubs:   stubs,
		Conventions: sdk.Conventions{
			LineComments: []string{"#"},
			Quotes:       "\"'`", // comments put code in backticks
			TestFiles:    []string{"test_*.py", "*_test.py"},
		},
		Servers: []sdk.Server{{
			Command:      "pyright",
			TakesOldText: true,
			CommandLine:  []string{"pyright-langserver", "--stdio"},
			Install:      "npm install -g pyright",
			RootMarkers:  []string{"pyproject.toml"},
			Editors: []sdk.EditorNames{
				{Editor: "nvim", Server: "pyright", Languages: []string{"python"}},
				{Editor: "helix", Server: "pyright", Languages: []string{"python"}, Keeps: strings.Fields("ty ruff jedi pylsp")},
				{Editor: "zed", Server: "pyright", Languages: []string{"Python"}, Replaces: []string{"basedpyright"}},
			},
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.UndefinedName, Code: "^(reportUndefinedVariable|reportAttributeAccessIssue)$"},
				{Problem: sdk.WrongArguments, Code: "^reportCallIssue$"},
				{Problem: sdk.UnusedImport, Code: "^reportUnusedImport$"},
				{Problem: sdk.UnusedVariable, Code: "^reportUnusedVariable$"},
				// The text is whole, though the function around it is yet to be made async.
				{Code: "^$", Message: `"(await|async)".* (async|asynchronous) function`},
				{Problem: sdk.SyntaxError, Code: "^$"},
			},
		}, {
			Command: "pylsp", CommandLine: []string{"pylsp"},
		}, {
			Command: "jedi-language-server", CommandLine: []string{"jedi-language-server"},
		}, {
			Command: "basedpyright", CommandLine: []string{"basedpyright-langserver", "--stdio"},
		}, {
			Command: "pyrefly", CommandLine: []string{"pyrefly", "lsp"},
		}, {
			Command: "ty server", CommandLine: []string{"ty", "server"},
		}},
	},
}

var modules = sdk.Modules{
	Suffixes: []string{".py", ".pyi", "/__init__.py", "/__init__.pyi"},
	Manifests: []sdk.Manifest{
		{File: "pyproject.toml", Name: `(?m)^name\s*=\s*["']([\w.-]+)`, Dependency: `(?m)(?:["']|^)([A-Za-z][\w.-]*)`},
		{File: "setup.py", Name: `\bname\s*=\s*["']([\w.-]+)`, Dependency: `["']([A-Za-z][\w.-]*)`},
		{File: "setup.cfg", Name: `(?m)^name\s*=\s*([\w.-]+)`, Dependency: `(?m)^\s+([A-Za-z][\w.-]*)`},
	},
	SourceFolders: []string{"src"},
	FromAnyFolder: true,
	PackageMarker: "__init__.py",
	Libraries: strings.Fields(`abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmd code
		codecs collections concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal
		difflib dis email enum errno fcntl fnmatch fractions ftplib functools gc getpass gettext glob gzip hashlib heapq
		hmac html http importlib inspect io ipaddress itertools json keyword locale logging lzma math mimetypes mmap
		multiprocessing numbers operator os pathlib pdb pickle pkgutil platform pprint profile queue random re resource
		sched secrets select selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 ssl stat
		statistics string struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit token tokenize
		tomllib trace traceback types typing unicodedata unittest urllib uuid venv warnings weakref xml zipfile zlib
		zoneinfo`),
}

package sdk

import "slices"

// An Adapter knows a language and its servers. It proposes no edits.
type Adapter struct {
	Language
	Version string
	// Parse gives the facts of one text; broken code gives partial facts. With
	// errorsOnly, only [Facts.Errors] is read. It may be called concurrently.
	Parse func(path, text string, errorsOnly bool) (*Facts, error)
}

// A Language is what holds for all files of one adapter.
type Language struct {
	Name       string
	Extensions []string // with the dot
	Traits     []Trait
	Self       []string // the names by which a method reaches its own object
	// Keywords are the reserved and predeclared names, which need no declaration.
	Keywords []string
	// TypeKeywords stand next to the name where a type is declared. They spare a search its parsing.
	TypeKeywords []string
	// Servers come in order of preference: `ensue init` sets up the first that has a [Server.CommandLine].
	Servers []Server
	// Reserved are the Keywords that no variable or function can be called.
	Reserved    []string
	Modules     Modules
	Conventions Conventions
	Async       Async
	Failure     Failure
	Stubs       Stubs
	// IDs has the language identifier of LSP for each extension that is not its own, such as "python" for ".py".
	IDs       map[string]string
	Spellings []Spelling
	// KeywordMark stands between the keyword of an argument and its value. The default is "=".
	KeywordMark string
}

// A Trait is a rule of a language that the host or a composition must respect.
type Trait string

const (
	// PackageScope says that files of one [Facts.Package] share their top-level names.
	PackageScope Trait = "package-scope"
	// PackageIsFolder says that such files must also lie in one folder.
	PackageIsFolder Trait = "package-is-folder"
	// ImplicitSelf says that a plain name can mean an inherited member.
	ImplicitSelf Trait = "implicit-self"
	// Overloads says that functions of one name may differ in their parameters.
	Overloads Trait = "overloads"
	// KeywordArguments says that a call can name a parameter.
	KeywordArguments Trait = "keyword-arguments"
	// StructuralTypes says that a type implements an interface without naming it.
	StructuralTypes Trait = "structural-types"
	// DynamicMembers says that servers miss uses of members on values without a declared type.
	DynamicMembers Trait = "dynamic-members"
	// UnusedImportsFail says that an unused import stops the build.
	UnusedImportsFail Trait = "unused-imports-fail"
	// TypeFirst says that a parameter is written "Type name".
	TypeFirst Trait = "type-first"
	// TypeAfterColon says that a parameter is written "name: Type", or without a type.
	// With neither trait it is written "name Type".
	TypeAfterColon Trait = "type-after-colon"
	// ReservedMemberNames says that a member may have one of the [Language.Reserved] names.
	ReservedMemberNames Trait = "reserved-member-names"
	// LocalsCannotShadow says that a local variable may not have the name of another local or parameter in scope.
	LocalsCannotShadow Trait = "locals-cannot-shadow"
	// SeparateNamespaces says that a type, a method and a variable may share a name.
	SeparateNamespaces Trait = "separate-namespaces"
	// NestedPackages says that the code of a package sees the names of the packages around it.
	NestedPackages Trait = "nested-packages"
	// ModuleTree says that modules are declarations of the kind [Module], and that a path leads through them as it
	// does through members. An import is such a path, and any file may give a type methods and interfaces.
	ModuleTree Trait = "module-tree"
	// Rebinding says that a variable may be declared again in its scope, and is another variable from there on.
	Rebinding Trait = "rebinding"
)

// Has reports whether l has a trait.
func (l *Language) Has(t Trait) bool { return slices.Contains(l.Traits, t) }

// IsKeyword reports whether word is reserved or predeclared in l.
func (l *Language) IsKeyword(word string) bool {
	// Compositions ask this of each word of each line, and the first byte settles it without a call.
	return slices.ContainsFunc(l.Keywords, func(keyword string) bool {
		return len(keyword) == len(word) && (word == "" || keyword[0] == word[0] && keyword == word)
	})
}

// PreferredServer returns the first server that has a command line, or the zero value.
func (l *Language) PreferredServer() Server {
	for _, server := range l.Servers {
		if len(server.CommandLine) > 0 {
			return server
		}
	}
	return Server{}
}

// A Server describes one language server.
type Server struct {
	// Command is a word of the server's command line, or of the name that it reports.
	Command string
	// OpenFirst says that it overlooks files which are not open.
	OpenFirst bool
	// TakesOldText says that it can be sent an earlier text, asked, and sent the
	// present text again. Other servers are asked only about the present.
	TakesOldText bool
	Rules        []DiagnosticRule

	// CommandLine starts it on standard input and output. Without one, `ensue init` and `ensue doctor` pass it over.
	CommandLine []string
	// Install tells the user how to get it: a command, or a few words.
	Install string
	// RootMarkers are the files that mark the root of a project for it, the most telling first.
	RootMarkers []string
	// Editors has an entry for each editor whose names do not follow from those of the language and the program.
	Editors []EditorNames
	// Extensions, if set, are the only files that it is for. It is then set up beside the servers of the others.
	Extensions []string
}

// EditorNames are what one editor calls a server and its languages.
//
// Without an entry, the server has the name of its program. A language named "zig" is then the filetype zig in Neovim,
// zig-mode and zig-ts-mode in Emacs, and source.zig in Sublime Text. Helix and Zed keep their own choice of servers.
type EditorNames struct {
	// Editor is as `ensue init` takes it: nvim, helix, emacs, zed or sublime.
	Editor string
	// Server is the server's key in the editor's settings. If it is empty, this editor is not set up for the server.
	Server string
	// Languages are those that the editor is told to use the server for: filetypes in Neovim, major modes in Emacs,
	// scopes in Sublime Text, and names of languages in Helix and Zed.
	Languages []string
	// LanguageIDs has the LSP identifier for each of the Languages from whose name Emacs would derive another.
	LanguageIDs map[string]string
	// Replaces are the servers that Zed would otherwise run for the Languages, and is told not to. It keeps the rest.
	Replaces []string
	// Keeps are the servers that Helix runs for the Languages by default. It would drop those that are not named again.
	Keeps []string
}

// A Problem is what a diagnostic means.
type Problem string

// The problems that compositions know.
const (
	UndefinedName  Problem = "undefined-name"
	WrongArguments Problem = "wrong-arguments"
	UnusedImport   Problem = "unused-import"
	UnusedVariable Problem = "unused-variable"
	SyntaxError    Problem = "syntax-error"
)

// A DiagnosticRule gives the meaning of the diagnostics whose code and message
// match two regular expressions. An empty one matches all; the first rule that matches holds.
type DiagnosticRule struct {
	Problem       Problem
	Code, Message string
}

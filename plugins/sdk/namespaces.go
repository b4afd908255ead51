package sdk

// The traits of languages whose packages are namespaces.
const (
	// UsingDirectives says that names are found as in C#. Code sees the packages around it and those that a wildcard
	// import opens, which with the word global it does for a whole project. Types with the word partial are declared
	// in parts. A method whose first parameter is a [Receiver] extends that parameter's type. A [Field] may be a
	// property, which implements another, or overrides it with the word override. A [Manifest] opens its dependencies
	// for all files below it, and marks a project if its name is a pattern.
	UsingDirectives Trait = "using-directives"
	// GlobalFallback says that names are found as in PHP. Code sees its own package and what it imports by name, and
	// also the functions and constants of the package that has no name.
	GlobalFallback Trait = "global-fallback"
)

package sdk

// The traits of languages whose packages are namespaces.
const (
	// UsingDirectives says that names are found as in C#. Code sees the packages around it and those that a wildcard
	// import opens, which with the word global it does for a whole project. Types with the word partial are declared
	// in parts. A method whose first parameter is a [Receiver] extends that parameter's type. A [Field] may be a
	// property, which implements another, or overrides it with the word override.
	UsingDirectives Trait = "using-directives"
	// GlobalFallback says that all code sees the functions and constants of the package that has no name.
	GlobalFallback Trait = "global-fallback"
)

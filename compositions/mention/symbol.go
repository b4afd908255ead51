package mention

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A symbol is a declaration that has been renamed.
type symbol struct {
	spelling
	decl *sdk.Decl
	// keys are the spellings by which the code may read it from a data file, and flag that of a command line.
	keys []spelling
	flag *spelling
	// byServer says that the language server has renamed it, so that no other source sees to the comments.
	byServer bool
}

var (
	// ownKey matches a tag or an annotation that gives a field a name of its own in data.
	ownKey = regexp.MustCompile(`(?i)(json|yaml|toml|xml|mapstructure|koanf|env|ini):"[^",]|` +
		`\b(rename|alias|name|data_key|key)\s*=\s*["']|(Property|PropertyName|SerializedName)\(`)
	derivedFlag = regexp.MustCompile(`#\[(arg|clap|structopt)\([^\]]*\blong\s*[,)]`)
	renameAll   = regexp.MustCompile(`rename_all\s*=\s*"(kebab-case|camelCase)"`)
	// toolSettings matches the files whose keys belong to a tool, and not to the project's code.
	toolSettings = regexp.MustCompile(`^(package\.json|[jt]sconfig.*\.json|composer\.json|Cargo\.toml|\..*rc\..*)$`)
)

func newSymbol(f *sdk.File, decl *sdk.Decl, swap sdk.Swap) symbol {
	s := symbol{spelling: spelling{strings.TrimPrefix(swap.Old, "$"), strings.TrimPrefix(swap.New, "$")}, decl: decl}
	if decl.Kind != sdk.Field {
		return s
	}
	dashed := spelling{strings.Join(text.LowerParts(s.old), "-"), strings.Join(text.LowerParts(s.now), "-")}
	whole := withAnnotations(f, decl)
	if derivedFlag.MatchString(whole) {
		s.flag = &spelling{"--" + dashed.old, "--" + dashed.now}
	}
	style := ""
	if owner := f.Facts.Enclosing(decl.NameSpan.Start, sdk.Type); owner != nil {
		style = renameAll.FindString(strings.TrimSuffix(withAnnotations(f, owner), owner.Span.In(f.Text)))
	}
	switch {
	case ownKey.MatchString(whole):
	case strings.Contains(style, "kebab"):
		s.keys = []spelling{dashed}
	case style != "":
		s.keys = []spelling{{camelCase(s.old), camelCase(s.now)}}
	case f.Language.Name == "go" && !decl.Private:
		// Its decoders of JSON and TOML take any case, and that of YAML takes lower case.
		lower := spelling{strings.ToLower(s.old), strings.ToLower(s.now)}
		s.keys = []spelling{s.spelling, {camelCase(s.old), camelCase(s.now)}, lower}
	case f.Language.Name != "go":
		s.keys = []spelling{s.spelling}
	}
	return s
}

// withAnnotations returns the lines of a declaration, with the annotations or attributes above them.
func withAnnotations(f *sdk.File, decl *sdk.Decl) string {
	lines := text.WholeLines(f.Text, decl.Span)
	for lines.Start > 0 {
		above := text.LineAt(f.Text, lines.Start-1)
		if lead := strings.TrimSpace(above.In(f.Text)); lead == "" || !strings.ContainsAny(lead[:1], "@#[") {
			break
		}
		lines.Start = above.Start
	}
	return strings.TrimRight(lines.In(f.Text), "\r\n")
}

func camelCase(name string) string {
	var camel strings.Builder
	for i, part := range text.LowerParts(name) {
		letters := []rune(part)
		if i > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		camel.WriteString(string(letters))
	}
	return camel.String()
}

// isCompound reports whether a name is made of several words, and so is none of a language's.
func isCompound(name string) bool {
	return len(text.LowerParts(strings.ReplaceAll(name, "-", "_"))) > 1
}

func (s symbol) spellings() []spelling {
	all := append([]spelling{s.spelling}, s.keys...)
	if s.flag != nil {
		all = slices.Insert(all, 0, *s.flag)
	}
	return slices.Compact(all)
}

func (s symbol) remains(o occurrence) bool {
	if o.spelling != s.spelling || o.isInString() {
		return false
	}
	// A local variable or a test's own helper that happens to have the name is nothing that a manual speaks of.
	facts, start := o.file.Facts, o.token().Start
	decl := facts.DeclAt(start)
	if use := facts.UseAt(start); use != nil && use.Decl >= 0 && use.Form == sdk.Plain {
		decl = &facts.Decls[use.Decl]
	}
	return decl == nil || decl.Kind == sdk.Imported || isKnownOutside(o.file, decl) && !o.isInTest()
}

func (s symbol) follows(o occurrence) bool {
	switch {
	case s.flag != nil && o.spelling == *s.flag:
		return true
	case o.isInCode() || o.isInLink() && o.format != source:
		return false
	case o.isKey():
		isTools := toolSettings.MatchString(filepath.Base(o.file.Path))
		return slices.Contains(s.keys, o.spelling) && isCompound(s.old) && !isTools
	case o.spelling != s.spelling:
		return false
	case o.format == source && !s.byServer && len(text.Find(o.file.Text, s.now)) > 0:
		return false // the comments of a file that uses it are for the rename itself
	case o.format == data:
		// A value is mostly data. It names code in a comment, or at the end of a path such as shop.cli:run_server.
		lead := o.before()
		isPath := strings.HasSuffix(lead, ".") || strings.HasSuffix(lead, ":")
		return isCompound(s.old) && (isPath || strings.Contains(lead, "#") || strings.Contains(lead, "//"))
	case s.decl.Kind == sdk.Parameter:
		return isCompound(s.old) && o.format == manual && o.isMarkedAsCode()
	case isCompound(s.old):
		return o.format != script || !isShellsOwn(o)
	}
	// A plain word needs more to show that it is the name.
	isQualified := s.decl.Owner != "" && slices.ContainsFunc([]string{".", "#", "::"}, func(mark string) bool {
		return strings.HasSuffix(o.before(), s.decl.Owner+mark)
	})
	isBare := !strings.HasSuffix(o.before(), ".") && !s.decl.IsMember() && o.fence() == ""
	return isQualified || isBare && o.isMarkedAsCode() && (strings.HasPrefix(o.after(), "(") || s.decl.Kind == sdk.Type)
}

// isShellsOwn reports whether a script has a variable or a function of its own with the name.
func isShellsOwn(o occurrence) bool {
	name := regexp.QuoteMeta(o.old)
	assigned := `(?m)^\s*(export |local |function |ENV |ARG )?` + name + `\s*(\(\)|[:?]?=)`
	return regexp.MustCompile(assigned + `|\$\{?` + name + `\b`).MatchString(o.file.Text)
}

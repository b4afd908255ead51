package defuse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file passes a variable of Rust, where a value is lent or else is gone.

// rust is the name of its adapter.
const rust = "rust"

var (
	// borrowMark matches what makes a type a reference. Its group is the mut.
	borrowMark = regexp.MustCompile(`^&\s*(?:'\w+\s+)?(mut\s+)?`)
	// copiedType matches the types that are known to leave their variable usable.
	copiedType = regexp.MustCompile(`^(Option<)?(bool|char|[fiu]\d+|[iu]size|Duration|Instant)>?$`)
	// ownedForms are the types whose reference is taken for one to another.
	ownedForms = map[string]string{"str": "String", "Path": "PathBuf", "OsStr": "OsString"}
)

// moveOrBorrow returns a variable as the argument for a parameter. It is a guess unless the call is sure to compile.
func (s *signature) moveOrBorrow(p sdk.Param, c caller, d *sdk.Decl) value {
	wantedMark, wanted := cutBorrow(p.Type.In(s.Now.Text))
	heldMark, held := cutBorrow(d.Type.In(c.file.Text))
	if held == "" {
		held = d.Holds
	}
	same := held == wanted
	// It may be borrowed or moved by another argument, or by the receiver.
	contested := len(text.Find(c.Span.In(c.file.Text), d.Name)) > 0
	switch {
	case wantedMark == "" && heldMark == "" && copiedType.MatchString(wanted):
		return value{text: d.Name, belief: fromScope.guessIf(held != "" && !same)}
	case wantedMark == "":
		return value{text: d.Name, belief: fromScope.guessIf(!same || heldMark != "" || !isSpare(c, d))}
	case heldMark != "":
		fits := same && (wantedMark == "&" && heldMark == "&" || heldMark == "&mut " && !contested)
		return value{text: d.Name, belief: fromScope.guessIf(!fits)}
	case held == "" && isBorrowed(c.file, d):
		return value{text: d.Name, belief: fromScope.guessIf(true)}
	}
	fits := (same || held != "" && ownedForms[wanted] == held) && wantedMark == "&" && !contested && !mayBeMoved(c, d)
	return value{text: wantedMark + d.Name, belief: fromScope.guessIf(!fits)}
}

// cutBorrow splits a type into "", "&" or "&mut ", and the rest.
func cutBorrow(written string) (mark, rest string) {
	match := borrowMark.FindStringSubmatch(written)
	switch {
	case match == nil:
		return "", text.Squeeze(written)
	case match[1] != "":
		return "&mut ", text.Squeeze(written[len(match[0]):])
	}
	return "&", text.Squeeze(written[len(match[0]):])
}

// isBorrowed reports whether the value of a variable is evidently a reference.
func isBorrowed(f *sdk.File, d *sdk.Decl) bool {
	_, initial, _ := strings.Cut(d.Span.In(f.Text), "=")
	return strings.IndexAny(strings.TrimSpace(initial), `&"`) == 0
}

// usesOfVariable returns the uses of a variable in the file of a call.
func usesOfVariable(c caller, d *sdk.Decl) []sdk.Use {
	return slices.DeleteFunc(slices.Clone(c.file.Facts.Uses), func(u sdk.Use) bool {
		return u.Decl < 0 || &c.file.Facts.Decls[u.Decl] != d
	})
}

// mayBeMoved reports whether a variable is used before a call other than by borrowing it or selecting from it.
func mayBeMoved(c caller, d *sdk.Decl) bool {
	return slices.ContainsFunc(usesOfVariable(c, d), func(u sdk.Use) bool {
		isBorrow := strings.HasSuffix(c.file.Text[:u.Start], "&") || strings.HasSuffix(c.file.Text[:u.Start], "&mut ")
		after := c.file.Text[u.End:]
		return u.Start < c.Span.Start && !isBorrow && (!strings.HasPrefix(after, ".") || strings.HasPrefix(after, ".into"))
	})
}

// isSpare reports whether a call can take a variable for good: nothing else uses it, and the call is made only once.
func isSpare(c caller, d *sdk.Decl) bool {
	repeats := slices.ContainsFunc(c.file.Facts.Scopes[d.Scope+1:], func(s sdk.Scope) bool {
		first, _, _ := strings.Cut(s.In(c.file.Text), " ")
		return s.Contains(c.Span) && (s.Kind == sdk.FunctionScope || slices.Contains([]string{"for", "while", "loop"}, first))
	})
	return !repeats && len(usesOfVariable(c, d)) == 0 && d.Scope > 0
}

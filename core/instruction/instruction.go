// Package instruction carries out an instruction that spells its edit out, such as "rename total to sum".
//
// It works by rules and is exact. What an instruction leaves to judgement, as "handle the error" does, is left to
// the models, and [Respects] then tells whether their text has anything to do with it.
package instruction

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// ErrFreeForm says that an instruction has none of the forms that this package knows.
var ErrFreeForm = errors.New("the instruction does not spell the edit out, as `rename total to sum` does")

// maxBytes keeps a long comment from being searched for forms.
const maxBytes = 1000

// A selection is the whole lines of a file that are to change.
type selection struct {
	*sdk.File
	lines text.Span
}

// A form is one way to word an edit. Its pattern names the operands that its function reads.
type form struct {
	pattern *regexp.Regexp
	apply   func(selection, operands) ([]text.Change, error)
}

// operands are the pieces of code in an instruction, by their names in its pattern.
type operands map[string]string

var forms = []form{
	newForm(`rename OLD (?:to|as|into) NEW`, selection.rename),
	newForm(`replace OLD (?:with|by) NEW`, selection.replace),
	newForm(`use NEW (?:instead of|in place of|rather than) OLD`, selection.replace),
	newForm(`OLD (?:->|=>|→) NEW`, selection.replace),
	newForm(`set OLD to NEW`, selection.set),
	newForm(`change OLD (?:to|into) NEW`, selection.change),
	newForm(`swap OLD (?:and|with) NEW`, selection.swap),
	newForm(`(?:remove|delete|drop) (?:the )?lines? (?:with|containing) OLD`, selection.removeLines),
	newForm(`(?:remove|delete|drop) OLD(?: from CALLEE)?`, selection.removeItem),
	newForm(`(?:pass|add) NEW (?:as (?:the )?(?P<POSITION>first|last) (?:argument|parameter) )?(?:to|of) CALLEE`,
		selection.addItem),
}

// newForm gives each operand of a wording its pattern: code in quotes or without a space, which may be called
// "the variable total" or "the total variable".
func newForm(wording string, apply func(selection, operands) ([]text.Change, error)) form {
	const code = "`[^`]+`" + `|"[^"]*"|'[^']*'|\S+`
	const noun = `(?:variable|constant|function|method|field|parameter|argument|class|type|name|call)`
	pattern := regexp.MustCompile(`OLD|NEW|CALLEE`).ReplaceAllStringFunc(wording, func(name string) string {
		return fmt.Sprintf(`(?:the )?(?:%[1]s )?(?P<%[2]s>%[3]s)(?: %[1]s)?`, noun, name, code)
	})
	return form{regexp.MustCompile(`(?i)^` + pattern + `$`), apply}
}

var (
	// preamble is what people put before an instruction in a comment.
	preamble = regexp.MustCompile(`(?i)^(?:(?:todo|fixme)(?:\([^)]*\))?:? )?(?:please )?`)
	// conjunction stands between two steps. It needs the verb, since "swap a and b" is one step.
	conjunction = regexp.MustCompile(
		`(?i)(?:[;,](?: and| then)?| and(?: then)?) (rename|replace|use|set|change|swap|remove|delete|drop|pass|add) `)
)

// Apply returns the text that some whole lines of a file have once an instruction is carried out. The file needs its
// facts. The error is [ErrFreeForm], or says why an instruction does not fit the lines.
func Apply(f *sdk.File, lines text.Span, instruction string) (string, error) {
	if len(instruction) > maxBytes {
		return "", ErrFreeForm
	}
	var changes []text.Change
	for _, step := range stepsOf(instruction) {
		more, err := selection{f, lines}.carryOut(step)
		if err != nil {
			return "", err
		}
		changes = append(changes, more...)
	}
	text.Sort(changes)
	for i := range changes {
		changes[i].Span = changes[i].Shift(-lines.Start)
	}
	old := lines.In(f.Text)
	if !text.Valid(old, changes...) {
		return "", errors.New("the instruction changes one place twice, or reaches beyond the lines")
	}
	return text.Apply(old, changes...), nil
}

func stepsOf(instruction string) []string {
	rest := strings.TrimSuffix(strings.TrimSpace(instruction), ".")
	rest = preamble.ReplaceAllString(rest, "")
	var steps []string
	for {
		match := conjunction.FindStringSubmatchIndex(rest)
		if match == nil {
			return append(steps, rest)
		}
		steps = append(steps, rest[:match[0]])
		rest = rest[match[2]:]
	}
}

func (s selection) carryOut(step string) ([]text.Change, error) {
	for _, f := range forms {
		match := f.pattern.FindStringSubmatch(step)
		if match == nil {
			continue
		}
		found := operands{}
		for i, name := range f.pattern.SubexpNames() {
			found[name] = strings.Trim(match[i], "`")
		}
		return f.apply(s, found)
	}
	return nil, ErrFreeForm
}

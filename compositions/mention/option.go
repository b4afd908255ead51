package mention

import (
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An option is a name that the code has in a string: a flag, a variable of the environment, or a key of its settings.
type option struct {
	spelling // without dashes
	isFlag   bool
}

var (
	optionName = regexp.MustCompile(`^(--)?[A-Za-z][\w.-]*$`)
	// These match what stands before a string that declares a flag, and before one by which a setting is read.
	flagLead = regexp.MustCompile(`(?i)(flags?(set)?(\(\))?\.\w+\((&[\w.]+,\s*)?|\bfs\.\w+\((&[\w.]+,\s*)?|` +
		`\blong(opt)?\s*(=|\(|:)\s*|\.option\(\s*)["'` + "`" + `]$`)
	optionLine = regexp.MustCompile(`(?i)option|argument|flag|\bargs?\b|argv|\bcase\b|==|strcmp|equals|^\s*["']--`)
	keyLeadIn  = regexp.MustCompile(`(?i)((json|yaml|toml|xml|mapstructure|koanf|env|ini):|` +
		`\b(rename|alias|env|envvar|data_key)\s*=\s*|(Property|PropertyName|SerializedName)\(|` +
		`(env|environ|EnvironmentVariable|conf|config|configuration|cfg|settings|options|opts|props|viper)` +
		`(\(|\[|(\.|::|->)\w+\())["']$`)
)

// newOption reports whether a swap in a string renames an option.
func newOption(f *sdk.File, swap sdk.Swap) (option, bool) {
	if !optionName.MatchString(swap.Old) || !optionName.MatchString(swap.New) {
		return option{}, false
	}
	line := text.LineAt(f.Text, swap.Span.Start)
	lead := f.Text[line.Start:swap.Span.Start]
	o := option{spelling: spelling{strings.TrimPrefix(swap.Old, "--"), strings.TrimPrefix(swap.New, "--")}}
	if o.old != swap.Old {
		// A flag that the code passes to another program is not the project's.
		o.isFlag = true
		return o, o.now != swap.New && optionLine.MatchString(line.In(f.Text))
	}
	o.isFlag = flagLead.MatchString(lead)
	return o, o.isFlag || keyLeadIn.MatchString(lead) && isCompound(strings.ReplaceAll(o.old, ".", "_"))
}

func (p option) spellings() []spelling {
	var all []spelling
	if p.isFlag {
		all = append(all, spelling{"--" + p.old, "--" + p.now}, spelling{"-" + p.old, "-" + p.now})
	}
	if !p.isFlag || isCompound(p.old) {
		all = append(all, p.spelling)
	}
	return all
}

// remains holds for another string that is the name and nothing else. That is an alias, or a reader still to change.
func (option) remains(o occurrence) bool {
	isWhole := strings.HasSuffix(o.before(), `"`) || strings.HasSuffix(o.before(), "'")
	return o.isInString() && !o.isInTest() && isWhole && strings.IndexAny(o.after(), `"',`) == 0
}

func (p option) follows(o occurrence) bool {
	hasDashes := o.spelling != p.spelling
	switch {
	case o.isInCode():
		return hasDashes && o.isInString() && isCompound(p.old) // in a message, or in a test's command line
	case hasDashes:
		return isCompound(p.old) || !isForOtherProgram(o)
	case p.isFlag:
		return o.isMarkedAsCode() && !o.isKey() && o.fence() == ""
	}
	return !o.isInLink()
}

// otherPrograms matches a command line of a common tool. Its --force is not the project's.
var otherPrograms = regexp.MustCompile(`(^|[\s|;&(\x60])(git|docker|curl|wget|apt(-get)?|brew|pip3?|npm|npx|yarn|` +
	`pnpm|cargo|make|grep|rm|cp|ls|tar|kubectl|helm|pytest|mvn|gradle|dotnet|composer|go (test|build|vet))` +
	`\s[^|;&\x60]*$`)

func isForOtherProgram(o occurrence) bool {
	return otherPrograms.MatchString(o.before()) && !strings.Contains(o.before(), " -- ")
}

package field

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives a new member its entry in a docstring or a comment, in the style of the others.

// A docStyle is one way to document a parameter or a field.
type docStyle int

const (
	sphinx  docStyle = iota // :param int width: text
	tagged                  // @param {number} width - text, as in Javadoc, JSDoc, PHPDoc and Doxygen
	xmlDoc                  // <param name="width">text</param>
	numpy                   // width : int, and the text below it
	google                  // width (int): text
	bullets                 // * `width` - text
)

// docHeads match the beginning of an entry, up to its description. They are in the order of the styles.
var docHeads = []*regexp.Regexp{
	regexp.MustCompile(`^(?P<tag>:(?:param|parameter|arg|key|keyword|ivar|var) )` +
		`(?:(?P<type>[^:]+) )?(?P<name>\w+)(?P<end>:)`),
	regexp.MustCompile(`^(?P<tag>[@\\](?:param|arg|property|prop)(?:\[[\w,]+\])?\s+)` +
		`(?:\{(?P<type>.*?)\}\s+|(?P<php>\S+)\s+\$)?` +
		`\[?(?P<name>[\w$]+)(?:=[^\]]*)?\]?(?P<end>\s+-|:|\s|$)`),
	regexp.MustCompile(`^(?P<tag><param name=")(?P<name>\w+)(?P<end>">)`),
	regexp.MustCompile(`^(?P<name>\w+)(?P<end> :)(?: (?P<type>.*))?$`),
	regexp.MustCompile(`^(?P<name>\w+)(?: \((?P<type>.*?)\))?(?P<end>:)(?:\s|$)`),
	regexp.MustCompile("^(?P<tag>[-*] `?)(?P<name>\\w+)(?P<end>`?(?::| -))"),
}

var (
	docMargin     = regexp.MustCompile(`^\s*(?:(?:\*|///?|#)(?:\s+|$))?`)
	docEnd        = regexp.MustCompile(`\s*(?:"""|'''|\*/)?\s*$`)
	attributesTag = regexp.MustCompile(`ivar|var|prop`)
	sectionTitle  = regexp.MustCompile(
		`^(Args|Arguments|Parameters|Params|Keyword Args|Attributes|Returns|Raises|Yields):?$`)
)

// A docEntry is what a doc says of one name.
type docEntry struct {
	text.Span // from its margin to the end of its text
	style     docStyle
	// margin and tag precede the name, and end follows it or its type.
	margin, tag, name, typ, end string
	isPHP                       bool
	description                 string // on its first line
	section                     string // the title above it
}

// docEntriesIn returns the entries of a docstring or a comment.
func docEntriesIn(f *sdk.File, doc text.Span) []docEntry {
	var entries []docEntry
	section, isOpen := "", false
	for start := text.LineStart(f.Text, doc.Start); start < doc.End; start = text.LineEnd(f.Text, start) {
		line := f.Text[start:min(doc.End, text.LineEnd(f.Text, start))]
		line = line[:docEnd.FindStringIndex(line)[0]]
		margin := docMargin.FindString(line)
		body := line[len(margin):]
		if isOpen && body != "" && entries[len(entries)-1].goesOnIn(margin, body) {
			entries[len(entries)-1].End = start + len(line)
			continue
		}
		var e docEntry
		if sectionTitle.MatchString(body) {
			section, isOpen = strings.TrimSuffix(body, ":"), false
		} else if e, isOpen = docEntryOf(body); isOpen {
			e.Span = text.Span{Start: start, End: start + len(line)}
			e.margin, e.section = margin, section
			entries = append(entries, e)
		}
	}
	return entries
}

// goesOnIn reports whether a line belongs to the entry above it.
func (e docEntry) goesOnIn(margin, body string) bool {
	switch e.style {
	case tagged:
		return !strings.HasPrefix(body, e.tag[:1])
	case xmlDoc:
		return !strings.HasPrefix(body, "<") || strings.HasPrefix(body, "</param")
	}
	return len(margin) > len(e.margin) || strings.HasPrefix(body, ":type "+e.name+":")
}

func docEntryOf(body string) (docEntry, bool) {
	for style, head := range docHeads {
		match := head.FindStringSubmatch(body)
		if match == nil {
			continue
		}
		part := func(name string) string {
			if i := head.SubexpIndex(name); i >= 0 {
				return match[i]
			}
			return ""
		}
		return docEntry{
			style: docStyle(style), tag: part("tag"), name: part("name"), typ: part("type") + part("php"),
			isPHP: part("php") != "", end: strings.TrimRight(part("end"), " \t"),
			description: strings.TrimSuffix(strings.TrimSpace(body[len(match[0]):]), "</param>"),
		}, true
	}
	return docEntry{}, false
}

// stepsInDocs returns the entries that the new members lack in a doc that has most of the others.
func (r *roster) stepsInDocs(doc text.Span) []step {
	entries := slices.DeleteFunc(docEntriesIn(r.file, doc), func(e docEntry) bool {
		isAttribute := e.section == "Attributes" || attributesTag.MatchString(e.tag)
		isOther := e.section == "Returns" || e.section == "Raises" || e.section == "Yields"
		// The parameters of a record are its fields.
		isWanted := isAttribute == (r.function == nil) || r.function == nil && !r.hasConstructor()
		return r.byKey[keyOf(e.name)] == nil || isOther || !isWanted
	})
	var listed []*member
	for _, e := range entries {
		if m := r.byKey[keyOf(e.name)]; !slices.Contains(listed, m) {
			listed = append(listed, m)
		}
	}
	old := slices.DeleteFunc(slices.Clone(listed), func(m *member) bool { return m.isNew })
	var steps []step
	for _, m := range r.newMembers() {
		s := step{file: r.file, member: m, place: "the documentation", purpose: documentation, listed: len(old)}
		s.share = r.shareOf(old, m)
		if !slices.Contains(listed, m) && !strings.HasPrefix(m.name(), "_") && len(old) > 0 && s.share >= 0.5 {
			s.changes = []text.Change{r.document(m, entries)}
			s.lacksDescription = r.descriptionOf(m) == ""
			steps = append(steps, s)
		}
	}
	return steps
}

// document returns the change that puts a member's entry after that of the nearest member before it.
func (r *roster) document(m *member, entries []docEntry) text.Change {
	position := slices.Index(r.members, m)
	anchor, nearest := entries[0], -1
	for _, e := range entries {
		if at := slices.Index(r.members, r.byKey[keyOf(e.name)]); nearest <= at && at < position {
			anchor, nearest = e, at
		}
	}
	entry := anchor.margin + r.docTextFor(m, anchor, entries)
	if nearest < 0 {
		return insertion(anchor.Start, entry+"\n")
	}
	return insertion(anchor.End, "\n"+entry)
}

// docTextFor writes a member's entry in the style of a model. What only the user can say is left for them to write.
func (r *roster) docTextFor(m *member, model docEntry, all []docEntry) string {
	some := func(fragment string) bool {
		return slices.ContainsFunc(all, func(e docEntry) bool { return strings.Contains(e.In(r.file.Text), fragment) })
	}
	name, typ, description := m.name(), cmp.Or(m.typ, typeOfLiteral(m.initial, model.style)), r.descriptionOf(m)
	if r.function == nil && r.hasConstructor() {
		name = m.field
	}
	if description == "" && m.initial != "" && some("Defaults to ") {
		description = "Defaults to " + m.initial + "."
	}
	if typ != "" && (m.isOptional || m.initial != "") && some(", optional") {
		typ += ", optional"
	}
	hasTypes := slices.ContainsFunc(all, func(e docEntry) bool { return e.typ != "" })
	around := func(before, after string) string {
		if !hasTypes || typ == "" {
			return ""
		}
		return before + typ + after
	}
	head, below := model.tag+name+model.end, ""
	switch model.style {
	case sphinx:
		head = model.tag + around("", " ") + name + model.end
		if some(":type ") {
			below = strings.TrimRight("\n"+model.margin+":type "+name+": "+typ, " ")
		}
	case tagged:
		head = taggedHead(m, model, around("{", "} "), hasTypes)
	case xmlDoc:
		return head + description + "</param>"
	case numpy:
		if description != "" {
			below = "\n" + model.margin + "    " + description
		}
		return strings.TrimSuffix(head+around(" ", ""), " :") + below
	case google:
		head = name + around(" (", ")") + model.end
	}
	return strings.TrimRight(head+" "+description, " ") + below
}

func taggedHead(m *member, model docEntry, braces string, hasTypes bool) string {
	name := m.name()
	switch {
	case model.isPHP:
		return model.tag + cmp.Or(m.typ, "mixed") + " $" + strings.TrimPrefix(name, "$") + model.end
	case hasTypes && m.initial != "":
		name = "[" + name + "=" + m.initial + "]"
	case hasTypes && m.isOptional:
		name = "[" + name + "]"
	}
	if hasTypes && braces == "" {
		braces = "{*} "
	}
	return model.tag + braces + name + model.end
}

// descriptionOf returns what its type says of a member elsewhere, if that fits one line.
func (r *roster) descriptionOf(m *member) string {
	for i := range r.file.Facts.Decls {
		d := &r.file.Facts.Decls[i]
		if isField(d) && d.Owner == r.owner && keyOf(d.Name) == m.key && fieldMember(r.file, d).comment != "" {
			return fieldMember(r.file, d).comment
		}
		// Another function's parameter of the same name mostly needs other words.
		isOwn := d.Kind == sdk.Type && d.Name == r.owner || d.Kind == sdk.Constructor && d.Owner == r.owner
		if !isOwn || !strings.Contains(d.Doc.In(r.file.Text), m.name()) {
			continue
		}
		for _, e := range docEntriesIn(r.file, d.Doc) {
			if e.name == m.name() && e.description != "" && !strings.Contains(e.In(r.file.Text), "\n") {
				return e.description
			}
		}
	}
	return ""
}

var literalTypes = []struct {
	literal        *regexp.Regexp
	python, script string
}{
	{regexp.MustCompile(`^(?i:true|false)$`), "bool", "boolean"},
	{regexp.MustCompile(`^-?\d+$`), "int", "number"},
	{regexp.MustCompile(`^-?\d*\.\d*$`), "float", "number"},
	{regexp.MustCompile(`^["']`), "str", "string"},
}

// typeOfLiteral returns the type of a default as a style names it, or "".
func typeOfLiteral(value string, style docStyle) string {
	for _, t := range literalTypes {
		if t.literal.MatchString(value) && style == tagged {
			return t.script
		}
		if t.literal.MatchString(value) {
			return t.python
		}
	}
	return ""
}

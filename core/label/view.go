package label

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file shows a result to a reviewer: what needs thought first, and what is mechanical folded.

// byHunk returns the labels of each hunk, by its ID.
func (r Result) byHunk() map[int][]Label {
	labels := map[int][]Label{}
	for _, l := range r.Labels {
		labels[l.Hunk] = append(labels[l.Hunk], l)
	}
	return labels
}

// Filter keeps the hunks that have one of only, if it names any, and drops those that have nothing but hide. IDs stay as they are.
func (r Result) Filter(only, hide []Type) Result {
	labels, kept := r.byHunk(), map[int]bool{}
	r.Hunks = slices.DeleteFunc(slices.Clone(r.Hunks), func(h Hunk) bool {
		own := labels[h.ID]
		wanted := len(only) == 0 || slices.ContainsFunc(own, func(l Label) bool { return slices.Contains(only, l.Type) })
		kept[h.ID] = wanted && (len(own) == 0 || slices.ContainsFunc(own, func(l Label) bool { return !slices.Contains(hide, l.Type) }))
		return !kept[h.ID]
	})
	r.Labels = slices.DeleteFunc(slices.Clone(r.Labels), func(l Label) bool { return !kept[l.Hunk] })
	return r
}

// An entry is a hunk with its labels.
type entry struct {
	Hunk
	Labels []Label
}

// A section is the hunks that have one type first or, if folded, that make one mechanical change.
type section struct {
	Title   string
	Folded  bool
	Entries []entry
	rank    int
}

// Where names the place of a hunk.
func (h Hunk) Where() string {
	where := fmt.Sprintf("%s:%d", h.Path, max(h.NewStart, 1))
	if h.OldPath != h.Path {
		where += " (was " + h.OldPath + ")"
	}
	return phrase.Printable(where)
}

func (l Label) String() string {
	switch a := l.Attributes; {
	case l.Type == Rename && a.Old != "":
		return phrase.Printable(fmt.Sprintf("rename %s → %s", a.Old, a.New))
	case l.Type == Retype && a.Old != "":
		return phrase.Printable(fmt.Sprintf("retype %s: %s → %s", a.Name, a.Old, a.New))
	}
	return string(l.Type)
}

// Summary counts the hunks of a section, and their files.
func (s section) Summary() string {
	files := map[string]bool{}
	for _, e := range s.Entries {
		files[e.Path] = true
	}
	return fmt.Sprintf("%s: %s in %s", s.Title, phrase.Count(len(s.Entries), "hunk"), phrase.Count(len(files), "file"))
}

// rankOf puts the user's own types right after logic, and hunks without a label before what is mechanical.
func rankOf(t Type) int {
	if t == "" {
		return 2*slices.Index(Types, Testing) + 1
	}
	return max(2*slices.Index(Types, t), int(yes(t != Logic)))
}

func (r Result) sections() []*section {
	labels, byTitle := r.byHunk(), map[string]*section{}
	var all []*section
	for _, h := range r.Hunks {
		own, lead := labels[h.ID], Label{}
		renamed := slices.ContainsFunc(own, func(l Label) bool { return l.Type == Rename })
		// A rename changes an interface or a test as a matter of course.
		telling := slices.DeleteFunc(slices.Clone(own), func(l Label) bool { return renamed && l.Type == InternalInterface && !h.reshapes() })
		if len(telling) > 0 {
			lead = slices.MinFunc(telling, func(a, b Label) int { return rankOf(a.Type) - rankOf(b.Type) })
		}
		if i := slices.IndexFunc(own, func(l Label) bool { return l.Type == Rename }); lead.Type == Testing && i >= 0 && !h.reshapes() {
			lead = own[i]
		}
		s := &section{Title: string(lead.Type), Folded: slices.Contains([]Type{Move, Rename, Style}, lead.Type), rank: rankOf(lead.Type)}
		switch lead.Type {
		case "":
			s.Title = "no label"
		case Rename:
			s.Title = strings.TrimPrefix(lead.String(), "rename ")
		}
		if byTitle[s.Title] == nil {
			all, byTitle[s.Title] = append(all, s), s
		}
		byTitle[s.Title].Entries = append(byTitle[s.Title].Entries, entry{h, own})
	}
	slices.SortStableFunc(all, func(a, b *section) int { return a.rank - b.rank })
	return all
}

// maxPrinted is how many lines of one side of a hunk the terminal gets.
const maxPrinted = 40

// WriteText writes the view for a terminal.
func (r Result) WriteText(w io.Writer, unfold bool) error {
	var b strings.Builder
	bold := color.New(color.Bold).Sprint
	side := func(sign string, c color.Attribute, lines []string) {
		for i, l := range lines {
			if i == maxPrinted && !unfold {
				fmt.Fprintf(&b, "  %s … %s\n", sign, phrase.Count(len(lines)-i, "more line"))
				break
			}
			fmt.Fprintf(&b, "  %s\n", color.New(c).Sprint(sign+" "+phrase.Printable(strings.TrimSuffix(l, "\n"))))
		}
	}
	for _, s := range r.sections() {
		if b.WriteString(bold(s.Summary()) + "\n"); s.Folded && !unfold {
			continue
		}
		for _, e := range s.Entries {
			var names []string
			for _, l := range e.Labels {
				names = append(names, l.String())
			}
			fmt.Fprintln(&b, "\n "+strings.TrimRight(" "+color.CyanString("%s", e.Where())+"  "+strings.Join(slices.Compact(names), ", "), " "))
			side("-", color.FgRed, e.Old)
			side("+", color.FgGreen, e.New)
		}
		b.WriteString("\n")
	}
	for _, f := range r.Files {
		fmt.Fprintf(&b, "%s: %s\n", phrase.Printable(f.Path), f.Note)
	}
	if b.Len() == 0 {
		b.WriteString("There is no change to show.\n")
	}
	if r.Tokens != nil {
		fmt.Fprintf(&b, "The model read %d tokens and wrote %d.\n", r.Tokens.Input, r.Tokens.Output)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

//go:embed page.html
var page string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{"printable": phrase.Lines}).Parse(page))

// WriteHTML writes one page that needs no other file, and no script.
// Pages are passed on, so it has no line of a file that private names.
func (r Result) WriteHTML(w io.Writer, private func(path string) bool) error {
	counts, hunkOf := map[Type]int{}, map[int]int{}
	for _, l := range r.Labels {
		hunkOf[l.ID] = l.Hunk
	}
	labels := r.byHunk()
	for _, h := range r.Hunks {
		seen := map[Type]bool{}
		for _, l := range labels[h.ID] {
			counts[l.Type] += int(yes(!seen[l.Type]))
			seen[l.Type] = true
		}
		if len(seen) == 0 {
			counts["no_label"]++
		}
	}
	return pageTemplate.Execute(w, map[string]any{
		"Result": r, "Sections": r.sections(), "Counts": counts, "HunkOf": hunkOf, "Private": private,
	})
}

// reshapes reports whether a hunk does more than put words for words.
func (h Hunk) reshapes() bool {
	return !slices.EqualFunc(text.LexAll(strings.Join(h.Old, "")), text.LexAll(strings.Join(h.New, "")), func(a, b text.Token) bool {
		return a.Text == b.Text || text.IsName(a.Text) && text.IsName(b.Text)
	})
}

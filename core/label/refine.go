package label

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file turns twins into renames and retypes, and links each use to its declaration.

// A renaming is a renamed declaration, or a name that was replaced throughout a patch which lacks its declaration.
type renaming struct {
	decl *decl // on the new side, or nil
	mark *mark
}

func (c *change) markDeclarations(old []*decl) {
	for _, s := range c.sheets {
		c.markPackage(s)
	}
	for _, d := range old {
		if o := d.twin; o != nil && d.Name != o.Name && d.Kind != sdk.Constructor {
			if h := o.side.hunkAt(o.NameSpan.Start); h != nil {
				m := c.marks.add(h.index, mark{Type: Rename, Attributes: Attributes{Kind: o.kind(), Old: d.Name, New: o.Name}})
				c.renames[swap{d.Name, o.Name}] = append(c.renames[swap{d.Name, o.Name}], renaming{o, m})
			}
		}
	}
	for _, d := range old {
		if d.twin != nil {
			c.markRetype(d, d.twin)
		}
	}
	for _, s := range c.sheets {
		for _, d := range slices.Concat(s.old.decls, s.now.decls) {
			if hunks := d.side.hunksIn(d.head()); len(hunks) > 0 && d.isExposed() && (d.twin == nil || !c.sameHead(d, d.twin)) {
				hunks[0].exposed = true
			}
		}
	}
}

func (c *change) markPackage(s *sheet) {
	old, now := s.old.Facts.Package, s.now.Facts.Package
	if at := strings.Index(s.now.Text, " "+now); old != now && old != "" && now != "" && at >= 0 {
		if h := s.now.hunkAt(at); h != nil {
			m := c.marks.add(h.index, mark{Type: Rename, Attributes: Attributes{Kind: "PACKAGE", Old: old, New: now}})
			for _, w := range h.swaps {
				c.renames[w.swap] = append(c.renames[w.swap], renaming{mark: m})
			}
			if len(h.old) == 1 && len(h.now) == 1 {
				h.old[0].words = h.now[0].words
			}
		}
	}
}

// sameWords reports whether two runs of code differ only by renames.
func (c *change) sameWords(old, now []string) bool {
	return slices.EqualFunc(old, now, func(a, b string) bool { return a == b || len(c.renames[swap{a, b}])+len(c.renames[swap{b, a}]) > 0 })
}

func (c *change) sameHead(d, o *decl) bool {
	if d.side.Language.Has(sdk.KeywordArguments) && !slices.EqualFunc(d.Params, o.Params, func(a, b sdk.Param) bool { return a.Name == b.Name }) {
		return false
	}
	return d.isExposed() == o.isExposed() && (d.Name == o.Name || d.Kind == sdk.Constructor) && c.sameWords(d.side.words(d.head()), o.side.words(o.head()))
}

func (c *change) markRetype(d, o *decl) {
	if d.class() == aType || d.Type.Empty() || o.Type.Empty() {
		return
	}
	hunks, was, is := o.side.hunksIn(o.Type), d.side.words(d.Type), o.side.words(o.Type)
	if len(hunks) == 0 || slices.Equal(was, is) {
		return
	}
	kind := o.kind()
	if o.class() == aFunction {
		kind = "RETURN"
	}
	c.marks.add(hunks[0].index, mark{Type: Retype, Attributes: Attributes{kind, o.Name, d.written(), o.written()}})
	// What is left of the line is judged without its type.
	for _, h := range d.side.hunksIn(d.Type) {
		for _, l := range h.old {
			l.blank(d.Type)
		}
	}
	for _, h := range hunks {
		for _, l := range h.now {
			l.blank(o.Type)
		}
	}
}

// blank makes the words of a span count for nothing.
func (l *line) blank(s text.Span) {
	for i, t := range l.code {
		if s.Has(t.Start) && len(l.words) == len(l.code) {
			l.words[i] = ""
		}
	}
}

func (c *change) markUses() {
	c.guessRenames()
	for _, h := range c.hunks {
		became := map[int]string{}
		for _, s := range h.swaps {
			r, found := c.renamingAt(h, s)
			if !found {
				continue
			}
			became[s.from] = s.written
			declares := func(m *mark) bool { return m.Type == Rename && m.Old == r.mark.Old && m.New == r.mark.New }
			if !slices.ContainsFunc(c.marks[h.index], declares) {
				c.marks.add(h.index, mark{Type: Rename, Attributes: r.mark.Attributes, parent: r.mark})
			}
		}
		for _, l := range h.old {
			for i, t := range l.code {
				if now, renamed := became[t.Start]; renamed && len(l.words) == len(l.code) && l.words[i] != "" {
					l.words[i] = now
				}
			}
		}
		for _, l := range slices.Concat(h.old, h.now) {
			l.words = slices.DeleteFunc(slices.Clone(l.words), func(w string) bool { return w == "" })
		}
	}
}

// renamingAt returns the renamed thing that a swap is a use of: the nearest that can be seen from there.
func (c *change) renamingAt(h *hunk, s placedSwap) (best renaming, found bool) {
	lead := h.sheet.now.Text[:s.to]
	member, least := strings.HasSuffix(lead, ".") || strings.HasSuffix(lead, "->"), 0
	all := c.renames[s.swap]
	first, _ := slices.BinarySearchFunc(all, h.index, func(r renaming, index int) int {
		if r.decl == nil {
			return 0
		}
		return r.decl.side.hunkAt(r.decl.NameSpan.Start).index - index
	})
	for _, r := range slices.Concat(all[:min(len(all), 4)], all[max(0, first-maxHolders):min(len(all), first+maxHolders)]) {
		distance := 3
		switch d := r.decl; {
		case d == nil:
		case d.isLocal() && d.side.sheet == h.sheet && d.parent != nil && d.parent.Span.Has(s.to) && !member:
			distance = 0
		case d.isLocal() && d.side.sheet.file == h.sheet.file && !h.sheet.file.Whole:
			distance = 2
		case d.isLocal() && (d.Kind != sdk.Parameter || !d.side.Language.Has(sdk.KeywordArguments)):
			continue
		case d.isLocal():
			distance = 4
		case d.side.sheet.file == h.sheet.file:
			distance = 1
		}
		if !found || distance < least {
			best, least, found = r, distance, true
		}
	}
	return best, found
}

// guessRenames takes for a rename a name that is replaced by the same other in several hunks, and nothing else on those lines,
// where there is too little of the files to find declarations by.
func (c *change) guessRenames() {
	stays := map[string]bool{}
	for _, h := range c.hunks {
		for _, word := range wordsOf(h.now) {
			stays[word] = true
		}
	}
	for _, h := range c.hunks {
		for _, s := range h.swaps {
			if h.sheet.file.Whole || len(c.renames[s.swap]) > 0 || !s.pure || stays[s.old] || h.sheet.now.named[s.to] == nil && (c.pure[s.swap] < 2 || c.votes[s.swap] < 2) {
				continue
			}
			kind := "VAR"
			if strings.HasPrefix(h.sheet.now.Text[s.to+len(s.written):], "(") {
				kind = "METHOD"
			} else if strings.HasSuffix(h.sheet.now.Text[:s.to], ".") {
				kind = "ATTRIBUTE"
			}
			if d := h.sheet.now.named[s.to]; d != nil {
				kind = d.kind()
			}
			c.renames[s.swap] = []renaming{{mark: &mark{Type: Rename, Attributes: Attributes{Kind: kind, Old: s.old, New: s.now}}}}
		}
	}
}

package results

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the functions whose result the edits have changed.

// A function is a declaration with its code, which an interface's method lacks.
type function struct {
	*sdk.Decl
	file *sdk.File
	body *sdk.Body
}

func functionOf(f *sdk.File, d *sdk.Decl) function { return function{d, f, f.Facts.BodyOf(d)} }

func (f function) result() string { return f.Type.In(f.file.Text) }

func (f function) isAsync() bool { return f.body != nil && f.body.Async }

// givesFuture reports whether the declaration says that a call must be awaited.
func (f function) givesFuture() bool {
	return f.isAsync() || futureIn(f.file.Language, f.result()) != ""
}

// futureIn returns a written type if that is a future, or the future among the alternatives of a union, or "".
func futureIn(l *sdk.Language, written string) string {
	depth, start := 0, 0
	for i, r := range written + "|" {
		switch {
		case strings.ContainsRune("<[({", r):
			depth++
		case strings.ContainsRune(">])}", r):
			depth--
		case r == '|' && depth == 0:
			if part := strings.TrimSpace(written[start:i]); l.Async.IsFuture(part) {
				return part
			}
			start = i + 1
		}
	}
	return ""
}

// class returns the declaration of the type that f is written in, or nil.
func (f function) class() *sdk.Decl {
	if class := f.file.Facts.Enclosing(f.NameSpan.Start, sdk.Type); class != nil && class.Name == f.Owner {
		return class
	}
	return nil
}

// isRoot reports whether f is a method that others override or implement, and that itself does neither.
func (f function) isRoot() bool {
	class := f.class()
	return f.Abstract || f.body == nil || class != nil && len(class.Supers) == 0
}

// overrides reports whether the class of f extends that of another method.
func (f function) overrides(other function) bool {
	class := f.class()
	return class != nil && slices.Contains(class.Supers, other.Owner)
}

// returned returns the text of each value that f returns.
func (f function) returned() []string {
	if f.body == nil {
		return nil
	}
	var values []string
	for _, r := range f.body.Returns {
		for _, value := range r.Values {
			values = append(values, value.In(f.file.Text))
		}
	}
	return values
}

// A kind is what has happened to a function.
type kind int

const (
	becameAsync kind = iota
	becameSync
	gainedError
)

// A change is a function before the edits and now.
type change struct {
	motive
	kind     kind
	old, now function
	// covered says that its calls are those of a related function, which has been followed.
	covered bool
	// accepted says that the user made it by accepting a guess.
	accepted bool
	// mayReachSync says that some of its calls may be those of a relative that is not async.
	mayReachSync bool
}

func isFunction(d *sdk.Decl) bool { return d.Kind == sdk.Function || d.Kind == sdk.Method }

func changesOf(r sdk.Revision) []*change {
	var changes []*change
	for i := range r.Now.Facts.Decls {
		d := &r.Now.Facts.Decls[i]
		if !isFunction(d) {
			continue
		}
		head := d.NameSpan
		if !d.Type.Empty() {
			head = head.Join(d.Type)
		}
		e, edited := r.EditAt(head)
		if !edited {
			continue
		}
		if old := counterpart(r, d, e); old != nil {
			c := &change{old: functionOf(r.Before, old), now: functionOf(r.Now, d), accepted: e.FromGuess}
			if c.classify(e.ID) {
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// classify sets the kind and the motive of c, and reports whether it has any.
func (c *change) classify(cause int) bool {
	var news string
	switch {
	case c.now.givesFuture() && !c.old.givesFuture():
		c.kind, news = becameAsync, " became async in "
	case c.old.isAsync() && !c.now.givesFuture():
		c.kind, news = becameSync, " is no longer async in "
	case c.now.file.Language.Failure.Gained(c.old.result(), c.now.result()):
		c.kind, news = gainedError, " gained an error in "
	default:
		return false
	}
	where := c.now.file.Where(c.now.NameSpan.Start)
	c.motive = motive{reason: c.now.Name + news + where, group: where, cause: cause}
	return true
}

// counterpart returns the declaration that d was before the edits, or nil if it is new.
func counterpart(r sdk.Revision, d *sdk.Decl, e sdk.Edit) *sdk.Decl {
	region := r.Was(d.NameSpan)
	var named, all []*sdk.Decl
	for i := range r.Before.Facts.Decls {
		if o := &r.Before.Facts.Decls[i]; isFunction(o) && o.Owner == d.Owner && region.Contains(o.NameSpan) {
			all = append(all, o)
			if o.Name == d.Name {
				named = append(named, o)
			}
		}
	}
	// A function is often renamed in the same breath, as from load to loadAsync.
	const maxHeadLines = 3
	onlyHead := max(strings.Count(e.Before, "\n"), strings.Count(e.After, "\n")) <= maxHeadLines
	if len(named) == 0 && onlyHead && len(all) == 1 && len(text.Find(e.After, all[0].Name)) == 0 {
		return all[0]
	}
	if len(named) != 1 {
		return nil
	}
	return named[0]
}

package results

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the places that a change concerns.

// A site is a call of a changed function.
type site struct {
	sdk.Usage
	call *sdk.Call
	body *sdk.Body // around the call, or nil
}

// A relative is a declaration that implements, overrides or is overridden by a changed function.
type relative struct {
	function
	certainty sdk.Certainty
}

// A reach is all that a change concerns outside its own function.
type reach struct {
	sites     []site
	values    []sdk.Usage // the uses that are no calls
	relatives []relative
	// rootChanged says that the declaration which all the others override or implement has changed.
	rootChanged bool
}

func (q *inquiry) follow(ctx context.Context, c *change) error {
	var r reach
	if !c.covered {
		var err error
		if r, err = q.reachOf(ctx, c); err != nil {
			return err
		}
	}
	q.explainEdits(c, r)
	switch c.kind {
	case becameAsync:
		q.followAsync(c, r)
	case becameSync:
		q.followSync(c, r)
	case gainedError:
		return q.followError(ctx, c, r)
	}
	return nil
}

func (q *inquiry) reachOf(ctx context.Context, c *change) (reach, error) {
	symbol, err := q.References(ctx, sdk.SymbolQuestion{
		Path: c.now.file.Path, Offset: c.now.NameSpan.Start, Undo: q.oldResults(c.now.Name),
	})
	if err != nil {
		return reach{}, err
	}
	q.nameWhatIsLeftOut(c, symbol)
	refs := slices.DeleteFunc(slices.Clone(symbol.References), func(ref sdk.Reference) bool {
		return ref.Certainty == sdk.Namesake
	})
	files, err := q.FilesOf(ctx, refs)
	if err != nil {
		return reach{}, err
	}
	r := reach{rootChanged: c.now.isRoot()}
	q.findRelatives(c, &r, refs, files)
	for _, u := range sdk.Usages(refs, files) {
		call := u.File.Facts.CallAt(u.Name.Start)
		switch {
		case call != nil && c.isOverloadedFor(call, u.Certainty):
		case u.Certainty >= sdk.Likely && !q.first(u.File, u.Name.Start):
		case call == nil:
			r.values = append(r.values, u)
		default:
			r.sites = append(r.sites, site{u, call, u.File.Facts.BodyAt(u.Name.Start)})
		}
	}
	return r, nil
}

func (c *change) isOverloadedFor(call *sdk.Call, certainty sdk.Certainty) bool {
	fits := c.now.Accepts(len(call.Args)) || c.old.Accepts(len(call.Args))
	return c.now.file.Language.Has(sdk.Overloads) && !fits && certainty < sdk.Confirmed
}

// oldResults takes back the new results of the functions of one name, so that a server still sees what they implement.
func (q *inquiry) oldResults(name string) []sdk.Change {
	var undo []sdk.Change
	for _, c := range q.changes {
		if c.now.Name != name || c.kind != gainedError {
			continue
		}
		now := text.Span{Start: c.now.ParamList.End, End: c.now.Type.End}
		old := text.Span{Start: c.old.ParamList.End, End: max(c.old.ParamList.End, c.old.Type.End)}
		undo = append(undo, sdk.Change{Path: c.now.file.Path, Change: text.Change{Span: now, Text: old.In(c.old.file.Text)}})
	}
	return undo
}

// findRelatives adds the related declarations that have not changed as c has. Those that have are marked as covered.
func (q *inquiry) findRelatives(c *change, r *reach, refs []sdk.Reference, files map[string]*sdk.File) {
	for _, ref := range refs {
		f := files[ref.Path]
		if f == nil || ref.Certainty < sdk.Likely || !ref.Related && ref.Certainty < sdk.Confirmed {
			continue
		}
		d := f.Facts.DeclAt(ref.Span.Start)
		if d == nil || !isFunction(d) {
			continue
		}
		i := slices.IndexFunc(q.changes, func(o *change) bool {
			return o.now.file.Path == f.Path && o.now.NameSpan == d.NameSpan && o.kind == c.kind
		})
		if i >= 0 {
			q.changes[i].covered = true
			r.rootChanged = r.rootChanged || q.changes[i].now.isRoot()
		} else if q.first(f, d.NameSpan.Start) {
			r.relatives = append(r.relatives, relative{functionOf(f, d), ref.Certainty})
		}
	}
}

// nameWhatIsLeftOut tells the user of the files that may have calls which get no suggestion.
func (q *inquiry) nameWhatIsLeftOut(c *change, symbol sdk.Symbol) {
	var where string
	switch n := len(symbol.LeftOut); {
	case n > 0:
		where = filepath.Base(symbol.LeftOut[0].Path) + ", which " + symbol.LeftOut[0].Reason
		if n > 1 {
			where += fmt.Sprintf(", and in %d more such files", n-1)
		}
	case symbol.Incomplete:
		where = "more files: search for the rest"
	default:
		return
	}
	m := motive{reason: c.now.Name + " may also be called in " + where, cause: c.cause}
	q.add(sdk.Notice, m, c.now.file, text.Change{Span: c.now.NameSpan}, deduced)
}

// callsAround returns the calls among whose arguments a span lies, the innermost first.
func callsAround(f *sdk.File, span text.Span) []*sdk.Call {
	var around []*sdk.Call
	for i := range f.Facts.Calls {
		if call := &f.Facts.Calls[i]; call.ArgList.Contains(span) {
			around = append(around, call)
		}
	}
	slices.Reverse(around)
	return around
}

// nameOf returns what a reason calls the function of a body.
func nameOf(f *sdk.File, body *sdk.Body) string {
	if body.Name.Empty() {
		return "the code around this call"
	}
	return body.Name.In(f.Text)
}

// staysOneHunk reports whether changes at both ends of a span reach the user as one. The host cuts a text at each
// line that stays as it is, and half a pair of brackets is of no use.
func staysOneHunk(f *sdk.File, span text.Span) bool { return strings.Count(span.In(f.Text), "\n") <= 1 }

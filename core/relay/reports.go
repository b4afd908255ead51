package relay

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Whenever our diagnostics for a file change, the server's must be sent again with them, and the user may have typed
// since the server spoke. This file remembers which text they were about, and carries them over to the present one.

const (
	// The earlier versions of one buffer are kept up to this many bytes, and this many versions.
	maxEarlierBytes    = 2 << 20
	maxEarlierVersions = 256
	// A run of changed lines up to this many bytes is compared word by word.
	maxRefined = 8 << 10
)

// A diagnosticReport is the server's diagnostics for one file.
type diagnosticReport struct {
	items gjson.Result
	// about is the version that their ranges are in. It is nil for a closed file, and lost for one no longer kept.
	about *document
	// dated says that the server has named that version, or was asked about it.
	dated bool
}

// An arrival is a push of the server, and what it was about when it came.
type arrival struct {
	jsonrpc.Message
	report diagnosticReport
	held   bool // it is late through our doing
}

// arrivalOf takes a push without a version to be about the present text, as an editor would.
func (r *relay) arrivalOf(push jsonrpc.Message) arrival {
	about, version := r.find(push.Get("params.uri").Str), push.Get("params.version")
	if about != nil && version.Type == gjson.Number && version.Int() != int64(about.version) {
		earlier := r.earlier[about.uri]
		about = &document{lost: true}
		if i := slices.IndexFunc(earlier, func(d *document) bool { return int64(d.version) == version.Int() }); i >= 0 {
			about = earlier[i]
		}
	}
	report := diagnosticReport{items: push.Get("params.diagnostics"), about: about, dated: version.Type == gjson.Number}
	return arrival{Message: push, report: report}
}

// rememberVersion keeps a version that a change has just replaced.
func (r *relay) rememberVersion(doc *document) {
	earlier := append(r.earlier[doc.uri], doc)
	keep := min(len(earlier), maxEarlierVersions, 1+maxEarlierBytes/(1+len(doc.text)))
	r.earlier[doc.uri] = slices.Delete(earlier, 0, len(earlier)-keep)
}

// anchorReport ties what the server has said of a closed file to the text with which it is opened.
func (r *relay) anchorReport(doc *document) {
	delete(r.earlier, doc.uri)
	key := lsp.Decode(doc.uri)
	if report, exists := r.pushed[key]; exists && report.about == nil {
		r.pushed[key] = diagnosticReport{items: report.items, about: doc}
	}
}

// isAbout reports whether the diagnostics were made for the text of a buffer.
func (d diagnosticReport) isAbout(doc *document) bool {
	return d.about != nil && doc != nil && !d.about.lost && !doc.lost && d.about.text == doc.text
}

// movedTo returns the diagnostics with their ranges in another version of the buffer. One whose text has all been
// replaced is left out. So are all, if the text that they were about is not known: the server's next report is due.
func (d diagnosticReport) movedTo(doc *document, encoding lsp.Encoding) gjson.Result {
	switch {
	case d.about == nil || doc == nil || d.about == doc:
		return d.items
	case d.about.lost || doc.lost:
		return gjson.Result{}
	case d.about.text == doc.text || !d.items.Get("0").Exists():
		return d.items
	}
	before, after := encoding.Map(d.about.text), encoding.Map(doc.text)
	changes := diffWords(before.Text, after.Text)
	var items []string
	for _, item := range d.items.Array() {
		span := before.Span(item.Get("range"))
		if slices.ContainsFunc(changes, func(c text.Change) bool { return c.Overlaps(span) && c.Contains(span) }) {
			continue
		}
		moved, _ := text.Move(span, changes...)
		if where := after.Range(moved); where != before.Range(span) && item.Get("range").IsObject() {
			item.Raw = jsonrpc.Message{Body: item.Raw}.With("range", jsonrpc.Encode(where)).Body
		}
		items = append(items, item.Raw)
	}
	return gjson.Parse(extended(gjson.Result{}, items))
}

// piece cuts a text into words and single other characters.
var piece = regexp.MustCompile(`(?s)[\pL\pN_]+|\r\n|.`)

// diffWords returns the changes between two texts, as small as words.
func diffWords(before, after string) []text.Change {
	var changes []text.Change
	for _, lines := range text.DiffLines(before, after) {
		if lines.Len()+len(lines.Text) > maxRefined {
			changes = append(changes, text.Narrow(before, lines))
			continue
		}
		old, now := piece.FindAllString(lines.In(before), -1), piece.FindAllString(lines.Text, -1)
		oldStarts, newStarts := startsOf(old), startsOf(now)
		for _, h := range text.Diff(old, now) {
			changes = append(changes, text.Change{
				Span: text.Span{Start: oldStarts[h.Old.Start], End: oldStarts[h.Old.End]}.Shift(lines.Start),
				Text: lines.Text[newStarts[h.New.Start]:newStarts[h.New.End]],
			})
		}
	}
	return changes
}

// startsOf returns the offset of each piece of a text, and then its length.
func startsOf(pieces []string) []int {
	starts := make([]int, len(pieces)+1)
	for i, p := range pieces {
		starts[i+1] = starts[i] + len(p)
	}
	return starts
}

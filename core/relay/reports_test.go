package relay

import (
	"fmt"
	"testing"
)

// The lines of b.go on which the server finds fault are the last two.
const faulty = use + "\nvar x = first + second\nvar y = third\n"

func (r *rig) pushFaults(version string) {
	r.server.sendf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,%s"diagnostics":[
		{"message":"second","severity":3,"code":9007199254740993,"range":%s},
		{"message":"third","severity":3,"range":%s}]}}`,
		r.uri("b.go"), version, span(4, 16, 22), span(5, 8, 13))
}

// rangesAt returns those of the server's diagnostics in the next push for a version of b.go.
func (r *rig) rangesAt(version int, texts ...string) (ranges string) {
	push := r.editor.until(append(texts, r.uri("b.go"), fmt.Sprintf(`"version":%d`, version))...)
	for _, d := range push.Get("params.diagnostics").Array() {
		if d.Get("source").Str != source {
			ranges += d.Get("range").Raw
		}
	}
	return ranges
}

func TestTheServersDiagnosticsAreSentAgainWhereTheyNowBelong(t *testing.T) {
	for name, version := range map[string]string{"with a version": `"version":1,`, "without": ""} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "scripted")
			r.greet(usualEditor, usualServer)
			r.open(r.uri("b.go"), faulty)
			r.pushFaults(version)
			r.editor.until("third")
			r.change(r.uri("b.go"), 2, span(4, 8, 13), "len(`é😀`)")
			r.change(r.uri("b.go"), 3, span(4, 0, 0), "// above\n")
			r.rename()
			equal(t, "moved", r.rangesAt(3, "Total → Sum", "9007199254740993"), span(5, 21, 27)+span(6, 8, 13))

			r.changed("b.go", 4, `{"range":`+span(6, 8, 13)+`,"text":"3"}`, `{"range":`+span(1, 0, 0)+`,"text":"\n"}`)
			equal(t, "less the one whose text is gone", r.rangesAt(4), span(6, 21, 27))
			r.changed("b.go", 5, fmt.Sprintf(`{"text":%q}`, faulty))
			equal(t, "after an undo", r.rangesAt(5), span(4, 16, 22)+span(5, 8, 13))
		})
	}
}

func TestALateReportJoinsOursInThePresentVersion(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	r.open(r.uri("b.go"), faulty)
	r.change(r.uri("b.go"), 2, span(1, 0, 0), "\n")
	r.open(r.uri("a.go"), declaration)
	r.pushFaults(`"version":1,`)
	equal(t, "with none of ours it goes on as it came", r.rangesAt(1), span(4, 16, 22)+span(5, 8, 13))
	r.change(r.uri("a.go"), 2, span(2, 5, 10), "Sum")
	equal(t, "in our push", r.rangesAt(2, "Total → Sum"), span(5, 16, 22)+span(6, 8, 13))
	r.pushFaults(`"version":1,`)
	equal(t, "in its push", r.rangesAt(2, "Total → Sum"), span(5, 16, 22)+span(6, 8, 13))
}

package pipeline_test

import "testing"

func TestAGuessThatParsesButBreaksTheProgramIsDropped(t *testing.T) {
	const file = `limit = 1
import json

def size(box) -> int:
    spare = 0
    total = box.items
    box.count = total
    if total:
        return 1
    return json.loads(total)
`
	for _, c := range []struct {
		name, before, after string
		shown               bool
	}{
		{"a call is assigned to", "box.count", "box.count()", false},
		{"a call is read", "box.items", "box.items()", true},
		{"a used variable goes", "    total = box.items\n", "", false},
		{"a used import goes", "import json\n", "", false},
		{"an unused variable goes", "    spare = 0\n", "", true},
		{"the last return goes", "    return json.loads(total)\n", "", false},
		{"an early return goes", "    if total:\n        return 1\n", "", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, file, "1", "2")
			r.propose("p", r.guess(c.before, c.after))
			r.run()
			if shown := len(r.result.Display.All) > 0; shown != c.shown {
				t.Errorf("got %+v", r.result.Display.All)
			}
		})
	}
}

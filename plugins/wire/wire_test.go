package wire

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// TestTheProtocolOnlyGrows holds the protocol against promised.txt, from which no line may ever go.
func TestTheProtocolOnlyGrows(t *testing.T) {
	var present []string
	messages, services := File_ensue_proto.Messages(), File_ensue_proto.Services()
	for i := range messages.Len() {
		for k, fields := 0, messages.Get(i).Fields(); k < fields.Len(); k++ {
			f := fields.Get(k)
			kind := f.Kind().String()
			if f.IsMap() {
				kind = fmt.Sprint("map of ", f.MapKey().Kind(), " to ", f.MapValue().Kind())
			} else if f.Message() != nil {
				kind = string(f.Message().Name())
			}
			present = append(present, fmt.Sprintln(f.FullName(), f.Number(), f.Cardinality(), kind))
		}
	}
	for i := range services.Len() {
		for k, methods := 0, services.Get(i).Methods(); k < methods.Len(); k++ {
			m := methods.Get(k)
			present = append(present, fmt.Sprintln(m.FullName(), m.Input().Name(), m.IsStreamingClient(), m.Output().Name(), m.IsStreamingServer()))
		}
	}
	content, err := os.ReadFile("promised.txt")
	if err != nil {
		t.Fatal(err)
	}
	promised := slices.Collect(strings.Lines(string(content)))
	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("plugins rely on what has changed or gone: %s", line)
		}
	}
	if added := slices.DeleteFunc(present, func(line string) bool { return slices.Contains(promised, line) }); len(added) > 0 {
		t.Errorf("add to promised.txt:\n%s", strings.Join(added, ""))
	}
}

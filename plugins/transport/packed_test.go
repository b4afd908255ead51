package transport

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// withoutEmptyLists makes empty lists nil, since packing does not tell the two apart.
func withoutEmptyLists(v reflect.Value) {
	if v.Kind() == reflect.Struct {
		for _, field := range v.Fields() {
			withoutEmptyLists(field)
		}
	}
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			withoutEmptyLists(v.Index(i))
		}
		if v.Len() == 0 {
			v.SetZero()
		}
	}
}

func TestPackedFactsComeBackWithEveryField(t *testing.T) {
	for seed := range int64(20) {
		value, _ := quick.Value(reflect.TypeFor[sdk.Facts](), rand.New(rand.NewSource(seed)))
		withoutEmptyLists(value)
		want := value.Interface().(sdk.Facts)
		got, err := unpackFacts(packFacts(&want))
		if err != nil || !reflect.DeepEqual(*got, want) {
			t.Fatalf("seed %d: the facts came back changed, with the error %v", seed, err)
		}
	}
}

func twoCalls() *sdk.Facts {
	return &sdk.Facts{Package: "shop", Calls: []sdk.Call{
		{Name: text.Span{Start: 1, End: 400}, Args: []sdk.Arg{{Keyword: "first"}}},
		{Args: []sdk.Arg{{Keyword: "second"}}},
	}}
}

func TestAppendingToAnUnpackedListLeavesTheNextAlone(t *testing.T) {
	got, err := unpackFacts(packFacts(twoCalls()))
	if err != nil {
		t.Fatal(err)
	}
	_ = append(got.Calls[0].Args, sdk.Arg{Keyword: "added"})
	if !reflect.DeepEqual(got, twoCalls()) {
		t.Errorf("got %+v", got)
	}
}

func TestTruncatedPackedFactsAreRefused(t *testing.T) {
	packed := packFacts(twoCalls())
	for size := range packed {
		if _, err := unpackFacts(packed[:size]); err == nil {
			t.Errorf("%d of %d bytes were accepted", size, len(packed))
		}
	}
}

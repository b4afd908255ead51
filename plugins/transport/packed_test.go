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

// numbersOf gives each list in v one element, and returns all the numbers.
func numbersOf(v reflect.Value) (numbers []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			numbers = append(numbers, numbersOf(field)...)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return numbersOf(v.Index(0))
	case reflect.Int:
		return []reflect.Value{v}
	default:
	}
	return numbers
}

func TestPackedFactsAreHeldToTheSameBoundsAsMessages(t *testing.T) {
	const size = 10
	var facts sdk.Facts
	numbers := numbersOf(reflect.ValueOf(&facts).Elem())
	facts.Scopes[0].Parent = -1
	if err := checkBounds(&facts, size); err != nil {
		t.Fatal(err)
	}
	for i, number := range numbers {
		valid := number.Int()
		for _, value := range []int64{-2, -1, 0, 1, size, size + 1} {
			number.SetInt(value)
			_, want := getFacts(putFacts(&facts), size)
			if got := checkBounds(&facts, size); (got == nil) != (want == nil) {
				t.Errorf("with %d for number %d: got %v, want %v", value, i, got, want)
			}
		}
		number.SetInt(valid)
	}
}

package resolve_test

import (
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/core/resolve"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var adapters = map[string]*sdk.Adapter{
	"c": &c.Adapter, "go": &golang.Adapter, "java": &java.Adapter, "python": &python.Adapter,
	"rust": &rust.Adapter, "typescript": &typescript.Adapter,
}

// In testdata a mark stands before each place that must be found. A place without one must be a namesake.
const asked = '▸'

var marks = map[rune]sdk.Certainty{asked: sdk.Scoped, '✓': sdk.Scoped, '≈': sdk.Likely, '¿': sdk.Possible}

// A project is one case: the files of an archive that lie in one top folder.
type project struct {
	adapter *sdk.Adapter
	texts   map[string]string
	wanted  map[resolve.Place]sdk.Certainty
	asked   resolve.Place
}

func (p *project) add(path, marked string) {
	var content strings.Builder
	for _, r := range marked {
		certainty, isMark := marks[r]
		if !isMark {
			content.WriteRune(r)
			continue
		}
		place := resolve.Place{Path: path, Span: text.Span{Start: content.Len()}}
		p.wanted[place] = certainty
		if r == asked {
			p.asked = place
		}
	}
	p.texts[path] = content.String()
}

func (p *project) Paths() iter.Seq[string] { return maps.Keys(p.texts) }

func (p *project) Text(path string) (string, bool) {
	content, exists := p.texts[path]
	return content, exists
}

func (p *project) Parse(path string) *sdk.File {
	content, exists := p.texts[path]
	if !exists {
		return nil
	}
	facts, err := p.adapter.Parse(path, content, false)
	if err != nil {
		panic(err)
	}
	return &sdk.File{Path: path, Text: content, Language: &p.adapter.Language, Facts: facts}
}

func (p *project) Holders(word string) []string {
	return slices.DeleteFunc(slices.Sorted(p.Paths()), func(path string) bool {
		return !slices.Contains(p.adapter.Extensions, filepath.Ext(path)) || len(text.Find(p.texts[path], word)) == 0
	})
}

func (p *project) Holding(word string) []*sdk.File {
	var files []*sdk.File
	for _, path := range p.Holders(word) {
		files = append(files, p.Parse(path))
	}
	return files
}

func (p *project) describe(place resolve.Place) string {
	content, at := p.texts[place.Path], place.Span.Start
	line := text.LineAt(content, at)
	return fmt.Sprintf("%s: %s‸%s", place.Path, content[line.Start:at], strings.TrimSpace(content[at:line.End]))
}

func readCases(t *testing.T, language string) map[string]*project {
	archive, err := txtar.ParseFile(filepath.Join("testdata", language+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]*project{}
	for _, f := range archive.Files {
		name, _, _ := strings.Cut(f.Name, "/")
		if cases[name] == nil {
			cases[name] = &project{
				adapter: adapters[language], texts: map[string]string{}, wanted: map[resolve.Place]sdk.Certainty{},
			}
		}
		cases[name].add(filepath.FromSlash("/"+f.Name), string(f.Data))
	}
	return cases
}

func TestEachPlaceHasTheCertaintyOfItsMark(t *testing.T) {
	names := []string{"a namesake", "possible", "likely", "scoped"}
	for language := range adapters {
		for name, p := range readCases(t, language) {
			t.Run(language+"/"+name, func(t *testing.T) {
				found := map[resolve.Place]sdk.Certainty{}
				for _, ref := range resolve.References(p, p.Parse(p.asked.Path), p.asked.Span.Start).References {
					found[resolve.Place{Path: ref.Path, Span: text.Span{Start: ref.Span.Start}}] = ref.Certainty
				}
				places := maps.Clone(found)
				maps.Copy(places, p.wanted)
				for place := range places {
					if found[place] != p.wanted[place] {
						t.Errorf("is %s, not %s: %s", names[found[place]], names[p.wanted[place]], p.describe(place))
					}
				}
			})
		}
	}
}

// The user's text is mostly unfinished, and links in broken code can lead in circles.
func TestAnyNameInACutTextCanBeAskedAbout(t *testing.T) {
	for language := range adapters {
		for _, p := range readCases(t, language) {
			whole := p.texts[p.asked.Path]
			for _, length := range []int{len(whole) / 3, len(whole) / 2, len(whole) * 3 / 4} {
				p.texts[p.asked.Path] = strings.ToValidUTF8(whole[:length], "")
				f := p.Parse(p.asked.Path)
				for _, use := range f.Facts.Uses {
					if len(resolve.References(p, f, use.Start).References) == 0 {
						t.Errorf("is no reference to itself: %s", p.describe(resolve.Place{Path: f.Path, Span: use.Span}))
					}
				}
			}
		}
	}
}

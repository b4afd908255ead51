package host

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/core/resolve"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const (
	// maxLent is how many files are opened for a server that overlooks the others.
	maxLent = 30
	// Answers expire, because a server that is still loading gives partial ones.
	answerLife    = 30 * time.Second
	cachedAnswers = 64
)

// A ServerCache keeps the server's answers about names. Each accepted place of a rename leads back to the same
// earlier text, so the server is asked once for all of them.
type ServerCache struct {
	answers *lru.Cache[questionKey, cachedAnswer]
}

type questionKey struct {
	digest uint64 // of the texts that the question was about
	path   string
	offset int
	lookup suggest.Lookup
}

type cachedAnswer struct {
	answer  resolve.ServerAnswer
	expires time.Time
}

// NewServerCache returns an empty cache.
func NewServerCache() *ServerCache {
	answers, _ := lru.New[questionKey, cachedAnswer](cachedAnswers) // fails only for a size below one
	return &ServerCache{answers: answers}
}

// askServer asks the language server about the name at an offset, of which syntax has found bySyntax.
func (h *Host) askServer(
	p *project, lookup suggest.Lookup, offset int, bySyntax sdk.Symbol,
) (resolve.ServerAnswer, error) {
	server := h.Parser.DescribeServer(h.Input.Server, p.from)
	if h.Input.Server == nil || len(p.undone) > 0 && !server.TakesOldText {
		return resolve.ServerAnswer{}, fmt.Errorf("no server can be asked about that text of %s", filepath.Base(p.from))
	}
	findsReferences := lookup == suggest.FindReferences
	declared := slices.ContainsFunc(bySyntax.References, func(ref sdk.Reference) bool { return ref.Declares })
	if findsReferences && bySyntax.External && !declared {
		// A server would search all its libraries, which takes jdtls a minute, and meanwhile answer nothing else.
		return resolve.ServerAnswer{}, errors.New("the name belongs to a library")
	}

	key := questionKey{digest: p.Digest(), path: p.from, offset: offset, lookup: lookup}
	if cached, ok := h.Cache.answers.Get(key); ok && time.Now().Before(cached.expires) {
		return cached.answer, nil
	}
	question := suggest.Question{
		Lookups:     []suggest.Lookup{lookup},
		Path:        p.from,
		Offset:      offset,
		TextOf:      p.Text,
		Lend:        p.filesToLend(server, findsReferences, bySyntax),
		LanguageIDs: h.Parser.Language(p.from).IDs,
		Await:       server.OpenFirst && findsReferences,
	}
	overridden := slices.ContainsFunc(bySyntax.References, func(ref sdk.Reference) bool { return ref.Related })
	if findsReferences && overridden {
		question.Lookups = append(question.Lookups, suggest.FindImplementations)
	}
	places, err := h.Input.Server.Locate(h.serverCtx, question)
	if err != nil {
		return resolve.ServerAnswer{}, err
	}
	answer := p.serverAnswer(lookup, slices.Concat(places...))
	// A name has at least itself for a reference, so a server that finds none is still loading.
	if !findsReferences || len(answer.Places) > 0 || answer.Outside {
		h.Cache.answers.Add(key, cachedAnswer{answer: answer, expires: time.Now().Add(answerLife)})
	}
	return answer, nil
}

// filesToLend returns the files whose text the server needs for a question: those that differ from the present,
// and those that it would overlook.
func (p *project) filesToLend(server sdk.Server, findsReferences bool, bySyntax sdk.Symbol) []string {
	// The server of a module knows no component that imports it.
	language := p.host.Parser.Language(p.from)
	lend := slices.DeleteFunc(slices.Sorted(maps.Keys(p.undone)), func(path string) bool {
		return p.host.Parser.Language(path) == language && !language.ShareServer(p.from, path)
	})
	if !server.OpenFirst {
		return lend
	}
	for _, ref := range bySyntax.References {
		if findsReferences && ref.Certainty > sdk.Namesake && len(lend) < maxLent && !slices.Contains(lend, ref.Path) {
			lend = append(lend, ref.Path)
		}
	}
	if !slices.Contains(lend, p.from) {
		lend = append(lend, p.from)
	}
	return lend
}

// serverAnswer sets apart those of the server's places that lie outside the project.
func (p *project) serverAnswer(lookup suggest.Lookup, places []suggest.Place) resolve.ServerAnswer {
	answer := resolve.ServerAnswer{Definition: lookup == suggest.FindDefinition}
	for _, place := range places {
		if p.File(place.Path) == nil || !p.Together(p.from, place.Path) {
			answer.Outside = true
		} else {
			answer.Places = append(answer.Places, resolve.Place(place))
		}
	}
	return answer
}

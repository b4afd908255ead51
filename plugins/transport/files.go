package transport

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// This file answers a composition's question for files. A file that the plugin holds is answered by its digest alone.

func answerFiles(ctx context.Context, host sdk.Host, q *wire.FilesQuestion) (*wire.Answer, error) {
	question := sdk.FilesQuestion{Paths: q.GetPaths(), Facts: q.GetFacts(), Undo: each(q.GetUndo(), getChange)}
	files, err := host.Files(ctx, question)
	if err != nil {
		return nil, err
	}
	reply := &wire.Answer{}
	for _, f := range files {
		w := &wire.File{Path: f.Path, Digest: digestOf(f)}
		w.Held = slices.Contains(q.GetHeld(), w.Digest)
		reply.Files = append(reply.Files, w)
		if w.Held {
			continue
		}
		w.Text = f.Text
		w.Language = f.Language.Name
		if f.Facts != nil && q.GetFactsLayout() == factsLayout {
			w.PackedFacts = packOnce(w.Digest, f.Facts)
		} else {
			w.Facts = putFacts(f.Facts)
		}
		if !slices.ContainsFunc(reply.Languages, func(l *wire.Language) bool { return l.Name == w.Language }) {
			reply.Languages = append(reply.Languages, putLanguage(f.Language))
		}
	}
	return reply, nil
}

var digestSeed = maphash.MakeSeed()

func digestOf(f *sdk.File) uint64 {
	type identity struct {
		path, text string
		facts      bool
		tokens     int // tells facts from the empty ones of an adapter that was down
		errors     int // a server's verdict can take them back
	}
	id := identity{path: f.Path, text: f.Text, facts: f.Facts != nil}
	if id.facts {
		id.tokens = len(f.Facts.Tokens)
		id.errors = f.Facts.Errors
	}
	return maphash.Comparable(digestSeed, id)
}

// recentlyPacked holds packed facts by digest, since the compositions of a run mostly ask for the same few files.
var recentlyPacked, _ = lru.New[uint64, func() []byte](24) // fails only for a size below one

// rememberPacked keeps facts as their adapter has packed them, so that they can be passed on as they came.
func rememberPacked(f *sdk.File, packed []byte) {
	recentlyPacked.Add(digestOf(f), func() []byte { return packed })
}

func packOnce(digest uint64, facts *sdk.Facts) []byte {
	pack, known := recentlyPacked.Get(digest)
	if !known {
		pack = sync.OnceValue(func() []byte { return packFacts(facts) })
		recentlyPacked.Add(digest, pack)
	}
	return pack()
}

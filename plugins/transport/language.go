package transport

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// This file carries what an adapter says of its language and its servers.

func putLanguage(l *sdk.Language) *wire.Language {
	w := &wire.Language{
		Name: l.Name, Extensions: l.Extensions, Traits: retype[string](l.Traits), Self: l.Self,
		Keywords: l.Keywords, TypeKeywords: l.TypeKeywords, Reserved: l.Reserved,
		Modules: putModules(l.Modules), Conventions: putConventions(l.Conventions), Servers: each(l.Servers, putServer),
		Ids: l.IDs, Spellings: each(l.Spellings, putSpelling), KeywordMark: l.KeywordMark,
	}
	putIdioms(w, l)
	return w
}

func getLanguage(l *wire.Language) *sdk.Language {
	language := &sdk.Language{
		Name: l.Name, Extensions: l.Extensions, Traits: retype[sdk.Trait](l.Traits), Self: l.Self,
		Keywords: l.Keywords, TypeKeywords: l.TypeKeywords, Reserved: l.Reserved,
		Modules: getModules(l.Modules), Conventions: getConventions(l.Conventions), Servers: each(l.Servers, getServer),
		IDs: l.Ids, Spellings: each(l.Spellings, getSpelling), KeywordMark: l.KeywordMark,
	}
	getIdioms(language, l)
	return language
}

func putConventions(c sdk.Conventions) *wire.Conventions {
	return &wire.Conventions{
		LineComments: c.LineComments, Quotes: c.Quotes, TestFiles: c.TestFiles,
		BlockComments: each(c.BlockComments, func(b sdk.BlockComment) *wire.BlockComment {
			return &wire.BlockComment{Open: b.Open, Close: b.Close}
		}),
	}
}

func getConventions(c *wire.Conventions) sdk.Conventions {
	return sdk.Conventions{
		LineComments: c.GetLineComments(), Quotes: c.GetQuotes(), TestFiles: c.GetTestFiles(),
		BlockComments: each(c.GetBlockComments(), func(b *wire.BlockComment) sdk.BlockComment {
			return sdk.BlockComment{Open: b.Open, Close: b.Close}
		}),
	}
}

func putServer(s sdk.Server) *wire.Server {
	return &wire.Server{
		Command: s.Command, OpenFirst: s.OpenFirst, TakesOldText: s.TakesOldText,
		CommandLine: s.CommandLine, Install: s.Install, RootMarkers: s.RootMarkers, Extensions: s.Extensions,
		Rules: each(s.Rules, func(r sdk.DiagnosticRule) *wire.DiagnosticRule {
			return &wire.DiagnosticRule{Problem: string(r.Problem), Code: r.Code, Message: r.Message}
		}),
		Editors: each(s.Editors, func(e sdk.EditorNames) *wire.EditorNames {
			return &wire.EditorNames{
				Editor: e.Editor, Server: e.Server, Languages: e.Languages, LanguageIds: e.LanguageIDs,
				Replaces: e.Replaces, Keeps: e.Keeps,
			}
		}),
	}
}

func getServer(s *wire.Server) sdk.Server {
	return sdk.Server{
		Command: s.Command, OpenFirst: s.OpenFirst, TakesOldText: s.TakesOldText,
		CommandLine: s.CommandLine, Install: s.Install, RootMarkers: s.RootMarkers, Extensions: s.Extensions,
		Rules: each(s.Rules, func(r *wire.DiagnosticRule) sdk.DiagnosticRule {
			return sdk.DiagnosticRule{Problem: sdk.Problem(r.Problem), Code: r.Code, Message: r.Message}
		}),
		Editors: each(s.Editors, func(e *wire.EditorNames) sdk.EditorNames {
			return sdk.EditorNames{
				Editor: e.Editor, Server: e.Server, Languages: e.Languages, LanguageIDs: e.LanguageIds,
				Replaces: e.Replaces, Keeps: e.Keeps,
			}
		}),
	}
}

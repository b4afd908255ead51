package transport

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// Each put function turns an SDK value into its message, and its get function turns it back.

func putChange(c sdk.Change) *wire.Change {
	return &wire.Change{Path: c.Path, Span: putSpan(c.Span), Text: c.Text}
}

func getChange(c *wire.Change) sdk.Change {
	return sdk.Change{Path: c.GetPath(), Change: text.Change{Span: getSpan(c.GetSpan()), Text: c.GetText()}}
}

func putPass(p *sdk.Pass) *wire.Pass {
	return &wire.Pass{
		Edits:      each(p.Edits, putEdit),
		Moves:      each(p.Moves, putFileMove),
		Renames:    each(p.Renames, putServerRename),
		Accepted:   each(p.Accepted, putEdit),
		Typing:     putPartialEdit(p.Typing),
		Pastes:     each(p.Pastes, putPaste),
		Intent:     p.Intent,
		Wanted:     p.Wanted,
		Roots:      p.Roots,
		Complete:   p.Complete,
		Everywhere: p.Everywhere,
		Rule:       p.Rule,
		Dismissed: each(p.Dismissed, func(d sdk.Dismissal) *wire.Dismissal {
			return &wire.Dismissal{Change: putChange(d.Change), Source: d.Source}
		}),
	}
}

func getPass(p *wire.Pass, host sdk.Host) *sdk.Pass {
	return &sdk.Pass{
		Host:       host,
		Edits:      each(p.GetEdits(), getEdit),
		Moves:      each(p.GetMoves(), getFileMove),
		Renames:    each(p.GetRenames(), getServerRename),
		Accepted:   each(p.GetAccepted(), getEdit),
		Typing:     getPartialEdit(p.GetTyping()),
		Pastes:     each(p.GetPastes(), getPaste),
		Intent:     p.GetIntent(),
		Wanted:     p.GetWanted(),
		Roots:      p.GetRoots(),
		Complete:   p.GetComplete(),
		Everywhere: p.GetEverywhere(),
		Rule:       p.GetRule(),
		Dismissed: each(p.GetDismissed(), func(d *wire.Dismissal) sdk.Dismissal {
			return sdk.Dismissal{Change: getChange(d.Change), Source: d.Source}
		}),
	}
}

func putServerRename(r sdk.ServerRename) *wire.ServerRename {
	return &wire.ServerRename{Id: int32(r.ID), Old: r.Old, New: r.New, Path: r.Path, Offset: int32(r.Offset)}
}

func getServerRename(r *wire.ServerRename) sdk.ServerRename {
	return sdk.ServerRename{
		ID: int(r.GetId()), Old: r.GetOld(), New: r.GetNew(), Path: r.GetPath(), Offset: int(r.GetOffset()),
	}
}

func putFileMove(m sdk.FileMove) *wire.FileMove {
	return &wire.FileMove{Id: int32(m.ID), From: m.From, To: m.To}
}

func getFileMove(m *wire.FileMove) sdk.FileMove {
	return sdk.FileMove{ID: int(m.GetId()), From: m.GetFrom(), To: m.GetTo()}
}

func putEdit(e sdk.Edit) *wire.Edit {
	return &wire.Edit{
		Id: int32(e.ID), Path: e.Path, Span: putSpan(e.Span), Before: e.Before, After: e.After, FromGuess: e.FromGuess,
		Blocks: each(e.Blocks, func(b sdk.Block) *wire.Block {
			return &wire.Block{Old: putSpan(b.Old), New: putSpan(b.New)}
		}),
		Labels: each(e.Labels, func(l sdk.EditLabel) *wire.Label {
			return &wire.Label{Type: l.Type, Kind: l.Kind, Name: l.Name, Old: l.Old, New: l.New}
		}),
	}
}

func getEdit(e *wire.Edit) sdk.Edit {
	return sdk.Edit{
		ID: int(e.GetId()), Path: e.GetPath(), Span: getSpan(e.GetSpan()), Before: e.GetBefore(), After: e.GetAfter(),
		FromGuess: e.GetFromGuess(),
		Blocks: each(e.GetBlocks(), func(b *wire.Block) sdk.Block {
			return sdk.Block{Old: getSpan(b.Old), New: getSpan(b.New)}
		}),
		Labels: each(e.GetLabels(), func(l *wire.Label) sdk.EditLabel {
			return sdk.EditLabel{Type: l.Type, Kind: l.Kind, Name: l.Name, Old: l.Old, New: l.New}
		}),
	}
}

func putPartialEdit(e *sdk.PartialEdit) *wire.PartialEdit {
	if e == nil {
		return nil
	}
	return &wire.PartialEdit{
		Edit: putEdit(e.Edit), Cursor: int32(e.Cursor), Form: int32(e.Form), Pasted: e.Pasted, Finished: e.Finished,
	}
}

func getPartialEdit(e *wire.PartialEdit) *sdk.PartialEdit {
	if e == nil {
		return nil
	}
	return &sdk.PartialEdit{
		Edit: getEdit(e.Edit), Cursor: int(e.Cursor), Form: sdk.TypingForm(e.Form), Pasted: e.Pasted, Finished: e.Finished,
	}
}

func putPaste(p sdk.Paste) *wire.Paste {
	return &wire.Paste{
		Path: p.Path, Span: putSpan(p.Span), Original: p.Original,
		SourcePath: p.SourcePath, Source: putSpan(p.Source), Cause: int32(p.Cause),
	}
}

func getPaste(p *wire.Paste) sdk.Paste {
	return sdk.Paste{
		Path: p.GetPath(), Span: getSpan(p.GetSpan()), Original: p.GetOriginal(),
		SourcePath: p.GetSourcePath(), Source: getSpan(p.GetSource()), Cause: int(p.GetCause()),
	}
}

func putSuggestion(s sdk.Suggestion) *wire.Suggestion {
	return &wire.Suggestion{
		Change: putChange(s.Change), Kind: int32(s.Kind), Guess: s.Guess, Confidence: s.Confidence,
		Reason: s.Reason, Group: s.Group, Cause: int32(s.Cause), Confirmed: s.Confirmed, Clues: s.Clues, Rule: s.Rule,
	}
}

func getSuggestion(s *wire.Suggestion) sdk.Suggestion {
	return sdk.Suggestion{
		Change: getChange(s.Change), Kind: sdk.SuggestionKind(s.Kind), Guess: s.Guess, Confidence: s.Confidence,
		Reason: s.Reason, Group: s.Group, Cause: int(s.Cause), Confirmed: s.Confirmed, Clues: s.Clues, Rule: s.Rule,
	}
}

func putQuery(q sdk.Query) *wire.Query {
	return &wire.Query{
		Words: q.Words, Any: q.Any, Parts: q.Parts, Near: q.Near, Limit: int32(q.Limit),
		Within: q.Within, Named: q.Named,
	}
}

func getQuery(q *wire.Query) sdk.Query {
	return sdk.Query{
		Words: q.Words, Any: q.Any, Parts: q.Parts, Near: q.Near, Limit: int(q.Limit),
		Within: q.Within, Named: q.Named,
	}
}

func putHits(h sdk.Hits) *wire.Hits { return &wire.Hits{Paths: h.Paths, Total: int32(h.Total)} }

func getHits(h *wire.Hits) sdk.Hits { return sdk.Hits{Paths: h.Paths, Total: int(h.Total)} }

func putSymbolQuestion(q sdk.SymbolQuestion) *wire.SymbolQuestion {
	return &wire.SymbolQuestion{Path: q.Path, Offset: int32(q.Offset), Undo: each(q.Undo, putChange), Undone: q.Undone}
}

func getSymbolQuestion(q *wire.SymbolQuestion) sdk.SymbolQuestion {
	return sdk.SymbolQuestion{Path: q.GetPath(), Offset: int(q.GetOffset()), Undo: each(q.GetUndo(), getChange), Undone: q.GetUndone()}
}

func putSymbol(s sdk.Symbol) *wire.Symbol {
	return &wire.Symbol{
		Answered: s.Answered, External: s.External, Incomplete: s.Incomplete,
		LeftOut: each(s.LeftOut, func(f sdk.LeftOut) *wire.LeftOut {
			return &wire.LeftOut{Path: f.Path, Reason: f.Reason}
		}),
		References: each(s.References, func(r sdk.Reference) *wire.Reference {
			return &wire.Reference{Path: r.Path, Span: putSpan(r.Span), Certainty: int32(r.Certainty), Declares: r.Declares, Related: r.Related, Form: int32(r.Form)}
		}),
	}
}

func getSymbol(s *wire.Symbol) sdk.Symbol {
	return sdk.Symbol{
		Answered: s.GetAnswered(), External: s.GetExternal(), Incomplete: s.GetIncomplete(),
		LeftOut: each(s.GetLeftOut(), func(f *wire.LeftOut) sdk.LeftOut {
			return sdk.LeftOut{Path: f.Path, Reason: f.Reason}
		}),
		References: each(s.GetReferences(), func(r *wire.Reference) sdk.Reference {
			return sdk.Reference{Path: r.Path, Span: getSpan(r.Span), Certainty: sdk.Certainty(r.Certainty), Declares: r.Declares, Related: r.Related, Form: sdk.Form(r.Form)}
		}),
	}
}

func putDiagnostic(d sdk.Diagnostic) *wire.Diagnostic {
	return &wire.Diagnostic{Id: int32(d.ID), Path: d.Path, Span: putSpan(d.Span), Message: d.Message, Problem: string(d.Problem), Error: d.Error}
}

func getDiagnostic(d *wire.Diagnostic) sdk.Diagnostic {
	return sdk.Diagnostic{ID: int(d.GetId()), Path: d.GetPath(), Span: getSpan(d.GetSpan()), Message: d.GetMessage(), Problem: sdk.Problem(d.GetProblem()), Error: d.GetError()}
}

func putFix(f sdk.Fix) *wire.Fix {
	return &wire.Fix{Title: f.Title, Changes: each(f.Changes, putChange), Preferred: f.Preferred}
}

func getFix(f *wire.Fix) sdk.Fix {
	return sdk.Fix{Title: f.Title, Changes: each(f.Changes, getChange), Preferred: f.Preferred}
}

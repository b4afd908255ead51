package transport

import (
	"context"
	"errors"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// A Client is the host's end of one plugin process.
type Client struct{ rpc wire.PluginClient }

// A Description says what a plugin is: an adapter if it has a Language, else a composition.
type Description struct {
	Name     string
	Version  string
	Triggers []sdk.Trigger
	Language *sdk.Language
	// Bundled are the further compositions that the same process serves.
	Bundled []Description
}

// Describe asks the plugin what it is.
func (c *Client) Describe(ctx context.Context) (Description, error) {
	w, err := c.rpc.Describe(ctx, &wire.DescribeRequest{})
	if err != nil {
		return Description{}, err
	}
	return getDescription(w), nil
}

func getDescription(w *wire.Description) Description {
	d := Description{Name: w.Name, Version: w.Version, Triggers: retype[sdk.Trigger](w.Triggers)}
	if w.Language != nil {
		d.Language = getLanguage(w.Language)
	}
	d.Bundled = each(w.Bundled, getDescription)
	return d
}

// Parse asks an adapter for the facts of a text. Their spans and indices are in bounds.
func (c *Client) Parse(ctx context.Context, path, text string, errorsOnly bool) (*sdk.Facts, error) {
	request := &wire.ParseRequest{Path: path, Text: text, ErrorsOnly: errorsOnly, FactsLayout: factsLayout}
	w, err := c.rpc.Parse(ctx, request)
	if err != nil {
		return nil, err
	}
	if w.Packed == nil {
		return getFacts(w, len(text))
	}
	facts, err := unpackFacts(w.Packed)
	if err == nil {
		err = checkBounds(facts, len(text))
	}
	if err != nil {
		return nil, err
	}
	if !errorsOnly {
		rememberPacked(&sdk.File{Path: path, Text: text, Facts: facts}, w.Packed)
	}
	return facts, nil
}

// Suggest runs a composition, and answers its questions from the pass's host.
func (c *Client) Suggest(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	return c.SuggestBy(ctx, "", pass)
}

// SuggestBy is [Client.Suggest] for one of [Description.Bundled], or with no name for the plugin's own composition.
func (c *Client) SuggestBy(ctx context.Context, bundled string, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // ends the stream
	stream, err := c.rpc.Suggest(ctx)
	if err != nil {
		return nil, err
	}
	first := putPass(pass)
	first.Composition = bundled
	next := &wire.HostMessage{Message: &wire.HostMessage_Pass{Pass: first}}
	for {
		_ = stream.Send(next) // on a broken stream, Recv gives the cause
		message, err := stream.Recv()
		if err != nil {
			return nil, err
		}
		if result := message.GetResult(); result != nil {
			return each(result.Suggestions, getSuggestion), nil
		}
		reply, err := answer(ctx, pass.Host, message.GetQuestion())
		if err != nil {
			reply = &wire.Answer{Error: err.Error()}
		}
		next = &wire.HostMessage{Message: &wire.HostMessage_Answer{Answer: reply}}
	}
}

func answer(ctx context.Context, host sdk.Host, question *wire.Question) (*wire.Answer, error) {
	switch q := question.GetQuestion().(type) {
	case *wire.Question_Files:
		return answerFiles(ctx, host, q.Files)
	case *wire.Question_Search:
		hits, err := host.Search(ctx, each(q.Search.GetQueries(), getQuery)...)
		return &wire.Answer{Hits: each(hits, putHits)}, err
	case *wire.Question_References:
		symbol, err := host.References(ctx, getSymbolQuestion(q.References))
		return &wire.Answer{Symbol: putSymbol(symbol)}, err
	case *wire.Question_Definition:
		symbol, err := host.Definition(ctx, getSymbolQuestion(q.Definition))
		return &wire.Answer{Symbol: putSymbol(symbol)}, err
	case *wire.Question_Diagnostics:
		found, err := host.Diagnostics(ctx, q.Diagnostics.GetAwait()...)
		return &wire.Answer{Diagnostics: each(found, putDiagnostic)}, err
	case *wire.Question_QuickFixes:
		fixes, err := host.QuickFixes(ctx, getDiagnostic(q.QuickFixes))
		return &wire.Answer{Fixes: each(fixes, putFix)}, err
	}
	return nil, errors.New("this version of ensue does not know the question: update ensue")
}

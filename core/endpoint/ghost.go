package endpoint

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file asks for the text at the cursor. stream.go reads the reply, and detect.go chooses the way to ask.

// The ways to ask for ghost text.
const (
	Auto   = "auto"   // see [Client.GhostStyle]
	Infill = "infill" // llama.cpp's /infill, which knows the model's markers for filling in the middle
	Suffix = "suffix" // /v1/completions with a suffix
	Prefix = "prefix" // /v1/completions with only the text before the cursor, for a base model
)

// GhostStyles are the values of [Options.Ghost].
var GhostStyles = []string{Auto, Infill, Suffix, Prefix, Off}

const (
	// maxGhostContext bounds the time to the first token. It is also the size of llama.cpp's batch, past which /infill
	// would cut the prompt's start anew at each key, and so lose its cache.
	maxGhostContext = 2048
	// markerTokens is the room for the markers that a server adds.
	markerTokens = 16
)

// LongestGhostWait returns how long a request for ghost text may wait for the endpoint, which is 0 if there is none.
func (o Options) LongestGhostWait() time.Duration {
	if o.URL == "" || o.Ghost == Off {
		return 0
	}
	return cmp.Or(o.GhostWait, defaultGhostWait)
}

// A Gap is a place in a file at which the model is to go on.
type Gap struct {
	Name, Content string // of the file
	Cursor        int
	Edits         []Edit // the finished ones, newest first
}

// A ghostPrompt is the parts of a gap that fit the context, as inert text.
type ghostPrompt struct {
	name, prefix, suffix string
	snippets             []snippet // oldest first
}

// A snippet is lines that the user has lately written elsewhere.
type snippet struct {
	Name string `json:"filename"`
	Text string `json:"text"`
}

// Fill has the model go on at a gap, in a style other than [Auto] or [Off]. It calls more with the draft each time that
// has grown, and ends the request when more returns false.
func (c *Client) Fill(ctx context.Context, style string, gap Gap, more func(Draft) bool) error {
	limit := min(c.GhostTokens, c.contextTokens()/4)
	p, fits := promptFor(gap, min(c.contextTokens(), maxGhostContext)-limit-markerTokens, style != Prefix)
	if !fits {
		return nil
	}
	path := "completions"
	request := map[string]any{"stream": true, "max_tokens": limit, "logprobs": 1}
	reader := draftReader{more: more}
	switch style {
	case Infill:
		path = c.infillPath()
		request = map[string]any{
			"stream": true, "n_predict": limit, "n_probs": 1, "cache_prompt": true,
			"input_prefix": p.prefix, "input_suffix": p.suffix, "input_extra": p.snippets,
		}
	case Suffix:
		request["prompt"] = p.plainPrefix()
		request["suffix"] = cmp.Or(p.suffix, "\n") // Ollama takes a request with an empty one for a chat
	default:
		// Most tokens begin with their space, so a model does badly after one. It gets to write that space itself.
		prompt := p.plainPrefix()
		if strings.HasSuffix(prompt, " ") || strings.HasSuffix(prompt, "\t") {
			prompt, reader.heldBack = prompt[:len(prompt)-1], prompt[len(prompt)-1:]
		}
		request["prompt"] = prompt
	}
	if err := c.post(ctx, path, request, reader.read); err != nil {
		return err
	}
	return reader.failure(c)
}

// infillPath is relative to the endpoint's URL: llama.cpp has /infill beside /v1.
func (o Options) infillPath() string {
	if strings.HasSuffix(strings.TrimRight(o.URL, "/"), "/v1") {
		return "../infill"
	}
	return "infill"
}

// promptFor shares some tokens among the parts of a prompt. Each has a fixed share, so that typing moves none of them.
// It returns false if the cursor's line alone is too long.
func promptFor(gap Gap, tokens int, withSuffix bool) (ghostPrompt, bool) {
	p := ghostPrompt{name: inertName(gap.Name)}
	tokens -= estimateTokens(p.name)
	snippetTokens, suffixTokens := tokens/5, 0
	if withSuffix {
		suffixTokens = tokens / 5
	}
	prefixTokens := tokens - snippetTokens - suffixTokens
	window := text.Span{
		Start: windowStart(gap.Content, gap.Cursor, prefixTokens),
		End:   windowEnd(gap.Content, gap.Cursor, suffixTokens),
	}
	before := gap.Content[window.Start:gap.Cursor]
	if estimateTokens(before) > prefixTokens {
		return p, false
	}
	p.prefix = Inert(strings.TrimPrefix(before, "\ufeff"))
	p.suffix = Inert(gap.Content[gap.Cursor:window.End])

	p.snippets = []snippet{} // the server takes no null
	for _, e := range gap.Edits {
		s := snippet{Name: inertName(e.Name), Text: ended(Inert(e.After))}
		needed := estimateTokens(s.Name+s.Text) + 2
		if needed > snippetTokens || text.IsBlank(e.After) || e.SameFile && window.Touches(e.Span) {
			continue
		}
		snippetTokens -= needed
		p.snippets = slices.Insert(p.snippets, 0, s)
	}
	return p, true
}

// plainPrefix is for an API with no place for other files. Each text stands below the name of its file.
func (p ghostPrompt) plainPrefix() string {
	var s strings.Builder
	for _, other := range p.snippets {
		s.WriteString(other.Name + "\n" + other.Text + "\n")
	}
	return s.String() + p.name + "\n" + p.prefix
}

package endpoint

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// A Draft is what a model has written at the cursor so far. It is immutable.
type Draft struct {
	// Text has LF for line ends.
	Text string
	// Ended says that the model has stopped by itself, so that the last word is whole.
	Ended bool
	// Scored says that the server gives the probabilities of tokens.
	Scored bool
	tokens []scoredToken
}

type scoredToken struct {
	end         int // in the draft's text
	probability float64
}

// Probability returns the model's probability for the first bytes of the text. It is 1 if the draft is not scored.
func (d Draft) Probability(length int) float64 {
	probability := 1.0
	for _, t := range d.tokens {
		probability *= t.probability
		if t.end >= length {
			break
		}
	}
	return probability
}

// After returns the rest of a draft whose start the user has typed, or false if they have typed something else.
func (d Draft) After(typed string) (Draft, bool) {
	typed = withLF(typed)
	remaining, agrees := strings.CutPrefix(d.Text, typed)
	rest := Draft{Text: remaining, Ended: d.Ended, Scored: d.Scored}
	for _, t := range d.tokens {
		if t.end > len(typed) || typed == "" {
			rest.tokens = append(rest.tokens, scoredToken{end: t.end - len(typed), probability: t.probability})
		}
	}
	return rest, agrees
}

// A draftReader reads a reply as it comes, from /v1/completions or from /infill.
type draftReader struct {
	more func(Draft) bool
	// heldBack is the end of the user's text that was left out of the prompt. The reply must begin with it.
	heldBack string

	raw       string
	draft     Draft
	isKnown   bool   // the reply has had a text, if only an empty one
	complaint string // from an error in the middle of the stream
}

// read takes server-sent events, or the one object of a server that does not stream.
func (r *draftReader) read(reply io.Reader) error {
	var whole []byte
	lines := bufio.NewScanner(reply)
	lines.Buffer(nil, maxReply)
	for lines.Scan() {
		event, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isEvent {
			whole = append(whole, lines.Bytes()...)
		} else if !r.take(event) {
			return nil
		}
	}
	if lines.Err() == nil {
		r.take(whole)
	}
	return lines.Err()
}

func (r *draftReader) failure(c *Client) error {
	switch {
	case r.complaint != "":
		return fmt.Errorf("the endpoint failed in the middle of its reply: %q", c.discreet(r.complaint))
	case !r.isKnown:
		return errNotCompatible
	}
	return nil
}

// take adds one event to the draft, and reports whether more are wanted.
func (r *draftReader) take(event []byte) bool {
	if !gjson.ValidBytes(event) { // such as the closing [DONE]
		return true
	}
	chunk := gjson.ParseBytes(event)
	if r.complaint = cmp.Or(chunk.Get("error.message").Str, chunk.Get("error").Str); r.complaint != "" {
		return false
	}
	written := chunk.Get("choices.0.text")
	if !written.Exists() {
		written = chunk.Get("content")
	}
	if written.Type != gjson.String {
		return true
	}
	r.isKnown = true
	r.append(written.Str, chunk)
	r.draft.Ended = chunk.Get("choices.0.finish_reason").Str == "stop" ||
		chunk.Get("stop").Bool() && chunk.Get("stop_type").Str != "limit"

	usable, isCut := usableStart(r.raw)
	r.draft.Text = usable
	draft, agrees := r.draft.After(r.heldBack)
	if !agrees {
		return r.raw == ""
	}
	return r.more(draft) && !isCut && !draft.Ended
}

// append adds a piece of text with the probabilities of its tokens.
func (r *draftReader) append(written string, chunk gjson.Result) {
	tokens, logs := logProbabilities(chunk)
	r.draft.Scored = r.draft.Scored || len(logs) > 0
	if len(tokens) != len(logs) || strings.Join(tokens, "") != written {
		// A token can be a part of a character, or be spelled as in the vocabulary. The piece then counts as one.
		sum := 0.0
		for _, logarithm := range logs {
			sum += logarithm
		}
		tokens, logs = []string{written}, []float64{sum}
	}
	for i, token := range tokens {
		r.raw += token
		scored := scoredToken{end: len(restore(withLF(r.raw))), probability: math.Exp(min(logs[i], 0))}
		r.draft.tokens = append(r.draft.tokens, scored)
	}
}

// logProbabilities reads the three forms that servers give them in.
func logProbabilities(chunk gjson.Result) (tokens []string, logs []float64) {
	for _, paths := range [][2]string{
		{"choices.0.logprobs.tokens", "choices.0.logprobs.token_logprobs"},             // OpenAI, vLLM
		{"choices.0.logprobs.content.#.token", "choices.0.logprobs.content.#.logprob"}, // llama.cpp
		{"completion_probabilities.#.token", "completion_probabilities.#.logprob"},     // its /infill
	} {
		for _, token := range chunk.Get(paths[0]).Array() {
			tokens = append(tokens, token.Str)
		}
		for _, logarithm := range chunk.Get(paths[1]).Array() {
			logs = append(logs, logarithm.Num)
		}
	}
	return tokens, logs
}

// usableStart returns a reply up to the first control token or control character, and whether it has one.
func usableStart(raw string) (usable string, isCut bool) {
	raw = strings.TrimSuffix(withLF(raw), "\r") // its line feed may come with the next token
	end := len(raw)
	if at := controlToken.FindStringIndex(raw); at != nil {
		end = at[0]
	}
	isUnfit := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' ||
			r == unicode.ReplacementChar || unicode.Is(unicode.Bidi_Control, r)
	}
	if at := strings.IndexFunc(raw[:end], isUnfit); at >= 0 {
		end = at
	}
	return restore(raw[:end]), end < len(raw)
}

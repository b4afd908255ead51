// Package endpoint asks a language model behind an OpenAI-compatible API, such as llama.cpp, Ollama or vLLM,
// for edits and for ghost text. Only the user's own settings name one.
package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// KeyVariable names the API key in the environment.
const KeyVariable = "ENSUE_API_KEY"

const (
	defaultTimeout     = time.Minute
	defaultGhostTokens = 48
	defaultGhostWait   = time.Second

	maxReply     = 8 << 20
	maxComplaint = 200
)

// Options name an endpoint. With no URL there is none.
type Options struct {
	URL     string // up to and with /v1
	Model   string
	Prompt  string // one of [Prompts]
	Timeout time.Duration
	// Context is how many tokens a prompt and its reply may have together.
	Context int
	// ReplyTokens limits the reply for an edit or for labels. By default that grows with the question.
	ReplyTokens int

	Ghost       string // one of [GhostStyles]
	GhostTokens int    // limits the reply for ghost text
	// GhostWait is how long a request for ghost text waits for the endpoint.
	GhostWait time.Duration
}

// A Client is safe for concurrent use.
type Client struct {
	Options
	key string
}

// New returns nil if o names no endpoint.
func New(o Options) *Client {
	if o.URL == "" {
		return nil
	}
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	o.GhostTokens = cmp.Or(o.GhostTokens, defaultGhostTokens)
	return &Client{o, strings.TrimSpace(os.Getenv(KeyVariable))}
}

// A Reply is a model's text and what it cost.
type Reply struct {
	Text string
	Tokens
}

// Tokens are as the server counts them.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// A Message is one turn of a chat.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// The failures that another request may not meet.
var (
	ErrCutOff   = errors.New("the model's reply was cut off before its end: raise endpoint.reply_tokens")
	ErrOverflow = errors.New("the prompt is longer than the model's context: start the server with a larger one")
)

// Chat asks for the next turn. With a schema, that is to be JSON of this form. The user's own limit for a reply
// overrides maxTokens.
func (c *Client) Chat(ctx context.Context, messages []Message, maxTokens int, schema any) (Reply, error) {
	const tokensPerTurn = 8 // for the markers of the model's template
	promptTokens := 0
	for _, message := range messages {
		promptTokens += estimateTokens(message.Content) + tokensPerTurn
	}
	request := map[string]any{"messages": messages}
	if schema != nil {
		request["response_format"] = map[string]any{
			"type":        "json_schema",
			"json_schema": map[string]any{"name": "reply", "strict": true, "schema": schema},
		}
	}
	return c.ask(ctx, "chat/completions", request, promptTokens, maxTokens)
}

// Complete asks for what follows a raw prompt.
func (c *Client) Complete(ctx context.Context, prompt string, maxTokens int, stop ...string) (Reply, error) {
	return c.ask(ctx, "completions", map[string]any{"prompt": prompt, "stop": stop}, estimateTokens(prompt), maxTokens)
}

// Check asks for one word, to see that the endpoint answers.
func (c *Client) Check(ctx context.Context) error {
	terse := *c
	terse.ReplyTokens = 1
	if _, err := terse.Chat(ctx, []Message{{"user", "Say yes."}}, 1, nil); !errors.Is(err, ErrCutOff) {
		return err
	}
	return nil
}

// A redirect would take the user's code to a host that they have not named.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

var errNotCompatible = errors.New("the endpoint's reply is not that of an OpenAI-compatible API: check endpoint.url")

func (c *Client) ask(
	ctx context.Context, path string, request map[string]any, promptTokens, maxTokens int,
) (Reply, error) {
	limit, err := c.replyLimit(promptTokens, maxTokens)
	if err != nil {
		return Reply{}, err
	}
	request["max_tokens"] = limit
	var body []byte
	err = c.post(ctx, path, request, func(reply io.Reader) (err error) {
		body, err = io.ReadAll(reply)
		return err
	})
	if err != nil {
		return Reply{}, err
	}

	answer := gjson.ParseBytes(body)
	choice := answer.Get("choices.0")
	content := choice.Get("message.content")
	if _, isChat := request["messages"]; !isChat {
		content = choice.Get("text")
	}
	reply := Reply{Text: content.Str}
	reply.Input = int(answer.Get("usage.prompt_tokens").Int())
	reply.Output = int(answer.Get("usage.completion_tokens").Int())
	switch {
	case c.wasCut(promptTokens, reply.Input):
		return reply, c.overflow(promptTokens + limit)
	case choice.Get("finish_reason").Str == "length":
		return reply, ErrCutOff
	case choice.Get("finish_reason").Str == "content_filter":
		return reply, errors.New("the endpoint's filter has withheld the reply, or part of it")
	case choice.Get("message.refusal").Str != "":
		return reply, fmt.Errorf("the model has declined: %q", c.discreet(choice.Get("message.refusal").Str))
	case !gjson.ValidBytes(body) || content.Type != gjson.String:
		return reply, errNotCompatible
	}
	return reply, nil
}

// A statusError is a reply with another status than 200.
type statusError struct {
	error
	status int
	body   string
}

func (e statusError) Unwrap() error { return e.error }

// post sends a request to a path below the endpoint's URL, and has read take the reply. That returns errors of the
// connection only, which post puts in the user's terms.
func (c *Client) post(caller context.Context, path string, request map[string]any, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(caller, c.Timeout)
	defer cancel()
	request["model"] = cmp.Or(c.Model, "default")
	request["temperature"] = 0
	err := c.exchange(ctx, path, request, read)
	_, isRefusal := errors.AsType[statusError](err)
	switch {
	case caller.Err() != nil:
		return caller.Err()
	case err == nil || isRefusal:
		return err
	case ctx.Err() != nil:
		return fmt.Errorf("the endpoint gave no answer within %s: raise endpoint.timeout", c.Timeout)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the endpoint closed the connection in the middle of its reply")
	}
	return fmt.Errorf("the endpoint cannot be reached: %s", c.discreet(cmp.Or(errors.Unwrap(err), err).Error()))
}

func (c *Client) exchange(ctx context.Context, path string, request any, read func(io.Reader) error) error {
	address, err := url.JoinPath(c.URL, path)
	if err != nil {
		return err
	}
	body, _ := json.Marshal(request) // strings, numbers and maps of them
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := web.Do(r)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reply := io.LimitReader(response.Body, maxReply)
	if response.StatusCode == http.StatusOK {
		return read(reply)
	}
	complaint, err := io.ReadAll(reply)
	if err != nil {
		return err
	}
	status := response.StatusCode
	return statusError{error: c.refusal(status, complaint), status: status, body: string(complaint)}
}

var overflow = regexp.MustCompile(`(?i)context[ _](length|size|window)|maximum context|too many tokens`)

func (c *Client) refusal(status int, body []byte) error {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("the endpoint refused the key (%d): check %s", status, KeyVariable)
	case status == http.StatusTooManyRequests:
		return errors.New("the endpoint has too many requests (429): try later")
	case status == http.StatusRequestEntityTooLarge || overflow.Match(body):
		return ErrOverflow
	}
	said := cmp.Or(gjson.GetBytes(body, "error.message").Str, gjson.GetBytes(body, "error").Str, gjson.GetBytes(body, "message").Str, http.StatusText(status))
	if status >= http.StatusInternalServerError {
		return fmt.Errorf("the endpoint failed (%d): %q", status, c.discreet(said))
	}
	return fmt.Errorf("the endpoint answered %d, %q: check endpoint.url and endpoint.model", status, c.discreet(said))
}

// discreet shortens what a server says, and takes the key out of it.
func (c *Client) discreet(s string) string {
	if c.key != "" {
		s = strings.ReplaceAll(s, c.key, "[key]")
	}
	runes := []rune(text.Squeeze(s))
	return string(runes[:min(len(runes), maxComplaint)])
}

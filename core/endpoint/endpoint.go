// Package endpoint asks a language model behind an OpenAI-compatible API,
// such as llama.cpp, Ollama or vLLM. Only the user's own settings name one.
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
	defaultTimeout = time.Minute
	maxReply       = 8 << 20
	maxComplaint   = 200
)

// Options name an endpoint. With no URL there is none.
type Options struct {
	URL     string // up to and with /v1
	Model   string
	Prompt  string // one of [Prompts]
	Timeout time.Duration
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
	ErrCutOff   = errors.New("the model's reply was cut off before its end")
	ErrOverflow = errors.New("the prompt is longer than the model's context: start the server with a larger one")
)

// Chat asks for the next turn. With a schema, that is to be JSON of this form.
func (c *Client) Chat(ctx context.Context, messages []Message, maxTokens int, schema any) (Reply, error) {
	request := map[string]any{"messages": messages, "max_tokens": maxTokens}
	if schema != nil {
		request["response_format"] = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "strict": true, "schema": schema}}
	}
	return c.ask(ctx, "chat/completions", request, "message.content")
}

// Complete asks for what follows a raw prompt.
func (c *Client) Complete(ctx context.Context, prompt string, maxTokens int, stop ...string) (Reply, error) {
	return c.ask(ctx, "completions", map[string]any{"prompt": prompt, "max_tokens": maxTokens, "stop": stop}, "text")
}

// Check asks for one word, to see that the endpoint answers.
func (c *Client) Check(ctx context.Context) error {
	if _, err := c.Chat(ctx, []Message{{"user", "Say yes."}}, 1, nil); !errors.Is(err, ErrCutOff) {
		return err
	}
	return nil
}

// A redirect would take the user's code to a host that they have not named.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (c *Client) ask(caller context.Context, path string, request map[string]any, field string) (Reply, error) {
	ctx, cancel := context.WithTimeout(caller, c.Timeout)
	defer cancel()
	request["model"], request["temperature"] = cmp.Or(c.Model, "default"), 0
	status, body, err := c.post(ctx, path, request)
	switch {
	case caller.Err() != nil:
		return Reply{}, caller.Err()
	case ctx.Err() != nil:
		return Reply{}, fmt.Errorf("the endpoint gave no answer within %s: raise endpoint.timeout", c.Timeout)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return Reply{}, errors.New("the endpoint closed the connection in the middle of its reply")
	case err != nil:
		return Reply{}, fmt.Errorf("the endpoint cannot be reached: %s", c.discreet(cmp.Or(errors.Unwrap(err), err).Error()))
	case status != http.StatusOK:
		return Reply{}, c.refusal(status, body)
	}
	answer := gjson.ParseBytes(body)
	content := answer.Get("choices.0." + field)
	reply := Reply{content.Str, Tokens{int(answer.Get("usage.prompt_tokens").Int()), int(answer.Get("usage.completion_tokens").Int())}}
	switch {
	case answer.Get("choices.0.finish_reason").Str == "length":
		return reply, ErrCutOff
	case answer.Get("choices.0.finish_reason").Str == "content_filter":
		return reply, errors.New("the endpoint's filter has withheld the reply, or part of it")
	case answer.Get("choices.0.message.refusal").Str != "":
		return reply, fmt.Errorf("the model has declined: %q", c.discreet(answer.Get("choices.0.message.refusal").Str))
	case !gjson.ValidBytes(body) || content.Type != gjson.String:
		return reply, errors.New("the endpoint's reply is not that of an OpenAI-compatible API: check endpoint.url")
	}
	return reply, nil
}

func (c *Client) post(ctx context.Context, path string, request any) (status int, body []byte, err error) {
	address, err := url.JoinPath(c.URL, path)
	if err != nil {
		return 0, nil, err
	}
	body, _ = json.Marshal(request) // strings, numbers and maps of them
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	if r.Header.Set("Content-Type", "application/json"); c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := web.Do(r)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, body, err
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

// Package jsonrpc frames the messages of LSP. It keeps each one's bytes as they
// came, so that what is passed on is never decoded and encoded again.
package jsonrpc

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// The error codes that ensue answers with.
const (
	InvalidRequest  = -32600
	MethodNotFound  = -32601
	InvalidParams   = -32602
	InternalError   = -32603
	NotInitialized  = -32002
	Cancelled       = -32800
	ContentModified = -32801
	RequestFailed   = -32803
)

const (
	// More than this before a blank line is output that is no frame.
	maxHeader = 4 << 10
	// The check of JSON takes time and, for deep nesting, stack. A larger body is taken on trust.
	maxChecked = 64 << 10
)

// A Message is one frame, or output that is no frame, which then is all Header.
type Message struct {
	Header, Body string
	ID           string // as JSON; "" if it has none
	Method       string
}

// IsRequest reports whether m awaits a reply.
func (m Message) IsRequest() bool { return m.ID != "" && m.Method != "" }

// IsReply reports whether m answers a request.
func (m Message) IsReply() bool { return m.ID != "" && m.Method == "" }

// Get returns the value at a dotted path of the body.
func (m Message) Get(path string) gjson.Result { return gjson.Get(m.Body, path) }

// With returns m with the value at a path replaced by some JSON. All other bytes of the body stay.
func (m Message) With(path, value string) Message {
	if body, err := sjson.SetRaw(m.Body, path, value); err == nil {
		m.Header, m.Body = header(body), body
	}
	return m
}

// Without returns m less the member at a path, if it has one.
func (m Message) Without(path string) Message {
	if body, err := sjson.Delete(m.Body, path); err == nil && body != m.Body {
		m.Header, m.Body = header(body), body
	}
	return m
}

// Key returns the same text for all spellings of one id, since a peer may escape a string in its own way.
func Key(id string) string {
	if value := gjson.Parse(id); value.Type == gjson.String {
		return `"` + value.Str
	}
	return id
}

func header(body string) string { return "Content-Length: " + strconv.Itoa(len(body)) + "\r\n\r\n" }

// Frame returns a body with its header.
func Frame(body string) string { return header(body) + body }

// Encode returns a value of our own making as JSON.
func Encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("encode a %T: %v", value, err))
	}
	return string(encoded)
}

func compose(id, method, field string, value any) Message {
	body := `{"jsonrpc":"2.0"`
	if id != "" {
		body += `,"id":` + id
	}
	if method != "" {
		body += `,"method":` + Encode(method)
	}
	if value != nil || method == "" {
		body += `,"` + field + `":` + Encode(value)
	}
	body += "}"
	return Message{Header: header(body), Body: body, ID: id, Method: method}
}

// Request returns a request. Its id is JSON.
func Request(id, method string, params any) Message { return compose(id, method, "params", params) }

// Notification returns a notification.
func Notification(method string, params any) Message { return compose("", method, "params", params) }

// Reply returns the answer to a request.
func Reply(id string, result any) Message { return compose(id, "", "result", result) }

// Failure returns the error that answers a request.
func Failure(id string, code int, message string) Message {
	return compose(id, "", "error", map[string]any{"code": code, "message": message})
}

// field returns the name and the value of a header's line, or no name for any other line.
func field(line string) (name, value string) {
	name, value, found := strings.Cut(line, ":")
	if !found || strings.ContainsFunc(name, func(r rune) bool { return r != '-' && (r|0x20 < 'a' || r|0x20 > 'z') }) {
		return "", ""
	}
	return name, strings.TrimSpace(value)
}

// Read returns the next message. With an error, the message holds what had been read of it.
func Read(r *bufio.Reader) (Message, error) {
	var m Message
	length := int64(-1)
	for {
		line, err := r.ReadString('\n')
		if m.Header += line; err != nil {
			return m, err
		}
		name, value := field(line)
		if name == "" && length >= 0 && strings.TrimSpace(line) == "" {
			break
		}
		if name == "" || len(m.Header) > maxHeader {
			return m, nil
		}
		if n, err := strconv.ParseInt(value, 10, 64); err == nil && strings.EqualFold(name, "Content-Length") {
			length = n
		}
	}
	var body strings.Builder
	body.Grow(int(min(length, maxBacklog)))
	for int64(body.Len()) < length {
		if _, err := r.Peek(1); err != nil {
			m.Body = body.String()
			return m, err
		}
		part, _ := r.Peek(int(min(length-int64(body.Len()), int64(r.Buffered()))))
		body.Write(part)
		_, _ = r.Discard(len(part))
	}
	m.Body = body.String()
	m.identify()
	return m, nil
}

// identify finds the id and the method. The bulk of a large message is not read if they stand before it.
func (m *Message) identify() {
	if len(m.Body) <= maxChecked && !gjson.Valid(m.Body) {
		return
	}
	head := m.Body[:min(len(m.Body), maxHeader)]
	if id := gjson.Get(head, "id"); id.Exists() && id.Index < gjson.Get(head, "result").Index {
		m.ID = id.Raw
		return
	}
	m.ID, m.Method = m.Get("id").Raw, m.Get("method").Str
}

// Each calls handle with each message of r and with any remainder, until r ends.
func Each(r io.Reader, handle func(Message)) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	for {
		m, err := Read(buffered)
		if m.Header != "" {
			handle(m)
		}
		if err != nil {
			return
		}
		if buffered.Buffered() == 0 {
			runtime.Gosched() // an outbox then writes on this thread, and need not wait for another to wake
		}
	}
}

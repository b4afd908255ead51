// Package jsonrpc frames the messages of LSP. It keeps each one's bytes as they
// came, so that what is passed on is never decoded and encoded again.
package jsonrpc

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// The error codes that ensue answers with.
const (
	MethodNotFound  = -32601
	InvalidParams   = -32602
	InternalError   = -32603
	Cancelled       = -32800
	ContentModified = -32801
	RequestFailed   = -32803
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

// Key returns the same text for all spellings of one id, since a peer may escape a string in its own way.
func Key(id string) string {
	if value := gjson.Parse(id); value.Type == gjson.String {
		return `"` + value.Str
	}
	return id
}

func header(body string) string { return "Content-Length: " + strconv.Itoa(len(body)) + "\r\n\r\n" }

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

var headerLine = regexp.MustCompile(`^([A-Za-z-]+):[ \t]*(.*?)\s*$`)

// Read returns the next message. With an error, the message holds what had been read of it.
func Read(r *bufio.Reader) (Message, error) {
	var m Message
	length := int64(-1)
	for {
		line, err := r.ReadString('\n')
		if m.Header += line; err != nil {
			return m, err
		}
		field := headerLine.FindStringSubmatch(line)
		if field == nil {
			if length < 0 || strings.TrimSpace(line) != "" {
				return m, nil
			}
			break
		}
		if n, err := strconv.ParseInt(field[2], 10, 64); err == nil && strings.EqualFold(field[1], "Content-Length") {
			length = n
		}
	}
	var body strings.Builder
	body.Grow(int(min(length, 1<<20)))
	_, err := io.CopyN(&body, r, length)
	if m.Body = body.String(); err == nil && gjson.Valid(m.Body) {
		m.ID, m.Method = m.Get("id").Raw, m.Get("method").Str
	}
	return m, err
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
	}
}

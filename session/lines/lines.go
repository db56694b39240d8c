// Package lines reads and writes JSON-RPC 2.0 with one message on each line, and survives any line.
package lines

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

// Longest is the most bytes that a client's message may have.
const Longest = 16 << 20

// The codes that JSON-RPC defines.
const (
	ParseError     = -32700
	InvalidRequest = -32600
	MethodNotFound = -32601
	InvalidParams  = -32602
)

// Message is a request, a notification or a response.
type Message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// Error is a response's error.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Conn is the server's end. One goroutine reads, and any may write.
type Conn struct {
	in  *bufio.Reader
	mu  sync.Mutex
	out io.Writer
}

// New makes a Conn. Each write to out is one whole line.
func New(in io.Reader, out io.Writer) *Conn { return &Conn{in: bufio.NewReader(in), out: out} }

// Read returns the next message, and its line. It answers the lines that are none with an error, and goes on.
func (c *Conn) Read() (m Message, line []byte, err error) {
	for {
		line, whole, err := c.line()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) == 0 {
			if err != nil {
				return m, nil, err
			}
			continue
		}
		m, mistake := parse(line, whole)
		if mistake == nil {
			return m, line, nil
		}
		c.Refuse(m.ID, mistake)
	}
}

// line keeps only the start of one that is too long.
func (c *Conn) line() (line []byte, whole bool, err error) {
	whole = true
	for {
		part, err := c.in.ReadSlice('\n')
		if whole = whole && len(line)+len(part) <= Longest; whole {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, whole, err
		}
	}
}

func parse(line []byte, whole bool) (m Message, _ *Error) {
	switch {
	case !whole:
		return Message{ID: leadingID(line)}, &Error{Code: InvalidRequest, Message: fmt.Sprintf("a message may have at most %d MiB", Longest>>20)}
	case !utf8.Valid(line):
		return Message{ID: leadingID(line)}, &Error{Code: ParseError, Message: "a message must be in UTF-8"}
	}
	err := json.Unmarshal(line, &m)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Message{ID: leadingID(line)}, &Error{Code: ParseError, Message: "this line is not JSON: " + syntax.Error()}
	}
	if m.ID != nil && !isID(m.ID) {
		m.ID, err = nil, errors.ErrUnsupported
	}
	if err != nil || m.Method == "" && (m.ID == nil || m.Result == nil && m.Error == nil) {
		return m, &Error{Code: InvalidRequest, Message: `a request is one object, with a "method", its "params", and a number or a string as its "id"`}
	}
	return m, nil
}

func isID(raw json.RawMessage) bool {
	const longest = 200
	return len(raw) <= longest && bytes.IndexByte([]byte(`"-0123456789`), raw[0]) >= 0
}

// leadingID finds the id of a broken message, if it comes before the break, so that its sender does not wait for ever.
func leadingID(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" && isID(value) && utf8.Valid(value) {
			return value
		}
	}
}

// Refuse answers with an error. id is nil if it is not known.
func (c *Conn) Refuse(id json.RawMessage, e *Error) {
	if id == nil {
		id = json.RawMessage("null")
	}
	c.Send(Message{ID: id, Error: e})
}

// Send writes a message. A client that has gone is found out by reading.
func (c *Conn) Send(m Message) {
	m.Version = "2.0"
	_ = c.WriteLine(Marshal(m))
}

// WriteLine writes a message that is already encoded.
func (c *Conn) WriteLine(line []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}

// Marshal encodes a value of the server's own, which cannot fail.
func Marshal(value any) json.RawMessage {
	raw, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return raw
}

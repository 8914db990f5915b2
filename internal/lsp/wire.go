package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
)

// A Message is a JSON-RPC request, notification or response.
type Message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// An Error is the response to a request that failed.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// The codes of errors.
const (
	parseError       = -32700
	invalidRequest   = -32600
	methodNotFound   = -32601
	invalidParams    = -32602
	internalError    = -32603
	notInitialized   = -32002
	requestCancelled = -32800
	requestFailed    = -32803
)

const maxMessageSize = 256 << 20

// ReadMessage reads the next message. If the error is an *Error, only that message was bad, and the
// stream can be read on.
func ReadMessage(from *bufio.Reader) (*Message, error) {
	header, err := textproto.NewReader(from).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil || size < 0 || size > maxMessageSize {
		return nil, fmt.Errorf("a message needs a Content-Length of at most %d MiB, not %q", maxMessageSize>>20, header.Get("Content-Length"))
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(from, content); err != nil {
		return nil, err
	}
	message := new(Message)
	if err := json.Unmarshal(content, message); err != nil {
		return nil, &Error{parseError, err.Error()}
	}
	return message, nil
}

// WriteMessage writes a message with one call of Write.
func WriteMessage(to io.Writer, message Message) error {
	message.Version = "2.0"
	content, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(to, "Content-Length: %d\r\n\r\n%s", len(content), content)
	}
	return err
}

// encode is for the protocol's own types, which always have a JSON form.
func encode(value any) json.RawMessage {
	content, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return content
}

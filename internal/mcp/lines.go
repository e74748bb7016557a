package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const maxMessage = 16 << 20

// messageReader passes on the lines that are messages, and answers the others
// with JSON-RPC's error. The SDK would end the session at the first of them,
// and drop the calls in progress.
type messageReader struct {
	lines   *bufio.Scanner
	out     io.Writer
	pending []byte
}

func newMessageReader(in io.Reader, out io.Writer) *messageReader {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage)
	return &messageReader{lines: lines, out: out}
}

func (r *messageReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		if !r.lines.Scan() {
			return 0, r.end()
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(r.lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if fault := faultOf(line); fault == nil {
			r.pending = fmt.Appendf(nil, "%s\n", line)
		} else if _, err := fmt.Fprintf(r.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", fault.Code, fault.Message); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *messageReader) end() error {
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("a message is over %d MiB", maxMessage>>20)
	case err != nil:
		return err
	}
	return io.EOF
}

// faultOf returns nil for a message, or for a batch of them.
func faultOf(line []byte) *jsonrpc.Error {
	if !json.Valid(line) {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "not JSON: send each message on one line"}
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "not a JSON-RPC 2.0 message"}
		}
	}
	return nil
}

// sharedWriter keeps the SDK's lines and a messageReader's apart.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(p)
}

func (*sharedWriter) Close() error { return nil }

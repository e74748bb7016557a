package mcp

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainingTransport answers the calls already received before it lets the
// input end. The SDK would cancel them, so a client that writes its requests
// and closes the pipe could not tell whether a change was made.
type drainingTransport struct {
	in  io.Reader
	out io.Writer
}

func (t drainingTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	out := &sharedWriter{out: t.out}
	conn, err := (&sdk.IOTransport{Reader: io.NopCloser(newMessageReader(t.in, out)), Writer: out}).Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &drainingConnection{Connection: conn}, nil
}

type drainingConnection struct {
	sdk.Connection
	unanswered sync.Map // by jsonrpc.ID
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if err != nil {
		c.drain(ctx)
	}
	// A subscription is a call that is never meant to be answered.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && !strings.HasPrefix(request.Method, "subscriptions/") {
		c.unanswered.Store(request.ID, true)
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.unanswered.Delete(response.ID)
	}
	return c.Connection.Write(ctx, message)
}

func (c *drainingConnection) drain(ctx context.Context) {
	const pause = 5 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	for id := range c.unanswered.Range {
		for _, waiting := c.unanswered.Load(id); waiting && ctx.Err() == nil; _, waiting = c.unanswered.Load(id) {
			time.Sleep(pause)
		}
	}
}

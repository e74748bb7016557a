package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/pkg/browser"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/web"
)

func serveCommands() []*command {
	return []*command{{
		name: "serve", bareStore: true, run: runServe,
		summary: "open the board in a browser, and serve SPARQL",
		details: "It listens on loopback. Every request needs the token that it prints, which is\nrandom unless BASE_TOKEN gives one.",
		example: "base serve\nbase --store data serve --port 7878 --no-open --json",
		flags: flags(
			intFlag("port", defaultPort, "listen on port `N`; 0 picks one, as does a default that is taken"),
			boolFlag("no-open", "do not open a browser"),
			stringFlag("timeout", "give up on a request after `DURATION` (default: 1m)"),
			memoryLimitFlag()),
	}}
}

const defaultPort = 7421

func runServe(c *call) (err error) {
	o := web.Options{Port: c.Int("port"), Token: strings.TrimSpace(os.Getenv("BASE_TOKEN"))}
	if o.Port < 0 || o.Port > math.MaxUint16 {
		return usagef("--port needs a number from 0 to %d", math.MaxUint16)
	}
	if o.Timeout, err = parseTimeout(c.String("timeout")); err != nil {
		return err
	}
	if o.MemoryLimit, err = parseMemoryLimit(c.String("memory-limit")); err != nil {
		return err
	}
	// A person is at the board, even if an agent's shell started it.
	o.Timeout, o.Caller = cmp.Or(o.Timeout, time.Minute), c.app.Caller
	o.Caller.SessionIDs, o.Caller.InHost, o.Caller.Agent = nil, false, ""
	server, err := web.Listen(c.ctx, o)
	if err != nil && !c.IsSet("port") {
		o.Port = 0
		server, err = web.Listen(c.ctx, o)
	}
	if err != nil {
		return plain.WithHint(err, "choose another --port, or 0 for any")
	}
	if at := server.Address(); c.json {
		err = json.NewEncoder(c.out).Encode(at)
	} else {
		c.say("Board:    %s", at.URL)
		c.say("Endpoint: %s", at.Endpoint)
		c.say("Token:    %s", at.Token)
	}
	if err = cmp.Or(err, c.out.Flush()); err != nil {
		return err
	}
	if isTerminal(c.stdout) && !c.Bool("no-open") {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go browser.OpenURL(server.OneTimeURL()) //nolint:errcheck // the address is printed
	}
	return server.Serve(c.ctx)
}

package host

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/term"
)

const (
	// StartWait is how long a hook that runs at session start waits for its
	// payload, which a busy host may send late. Only a silent pipe costs all of it.
	StartWait = 2 * time.Second

	maxPayload    = 64 << 20
	byteOrderMark = "\xef\xbb\xbf"
)

// Payload is what a host tells a hook. A field that it did not send is zero.
type Payload struct {
	SessionID string
	Dir       string   // the session's working folder
	Roots     []string // Cursor's folders, of which Dir is the first
	Source    string   // startup, resume, clear, compact or fork
	Cursor    bool     // Cursor is calling, and wants its own reply
	Gemini    bool     // Gemini CLI is calling

	Event  string   // as the host names it
	Reason string   // why a session ended
	Edited []string // the files that a tool has just changed

	likeCodex bool

	// These come with a subagent's events.
	AgentID, AgentType   string
	LastAssistantMessage string
	StopHookActive       bool
}

// ReadPayload reads one JSON object from r. It does not wait for the end of
// the input, and gives the zero Payload for a terminal, for anything that is
// not an object, and for one that is incomplete after wait.
func ReadPayload(r io.Reader, wait time.Duration) Payload {
	if f, ok := r.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return Payload{}
	}
	read := make(chan Payload, 1)
	go func() { read <- decodePayload(r) }()
	select {
	case p := <-read:
		return p
	case <-time.After(wait):
		return Payload{}
	}
}

func decodePayload(r io.Reader) Payload {
	in := bufio.NewReader(io.LimitReader(r, maxPayload))
	if first, _, err := in.ReadRune(); err != nil || string(first) != byteOrderMark && in.UnreadRune() != nil {
		return Payload{}
	}
	var raw json.RawMessage
	if json.NewDecoder(in).Decode(&raw) != nil {
		return Payload{}
	}
	// Field by field, so that one value of a surprising type spoils no other.
	object := gjson.ParseBytes(raw)
	text := func(keys ...string) string {
		for _, key := range keys {
			if s := object.Get(key).Str; s != "" {
				return s
			}
		}
		return ""
	}
	var roots []string
	for _, root := range object.Get("workspace_roots").Array() {
		roots = append(roots, NativePath(root.Str))
	}
	return Payload{
		Roots:                roots,
		SessionID:            text("session_id", "sessionId", "conversation_id"),
		Dir:                  NativePath(text("cwd", "workspace_roots.0")),
		Event:                text("hook_event_name"),
		Reason:               text("reason"),
		Edited:               editedFiles(object),
		likeCodex:            object.Get("turn_id").Exists() || object.Get("model").Exists() && object.Get("permission_mode").Exists() || strings.Contains(text("transcript_path"), "rollout-"),
		Source:               text("source"),
		Gemini:               object.Get("timestamp").Exists(),
		Cursor:               object.Get("cursor_version").Exists(),
		AgentID:              text("agent_id"),
		AgentType:            text("agent_type"),
		LastAssistantMessage: text("last_assistant_message"),
		StopHookActive:       object.Get("stop_hook_active").Bool(),
	}
}

// NativePath drops the slash that Cursor, and a file URI, put before a Windows drive letter.
func NativePath(path string) string {
	if runtime.GOOS == "windows" && len(path) > 2 && path[2] == ':' {
		return strings.TrimPrefix(path, "/")
	}
	return path
}

// DropsReply reports whether the host throws away what a hook answers to this payload.
func (p Payload) DropsReply() bool { return p.Gemini && p.Source == "clear" }

// Reply writes text in the envelope that puts it before the model at session
// start. For no text it writes nothing. The envelope has no other key, since
// Codex drops a reply that has one.
func (p Payload) Reply(w io.Writer, text string) error {
	if text == "" {
		return nil
	}
	if !p.Cursor {
		return writeContext(w, "SessionStart", text)
	}
	_, err := io.WriteString(w, `{"additional_context":`+quoteASCII(text)+"}\n")
	return err
}

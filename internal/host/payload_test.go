package host

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestReadPayload(t *testing.T) {
	for input, want := range map[string]Payload{
		``:                                {},
		`rubbish`:                         {},
		`[{"cwd":"/a"}]`:                  {},
		`{"cwd":"/a"`:                     {},
		`{"cwd":7,"source":"clear"} more`: {Source: "clear"},
		byteOrderMark + `{"cwd":"/a","session_id":"s"}`:        {Dir: "/a", SessionID: "s"},
		`{"cursor_version":"3","workspace_roots":["/a","/b"]}`: {Dir: "/a", Roots: []string{"/a", "/b"}, Cursor: true},
		`{"agent_type":"qa","last_assistant_message":"a\nb","stop_hook_active":true}`: {
			AgentType: "qa", LastAssistantMessage: "a\nb", StopHookActive: true,
		},
	} {
		if got := ReadPayload(strings.NewReader(input), time.Minute); !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %+v, want %+v", input, got, want)
		}
	}
}

func TestReadPayloadFromAPipeThatStaysOpen(t *testing.T) {
	silent, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	if got := ReadPayload(io.MultiReader(strings.NewReader(`{"cwd":"/a"}`), silent), time.Hour); got.Dir != "/a" {
		t.Errorf("with an object: %+v", got)
	}
	if got := ReadPayload(silent, time.Millisecond); !reflect.DeepEqual(got, Payload{}) {
		t.Errorf("with nothing: %+v", got)
	}
}

func TestReply(t *testing.T) {
	reply := func(p Payload, text string) string {
		var out strings.Builder
		if err := p.Reply(&out, text); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if got := reply(Payload{}, ""); got != "" {
		t.Errorf("no text gives %q", got)
	}
	const want = `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"a\n\u00e9"}}` + "\n"
	if got := reply(Payload{}, "a\né"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %s", got)
	}
	const text = "\"\\\t\x00 引き継ぎ 🙂"
	var decoded map[string]string
	if err := json.Unmarshal([]byte(reply(Payload{Cursor: true}, text)), &decoded); err != nil {
		t.Fatal(err)
	}
	if len(decoded) != 1 || decoded["additional_context"] != text {
		t.Errorf("Cursor gets %q", decoded)
	}
}

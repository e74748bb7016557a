package sessionstart

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // a -rapid.seed on the command line wins
		panic(err)
	}
	os.Exit(m.Run())
}

// smallestPage is a limit that holds the counts and each kind's heading.
const smallestPage = 250

func drawPage(t *rapid.T) *page {
	p := &page{handoffs: section{kind: handoffKind}, reminders: section{kind: reminderKind}, forks: section{kind: forkKind}}
	words := rapid.SliceOfN(rapid.StringN(0, 40, -1), 1, 8).Draw(t, "words")
	for _, s := range p.sections() {
		for i := range rapid.IntRange(0, 300).Draw(t, s.title) {
			word := plain.Excerpt(words[i%len(words)], nameChars)
			name := fmt.Sprintf("«%s%d»%s", s.title, i, word)
			s.items = append(s.items, item{name, func() string { return name + " ‹" + s.title + "› " + word }})
		}
	}
	return p
}

func counted(text, list string) int {
	match := regexp.MustCompile("(?m)^([0-9]+) more: `" + list + "`$").FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1])
	return n
}

func TestEveryLoopIsNamedOrCountedWithinAnyLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, limit := drawPage(t), rapid.OneOf(rapid.IntRange(1, 600), rapid.IntRange(600, 60_000)).Draw(t, "limit")
		asked := &block{signal: &signal{title: "Asked", standing: essential}, lines: []string{"- Who?\n"}, total: 1}
		p.blocks, p.hasOwn = []*block{asked}[:rapid.IntRange(0, 1).Draw(t, "signals")], len(p.handoffs.items) > 0
		p.nameAll(true)
		namesFit := p.size() <= limit
		p.fit(limit, 2000)
		text := p.text(limit)
		if !utf8.ValidString(text) || len(text) > limit {
			t.Fatalf("%d bytes:\n%q", len(text), text)
		}
		if first, _, _ := strings.Cut(text, "\n"); !strings.HasPrefix(p.firstLine(), first) {
			t.Fatalf("the first line is %q", first)
		}
		if limit < smallestPage {
			return
		}
		if text != "" && len(text)+1 != p.size() {
			t.Fatalf("size says %d for %d bytes", p.size(), len(text)+1)
		}
		for _, s := range p.sections() {
			named := len(s.items) - counted(text, s.list)
			for i, it := range s.items {
				if strings.Contains(text, it.name) != (i < named) {
					t.Fatalf("%d %s should be named, and %q is not in step:\n%s", named, s.title, it.name, text)
				}
			}
			if namesFit && named < len(s.items) {
				t.Fatalf("%s were counted although all names fit", s.title)
			}
		}
		if strings.Contains(text, "‹Forks") && strings.Count(text, "‹Handoffs") < len(p.handoffs.items) {
			t.Fatal("handoffs gave way before forks")
		}
		if strings.Contains(text, "‹Forks") && len(p.blocks) > 0 && !strings.Contains(text, "- Who?") {
			t.Fatal("a question gave way before forks")
		}
	})
}

func TestKindsShareTheBytesEqually(t *testing.T) {
	p := &page{handoffs: section{kind: handoffKind}, reminders: section{kind: reminderKind}, forks: section{kind: forkKind}}
	for s, n := range map[*section]int{&p.handoffs: 500, &p.reminders: 3, &p.forks: 5000} {
		for i := range n {
			s.items = append(s.items, item{fmt.Sprintf("name-%05d", i), func() string { return "a line of its own, which is longer than a name" }})
		}
	}
	p.fit(2000, 2000)
	if h, f := p.handoffs.named, p.forks.named; p.reminders.named != 3 || h < 70 || h-f > 1 || f-h > 1 {
		t.Errorf("named %d handoffs, %d reminders and %d forks", h, p.reminders.named, f)
	}
}

func TestSignalsStayWithinTheBudgetInWholeLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var blocks []*block
		for i := range rapid.IntRange(1, 5).Draw(t, "signals") {
			b := &block{signal: &signal{title: "S", list: fmt.Sprint("list ", i)}}
			for _, line := range rapid.SliceOfN(rapid.StringN(0, 60, -1), 1, 20).Draw(t, "lines") {
				b.lines = append(b.lines, bullet+plain.Excerpt(line, cutLineChars)+"\n")
			}
			b.total = len(b.lines) + rapid.IntRange(0, 1).Draw(t, "unread")
			blocks = append(blocks, b)
		}
		room := space{rapid.IntRange(0, 2000).Draw(t, "chars"), rapid.IntRange(0, 4000).Draw(t, "bytes")}
		text := share(blocks, room)
		if !room.holds(spaceOf(text)) {
			t.Fatalf("%v does not hold %q", room, text)
		}
		for _, b := range blocks {
			if b.shown > 0 && (!strings.Contains(text, strings.Join(b.lines[:b.shown], "")) || counted(text, b.list) != b.total-b.shown) {
				t.Fatalf("%s should show %d of %d lines:\n%s", b.list, b.shown, b.total, text)
			}
		}
	})
}

func TestALongSignalLeavesRoomForTheNext(t *testing.T) {
	long := &block{signal: &signal{title: "Long"}, lines: strings.SplitAfter(strings.Repeat("- a line\n", 99)+"- end", "\n"), total: 100}
	short := &block{signal: &signal{title: "Short"}, lines: []string{"- all of it\n"}, total: 1}
	share([]*block{long, short}, space{200, 200})
	if long.shown < 15 || short.shown != 1 {
		t.Errorf("shown: %d and %d", long.shown, short.shown)
	}
}

func TestACacheFileReadsWholeOrNotAtAll(t *testing.T) {
	folder, want := cacheFolder{Cache: files.CacheIn(t.TempDir())}, []delivery{{"x", "", "引\n"}, {}}
	if err := save(folder, "file", want); err != nil || !reflect.DeepEqual(load[[]delivery](folder, "file"), want) {
		t.Fatal("it did not come back", err)
	}
	if load[[]delivery](cacheFolder{folder.Cache, 1}, "file") != nil {
		t.Error("another binary's file was read")
	}
	data := folder.Read("file", maxCacheFile)
	for i := range data {
		flipped := []byte(string(data))
		flipped[i] ^= 0x80
		for _, damaged := range [][]byte{data[:i], flipped} {
			if err := folder.Write("file", damaged); err != nil || load[[]delivery](folder, "file") != nil {
				t.Errorf("damage at byte %d went unnoticed: %v", i, err)
			}
		}
	}
}

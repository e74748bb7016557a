package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
)

// shop is a tier whose store is written past the tier, as --store does.
type shop struct {
	testing.TB
	tier *tiers.Tier
}

func newShop(tb testing.TB) shop {
	set, err := tiers.Find(tb.TempDir(), tiers.Home{Base: tb.TempDir()})
	s := shop{TB: tb}
	s.check(err)
	s.tier = set.Global
	tb.Cleanup(func() { s.check(set.Close()) })
	return s
}

func (s shop) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// put replaces forks, by slug. An empty text removes one.
func (s shop) put(texts map[string]string) {
	store, err := graph.Open(s.tier.StoreDir(), nil)
	s.check(err)
	s.check(store.Update(s.Context(), func(tx *graph.Tx) error {
		var old, quads []rdf.Quad
		for slug, text := range texts {
			iri := ops.IRI("handoff/" + slug)
			for quad, err := range tx.Match(graph.Pattern{Subject: iri}) {
				s.check(err)
				old = append(old, quad)
			}
			if text != "" {
				quads = append(quads, rdf.Quad{Subject: iri, Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI("Handoff")},
					rdf.Quad{Subject: iri, Predicate: ops.IRI("documentText"), Object: rdf.String(text)})
			}
		}
		s.check(tx.Remove(old...))
		return tx.Add(quads...)
	}))
	s.check(store.Close())
}

func (s shop) hits(text string, limit int) []Hit {
	s.Helper()
	hits, err := Run(s.Context(), []*tiers.Tier{s.tier}, Query{Text: text, Limit: limit, Now: time.Now()})
	s.check(err)
	return hits
}

func (s shop) wants(text, want string) {
	s.Helper()
	var slugs []string
	for _, hit := range s.hits(text, 10) {
		slugs = append(slugs, hit.Slug)
	}
	if got := strings.Join(slugs, " "); got != want {
		s.Errorf("%s found %q, want %q", text, got, want)
	}
}

func TestWhatIsFound(t *testing.T) {
	s := newShop(t)
	s.put(map[string]string{
		"1": "Two Walruses met at the café in Straße 9.", "2": "See parseRefundID in the HTTPServer.", "3": "Edit src/pay/refund.go first.",
		"4": "我们决定退款流程不变。", "5": "The retry\nbudget is spent.", "6": "Budget for one more retry.", "7": "To be or not to be, on GitHub.",
		"8": "款项已退。cafe\u0301s",
	})
	for text, want := range map[string]string{
		"walrus": "1", "CAFE": "8 1", "strasse": "1", "ｗａｌｒｕｓ": "1", "parse refund": "2 3", "parserefundid": "2", "http server": "2", "refund.go": "3 2",
		"退款": "4", "退款流程是什么？": "4", "项": "8", "retry budget": "5 6", `"retry budget"`: "5", `“retry budget” one`: "5", `"budget retry"`: "", `"retry budget`: "5 6",
		`"parse refund"`: "2", `"not to be"`: "7", "github": "7", "Where did the walrus's friends meet?": "1", `Who is "the great walrus" in Strasse?`: "1",
		"": "", `"`: "", `* AND ( NEAR/ \ -`: "", "\xff\x00": "", "zebra": "",
	} {
		s.wants(text, want)
	}
}

func TestSnippetIsTheBestPassageWithoutSecrets(t *testing.T) {
	s, token, filler := newShop(t), "ghp_"+strings.Repeat("a1B2", 6), strings.Repeat("Nothing much happened here.\n", 30)
	s.put(map[string]string{"1": "A refund.\n" + filler + "Refunds need\x1b " + token + " and approval.\n" + filler})
	hit := s.hits("refund approval", 1)[0]
	var marked []string
	for _, m := range hit.Marks {
		marked = append(marked, hit.Snippet[m.Start:m.End])
	}
	if !strings.HasPrefix(hit.Snippet, "Refunds need [redacted] and approval.") || fmt.Sprint(marked) != "[Refunds approval]" {
		t.Errorf("%q, marking %q", hit.Snippet, marked)
	}
	s.wants(strings.TrimPrefix(token, "ghp_"), "")
}

// After any writes and any damage, the cache gives what a fresh index does.
func TestTheIndexIsNeverStale(t *testing.T) {
	s, random := newShop(t), rand.New(rand.NewPCG(1, 2))
	cache, words := filepath.Join(s.tier.Dir(), "cache", "search"), strings.Fields("walrus otter seal orca narwhal")
	for round := range 60 {
		texts := map[string]string{}
		for range 1 + random.IntN(3) {
			text := ""
			for range random.IntN(4) {
				text += words[random.IntN(len(words))] + " "
			}
			texts[fmt.Sprint(random.IntN(40))] = text
		}
		s.put(texts)
		if paths, _ := filepath.Glob(filepath.Join(cache, "*")); round%5 == 4 {
			path := paths[random.IntN(len(paths))]
			data, err := os.ReadFile(path)
			s.check(err)
			data[random.IntN(len(data))]++
			s.check(os.WriteFile(path, data[:len(data)-random.IntN(2)], 0o600))
		}
		got := s.hits("walrus otter seal", 50)
		s.check(os.Rename(cache, cache+".kept"))
		if want := s.hits("walrus otter seal", 50); !reflect.DeepEqual(got, want) {
			t.Fatalf("round %d:\n got %v\nwant %v", round, got, want)
		}
		s.check(os.RemoveAll(cache))
		s.check(os.Rename(cache+".kept", cache))
	}
	if paths, _ := filepath.Glob(filepath.Join(cache, segmentPrefix+"*")); len(paths) > 6 {
		t.Errorf("%d segments for 40 items", len(paths))
	}
}

func TestACopyThatWentItsOwnWayIsNotTakenForTheStore(t *testing.T) {
	s := newShop(t)
	s.put(map[string]string{"1": "seal"})
	store := s.tier.StoreDir()
	s.check(os.CopyFS(store+".copy", os.DirFS(store)))
	s.put(map[string]string{"2": "walrus"})
	s.wants("walrus", "2")
	s.check(os.RemoveAll(store))
	s.check(os.Rename(store+".copy", store))
	s.put(map[string]string{"2": "otter"})
	s.wants("walrus", "")
	s.wants("otter", "2")
}

func FuzzAnyTextIsAQuestionAndADocument(f *testing.F) {
	f.Add(`"a b" parseID 退款 é`, "x “a b” \xff 退款ー\u0301 HTTPServer")
	f.Fuzz(func(t *testing.T, asked, text string) {
		words := vocabulary{}
		snippet, marks := newRanking(parseQuestion(asked, words), nil).snippet(text, words)
		end := 0
		for _, m := range marks {
			if m.Start < end || m.End > len(snippet) {
				t.Errorf("marks %v in %q", marks, snippet)
			}
			end = m.End
		}
	})
}

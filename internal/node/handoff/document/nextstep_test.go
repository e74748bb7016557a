package document

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/base/base/internal/test/testenv"
)

func TestFirstStep(t *testing.T) {
	for _, text := range []string{
		"## Next step: Add the index\nThe list is slow without it.",
		"## Next steps\n### 1. Add the index\n- on orders\n### 2. Ship",
		"## Next steps\n### ~~1. Fix it~~\n- how\n### Step 2: Add the index",
		"## Stack\n- Next: 15.1\n## Next steps\n- Add the index",
		"## Stack\n- Next: canary\n## Remaining work\n- Add the index",
		"# Next session handoff\n- Branch: main\n## Next steps\n- Add the index",
		"## Next steps\n1. ~~Fix it~~ DONE\n2. Add the index",
		"## Next steps\n- [x] Fix it\n  - [ ] a detail\n- ✅ Test it\n- Tag it (done)\n- [ ] Add the index",
		"## Next steps\n| # | Step |\n|---|---|\n| 1 | Add the index |",
		"## Next steps\nIn order:\n\nOwner | Task | Status\n--|--|--\nAda L | Fix it | Done\nAda L | Add the index | open",
		"## 1.6 What’s left\n- Add the index",
		"## 🎯 Recommended next steps (in order)\nSome context.\n\n- **Add the index**",
		"## TODO\n- Tidy up\n## Previous next steps\n- Fix it\n## Next actions\n### High priority\n1. Add\n   the index",
		"## Next steps\n- [x] Fix it\n## Pending\nNone.\n## Open items\n- Add the index",
		"## Resume here: remaining steps in order\n**1. Add the index**\n\n**2. Ship**",
		"## Next — Phase 2\nGoal: speed.\n\n1. Add the index",
		"## Next session — start here\n<!-- - hidden -->\n> Add the index",
		"# T\n- done\n\n**Next:** Add the\nindex\nBranch: main\n- other",
		"What's next\n---\n\n- Add the index\n", "Next steps:\n- Add the index\n", "**Next steps**\n\n1. Add the index",
		"- Status\n  - Next step: Add the index", "## 下一步\n- Add the index", "## Next steps\r\n\r\n- Add the index\r\n",
		with(NextSteps, "Add the\nindex\n\nMore."), with(NextSteps, "1. [x] Fix it. 2. Add the index"),
	} {
		expect(t, text, []string{Parse(text).FirstStep()}, "Add the index")
	}
	for text, want := range map[string]string{
		"## Next steps\n- Backend:\n  - [x] Fix it\n  - Add it": "Backend: Add it",
		"## Next steps\n- Get the migration done":               "Get the migration done",
		"# Next.js upgrade\n- background\n":                     "",
		"## Next steps\n\n## Notes\n- background":               "",
		"## Stack\n- Next: 15.1\n- Pending: 3":                  "",
		"We agreed on the next steps.\n\n- background":          "",
		"```\n## Next steps\n- code\n```\nNextly, nothing.":     "",
	} {
		expect(t, text, []string{Parse(text).FirstStep()}, want)
	}
}

func TestFirstStepOfRealFiles(t *testing.T) {
	for name, want := range map[string]string{"0-code": "Wire permissions into engine", "immune-brain": "The user decides whether", "immune-brain-fixture": ""} {
		text, err := os.ReadFile(filepath.Join(testenv.Shared(t, "corpus/handoffmd"), name+".HANDOFF.md"))
		if got := Parse(string(text)).FirstStep(); err != nil || !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

// The speed of each text should not depend on its length.
func BenchmarkHostileText(b *testing.B) {
	repeat := func(unit string) func(int) string {
		return func(size int) string { return strings.Repeat(unit, size/len(unit)) }
	}
	texts := map[string]func(size int) string{
		"runs": func(size int) string {
			var text strings.Builder
			for n := 1; text.Len() < size; n++ {
				text.WriteString("a" + strings.Repeat("`", n))
			}
			return text.String()
		},
		"run": func(size int) string { return "a" + strings.Repeat("`", size) },
	}
	for _, unit := range []string{
		"`", "`a", "`a\n", "\\`", "a\\``", "a\n", "> ", "- ", "- a\n", "- a\n\n", "\n", "[", "[a]: b\n", "[a\n", "<!--", "a <!-- -->", "# a\n", "## a\n", "#1 ", "a\n=\n", "*", " ", "\t", "|", "a|b\n-|-\n",
		"Next:\n", "Next: [x]\n", "## Next\n", "```\n", "1. a. ", "- [operator-ruled] a:\n  - b\n", "- `a/b.go`\n", "[operator-ruled]", "<a>\n",
	} {
		texts[fmt.Sprintf("%q", unit)] = repeat(unit)
	}
	for name, text := range texts {
		for _, size := range []int{64 << 10, 512 << 10} {
			body := text(size)
			doc := "---\nmode: CREATE\n---\n## Decisions Made\n" + body + "\n## Evidence / Artifacts\n" + body + "\n## Next steps\n" + body
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(doc)))
				for b.Loop() {
					d := Parse(doc)
					_, _, _ = d.FirstStep(), d.Rulings(), Check(doc, func(string) bool { return true })
					MarkSettled(body, func(string) bool { return true })
				}
			})
		}
	}
}

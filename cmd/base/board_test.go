package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// board is the board of a busy workspace, open in Chromium.
type board struct {
	served
	page *rod.Page
}

const busyWorkspace = `set -e
cat > cart.md <<END
# Cart
Adding and removing items works.
## Decisions Made
- [operator-ruled] Prices are kept in cents.
## Next steps
1. Start on the checkout.
END
cat > checkout.md <<END
# Checkout
Card payments work; **refunds** do not. See [the guide](https://example.com/guide), not [this](javascript:alert(1)).

| Method | State |
|---|---|
| Card | done |

<script>document.title = "ran"</script>
<img src="/pixel" onerror="document.title = 'ran'">

![a tracker](https://example.com/pixel.png)
## Next steps
1. Make the refund webhook idempotent.
END
base handoff create --doc cart.md
base handoff create --doc checkout.md
for name in gift-cards coupons wish-lists; do base fork create --slug $name --text "Build $name."; done
base reminder add --name 'Rotate the <b>payment</b> keys' --in 0s
base note add --kind question 'Do refunds go back to a gift card?'
base task add 'Write the refund tests'
`

func openBoard(t *testing.T) board {
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("BASE_CHROMIUM"), "chromium"))
	if err != nil && os.Getenv("BASE_CHROMIUM") == "" {
		t.Skip("needs chromium on the PATH, or a browser in BASE_CHROMIUM")
	}
	o := newOffice(t)
	o.sh(busyWorkspace)
	b := board{served: o.serve()}
	l := launcher.New().Bin(cmp.Or(chromium, os.Getenv("BASE_CHROMIUM"))).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	browser := rod.New().ControlURL(l.MustLaunch()).NoDefaultDevice().WithPanic(func(cause any) { t.Fatal(cause) }).MustConnect()
	t.Cleanup(func() {
		l.Kill()
		l.Cleanup()
	})
	b.page = browser.MustPage().Timeout(2*time.Minute).MustSetViewport(1280, 800, 1, false)
	var complaints sync.Map
	go b.page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			complaints.Store(e.ExceptionDetails.Exception.Description, true)
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source != proto.LogLogEntrySourceNetwork {
				complaints.Store(e.Entry.Text, true)
			}
		})()
	t.Cleanup(func() {
		for text := range complaints.Range {
			t.Errorf("the browser says: %s", text)
		}
	})
	b.page.MustNavigate(b.URL).MustWaitLoad()
	return b
}

// sees waits until the page has each part, or lacks one that starts with "!".
func (b board) sees(parts ...string) {
	b.Helper()
	err := b.page.Timeout(20 * time.Second).Wait(rod.Eval(
		`(parts) => document.readyState === "complete" && parts.every((p) => document.body.innerText.includes(p.replace(/^!/, "")) !== p.startsWith("!"))`, parts))
	if err != nil {
		b.Fatalf("want %q of:\n%s", parts, b.page.MustElement("body").MustText())
	}
}

func (b board) click(selector, text string) { b.page.MustElementR(selector, text).MustClick() }

func (b board) follow(text string) {
	arrive := b.page.WaitNavigation(proto.PageLifecycleEventNameLoad)
	b.click("a", text)
	arrive()
}

func (b board) holds(condition string) {
	b.Helper()
	if !b.page.MustEval("() => " + condition).Bool() {
		b.Errorf("on %s, it is false that %s", b.page.MustInfo().URL, condition)
	}
}

// look checks a page at a desk's and a phone's width. With BASE_SCREENSHOTS, it saves both there.
func (b board) look(name string) {
	b.Helper()
	b.holds(`[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].every((c) => c.ariaLabel || c.labels.length)`)
	b.holds(`document.querySelectorAll("h1").length === 1 && [...document.querySelectorAll("[id]")].every((e) => document.getElementById(e.id) === e)`)
	for _, screen := range []struct {
		width  int
		scheme string
	}{{375, "dark"}, {1280, "light"}} {
		b.page.MustSetViewport(screen.width, 800, 1, false)
		b.holds(`document.documentElement.scrollWidth <= innerWidth`)
		if dir := os.Getenv("BASE_SCREENSHOTS"); dir != "" {
			_ = proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}}}.Call(b.page)
			b.page.MustScreenshot(filepath.Join(dir, name+"-"+screen.scheme+".png"))
		}
	}
}

func TestBoardPages(t *testing.T) {
	b := openBoard(t)
	b.holds(`location.search === "" && document.cookie === ""`)
	b.start("ada")
	b.sh(`base nexus template | sed 's/^status: [a-z]*/status: aborted/; s/null/T-7/; s/"What was.*/The sandbox has no network./' > report.yaml &&
		base nexus record report.yaml && base lock claim schema`, "CLAUDE_CODE_SESSION_ID=id-ada")
	b.sees("Rotate the <b>payment</b> keys", "Do refunds go back", "Make the refund webhook idempotent", "ada", "3 forks", "Stopped work")
	b.look("overview")

	b.follow("T-7")
	b.sees("The sandbox has no network")
	b.look("report")
	b.follow("Overview")
	b.follow("^Checkout$")
	b.sees("Prices are kept in cents", `<script>document.title`, "[image: a tracker")
	b.holds(`document.title !== "ran" && !document.querySelector(".document img, .document script") && document.querySelector(".document td")` + ` !== null`)
	b.holds(`[...document.querySelectorAll(".document a")].map((a) => a.href).join() === "https://example.com/guide"`)
	b.holds(`document.querySelectorAll(".chain circle").length === 2 && document.querySelectorAll(".chain path").length === 1`)
	b.look("item")

	for link, text := range map[string]string{
		"Handoffs": "checkout", "Forks": "wish-lists", "Reminders": "Rotate", "Notes": "gift card", "Tasks": "refund tests",
		"Sessions": "schema", "Next session": "of the host's 10,000 bytes",
	} {
		b.follow("^" + link + "$")
		b.sees(text)
		b.look(strings.ToLower(link))
	}

	b.page.Keyboard.MustType(input.Slash)
	b.page.MustInsertText("removing").Keyboard.MustType(input.Enter)
	b.sees("Adding and removing items")
	b.look("search")

	b.follow("SPARQL")
	b.follow("Open handoffs and forks")
	b.sees("4 rows")
	b.look("console")
	_, csv := b.expect(200, "GET", *b.page.MustElementR("a[download]", "/csv/i").MustAttribute("href"), "", "Authorization", "Bearer "+b.Token)
	b.wants(csv, "kind,project", "Checkout")
	b.click("button", "Show the plan")
	b.sees("Plan", "!4 rows")
	b.page.MustElement("#query").MustSelectAllText().MustInput("SELECT *\n{ ?s ?p }")
	b.click("button", "Run")
	b.sees("Line 2, column 9")
	b.holds(`document.activeElement.selectionStart === 17`)
	b.look("fault")

	b.page.MustNavigate(b.origin() + "/w/global/forks")
	b.sees("No fork is open")
	b.look("empty")
	b.page.MustNavigate(b.origin() + "/w/global/item?kind=fork&slug=nothing")
	b.sees("Not found")
	b.look("missing")
}

func TestBoardActs(t *testing.T) {
	b := openBoard(t)
	b.page.MustElement(`[placeholder="Your answer"]`).MustInput("Yes, always").MustType(input.Enter)
	b.sees("!Do refunds go back to a gift card?\n")
	b.wants(b.sh("base note list --all --json"), "Yes, always")

	// What the user has typed and selected outlasts an agent's writes.
	b.follow("^Forks$")
	const content = "base export --format nq | grep -v '#versions>' | sort"
	before := b.sh(content)
	b.page.MustElement("#every").MustClick()
	b.click("#many button", "Archive")
	b.sees("No fork is open")
	b.click("#toast button", "Undo")
	b.sees("Undone", "3 forks")
	if after := b.sh(content); after != before {
		t.Errorf("after the undo the graph is\n%s\nwant\n%s", after, before)
	}
	b.page.MustElement(`[aria-label="Select coupons"]`).MustClick()
	b.page.MustElement(`#add [name=name]`).MustInput("Loyalty")
	b.sh("base fork create --slug referrals --text 'Reward them.' && base fork archive gift-cards")
	b.sees("referrals", "!gift-cards")
	b.page.MustInsertText(" points").Keyboard.MustType(input.Tab)
	b.holds(`[...document.querySelectorAll("#rows :checked")].map((c) => c.ariaLabel).join() === "Select coupons"`)
	b.page.MustInsertText("One for each euro.")
	b.click("#add button", "Add")
	b.sees("Loyalty points", "4 forks")
	b.wants(b.sh("base fork show 'Loyalty points'"), "One for each euro.")

	// Adding never replaces.
	b.page.MustElement(`#add [name=name]`).MustInput("referrals").MustType(input.Tab)
	b.page.MustInsertText("Something else.")
	b.click("#add button", "Add")
	b.sees("there is a fork named 'referrals' already")
	b.wants(b.sh("base fork show referrals"), "Reward them.")

	// An undo never takes back someone else's later change.
	b.click("#many button", "Snooze")
	b.sees("Snoozed")
	b.sh("base fork archive coupons")
	b.click("#toast button", "Undo")
	b.sees("it has been changed since")

	b.page.MustElement("#q").MustInput("wish")
	b.sees("1 fork", "!referrals")
	b.holds(`location.search === "?q=wish"`)
	b.page.MustEval("() => history.back()")
	b.sees("referrals")

	ada, _ := b.start("ada")
	b.follow("^Sessions$")
	b.page.MustElement("#send textarea").MustInput("Lunch is at one")
	b.click("#send button", "Send")
	b.sees("Message sent to ada")
	b.wants(ada.hook("inbox", "UserPromptSubmit", `"prompt":"go on"`), "Lunch is at one")
	b.sees("Delivered")

	b.stop()
	b.sees("The server has stopped", "Lunch is at one")
}

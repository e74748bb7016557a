package packet

import (
	"path/filepath"
	"time"
)

// Fields is a packet in the sd-handoff/1 format.
type Fields struct {
	Schema    string     `json:"schema"`
	Created   *string    `json:"created"`
	Expires   *string    `json:"expires"`
	Consumed  *string    `json:"consumed"`
	Repo      repoFields `json:"repo"`
	Item      *string    `json:"item"`
	Summary   string     `json:"summary"`
	Next      []string   `json:"next"`
	Dont      []string   `json:"dont"`
	Questions []string   `json:"questions"`
	Files     []string   `json:"files"`
}

type repoFields struct {
	Root   string  `json:"root"`
	Dir    string  `json:"cwd_raw"`
	Remote *string `json:"remote"`
	Label  string  `json:"label"`
	Branch *string `json:"branch"`
	Head   *string `json:"head_sha"`
}

// Fields returns what --json prints.
func (p *Packet) Fields() *Fields {
	return &Fields{
		Schema: "sd-handoff/1", Created: stamp(p.Created), Expires: stamp(p.Expires), Consumed: stamp(p.Consumed),
		Repo: repoFields{p.Root, p.Dir, nullable(p.Remote), filepath.Base(p.Root), nullable(p.Branch), nullable(p.Head)},
		Item: nullable(p.Item), Summary: p.Summary,
		Next: append([]string{}, p.Next...), Dont: append([]string{}, p.Dont...),
		Questions: append([]string{}, p.Questions...), Files: p.fileLines(),
	}
}

func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format("2006-01-02T15:04:05-07:00"))
}

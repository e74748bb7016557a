package host

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/textfile"
)

//go:embed skills/*.md
var skillFiles embed.FS

const sealPrefix = "\n<!-- Written by `base install`, which leaves this file alone once you edit it. "

// seal ends a skill with a checksum, by which any later version of base can
// tell that the file is its own and untouched.
func seal(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%s%x -->\n", text, sealPrefix, sum[:6])
}

// skill is one of our skills, and what stands in its place in a host's folder.
type skill struct {
	path         string
	want, have   string
	exists, ours bool
}

func (p *Plan) skills() ([]skill, error) {
	entries, err := skillFiles.ReadDir("skills")
	if err != nil {
		return nil, err
	}
	var skills []skill
	for _, entry := range entries {
		text, err := skillFiles.ReadFile("skills/" + entry.Name())
		if err != nil {
			return nil, err
		}
		path := filepath.Join(p.folder, "skills", strings.TrimSuffix(entry.Name(), ".md"), "SKILL.md")
		data, err := files.Read(path, maxSettings)
		s := skill{path: path, want: seal(textfile.WithLF(string(text))), have: textfile.WithLF(string(data)), exists: !errors.Is(err, fs.ErrNotExist)}
		body, _, _ := strings.Cut(s.have, sealPrefix)
		s.ours = seal(body) == s.have
		skills = append(skills, s)
	}
	return skills, nil
}

func (p *Plan) addSkills() error {
	skills, err := p.skills()
	for _, s := range skills {
		if s.exists && !s.ours {
			p.Notes = append(p.Notes, fmt.Sprintf("%s is yours and was kept; delete it to get base's", s.path))
		} else if s.have != s.want {
			p.Changes = append(p.Changes, Change{Path: s.path, text: s.want})
		}
	}
	return err
}

func (p *Plan) removeSkills() error {
	skills, err := p.skills()
	for _, s := range skills {
		if s.ours {
			p.Changes = append(p.Changes, Change{Path: s.path, Delete: true})
		} else if s.exists {
			p.Notes = append(p.Notes, fmt.Sprintf("%s is yours and was kept", s.path))
		}
	}
	return err
}

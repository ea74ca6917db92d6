package course

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const gradescopeMetadata = "submission_metadata.yml"

var gradescopeName = regexp.MustCompile(`^submission_(\d+)(?:/|$)(.*)$`)

// readMetadata gives Gradescope's submissions their submitters and their times.
func (d *download) readMetadata(files []file) error {
	const maxMetadata = 64 << 20
	i := slices.IndexFunc(files, func(f file) bool { return f.path == gradescopeMetadata && f.refused == "" })
	if i < 0 {
		return fmt.Errorf("it looks like Gradescope's export, but lacks %s, which says whose each submission is",
			gradescopeMetadata)
	}
	if files[i].size > maxMetadata {
		return fmt.Errorf("its %s is larger than the limit of %d MiB", gradescopeMetadata, maxMetadata>>20)
	}
	text, err := files[i].read()
	var metadata map[string]struct {
		Submitters []struct {
			Name  string `yaml:":name"`
			ID    string `yaml:":sid"`
			Email string `yaml:":email"`
		} `yaml:":submitters"`
		Created yaml.Node `yaml:":created_at"`
	}
	if err = cmp.Or(err, yaml.Unmarshal(text, &metadata)); err != nil {
		oneLine := strings.Join(strings.Fields(err.Error()), " ")
		return fmt.Errorf("its %s cannot be read: %.200s", gradescopeMetadata, oneLine)
	}
	for key, entry := range metadata {
		m := gradescopeName.FindStringSubmatch(key)
		if m == nil || strings.Contains(key, "/") || len(entry.Submitters) == 0 {
			continue
		}
		if d.submissions[key] == nil { // it has no files
			d.submissions[key] = &submission{version: number(m[1])}
		}
		s := d.submissions[key]
		s.students, s.timing.HandedIn = nil, rubyTime(&entry.Created)
		for _, who := range entry.Submitters {
			name := cmp.Or(rosterText(who.Name), key)
			s.students = append(s.students, Student{Name: name, ID: rosterText(who.ID), Email: rosterText(who.Email)})
		}
	}
	for key, s := range d.submissions {
		if s.students[0].ID == key {
			s.note("%s does not say whose it is", gradescopeMetadata)
		}
	}
	return nil
}

// rubyTime returns the zero time for what it cannot read. Ruby writes a time plainly, or as an object with a zone.
func rubyTime(node *yaml.Node) time.Time {
	node = cmp.Or(node.Alias, node)
	if i := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return n.Value == "utc" }); i >= 0 {
		node = node.Content[min(i+1, len(node.Content)-1)]
	}
	at, _ := ParseTime(cmp.Or(node.Alias, node).Value)
	return at.Truncate(time.Second)
}

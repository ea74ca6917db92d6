package site

// The routes that are for anybody.

import (
	"bytes"
	"encoding/json"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

func (s *Site) openRoutes() kit.Routes {
	return kit.Routes{
		"GET /{$}":          page(s, "", "front.html", nothing{}, "front.css", "table.js", "chart.js", "front.js"),
		"GET /enter":        page(s, "Welcome", "enter.html", nothing{}, "enter.js"),
		"GET /join":         page(s, "Join", "join.html", nothing{}, "join.js"),
		"GET /final/{file}": s.servePublished,
		"POST /api/enter":   s.enter,
		"POST /api/join":    s.join,
		"POST /api/leave":   s.leave,
		"GET /api/front":    s.front.serve(s.Tag, s.frontJSON),
		"GET /api/ladder":   s.ladder.serve(s.Tag, s.ladderJSON),
		"GET /api/chart": answer(s, func(r *http.Request) (host.Chart, error) {
			return s.Chart(r.FormValue("also")), nil
		}),
	}
}

func (s *Site) links(r *http.Request) []kit.Link {
	links := []kit.Link{{Text: "Ladder", Href: "./"}}
	if s.session(r, student) != "" {
		links = append(links, kit.Link{Text: "My bot", Href: string(student)}, kit.Link{Text: "Play", Href: "play"})
	}
	if s.isInstructor(r) {
		links = append(links, kit.Link{Text: "Instructor", Href: string(instructor)})
	}
	return links
}

// content is what every page's template gets.
type content[T any] struct {
	Contest string
	Own     T
}

func render[T any](s *Site, r *http.Request, title, template string, own T, parts ...string) ([]byte, error) {
	if title != "" {
		title += " · "
	}
	p := kit.Page[content[T]]{Title: title + s.Title(), Served: true, Links: s.links(r)}
	p.Content = content[T]{s.Title(), own}
	return p.Render(assets, template, append([]string{"site.css", "site.js"}, parts...)...)
}

func page[T any](s *Site, title, template string, own T, parts ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		kit.Pack(render(s, r, title, template, own, parts...)).Send(w, r, kit.HTML)
	}
}

// A cache makes an answer once for all who ask under one tag.
type cache struct {
	mu   sync.Mutex
	tag  string
	made time.Time
	body kit.Packed
}

func (c *cache) serve(tag func() string, build func() ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		asked, began := tag(), time.Now()
		c.mu.Lock()
		// Whoever has waited takes what was begun since they asked, or a rush would have it made for each of them.
		if c.tag != asked && c.made.Before(began) {
			c.made, c.tag = time.Now(), tag()
			c.body = kit.Pack(build())
		}
		current, body := c.tag, c.body
		c.mu.Unlock()
		if !kit.IsKnown(w, r, current) {
			body.Send(w, r, kit.JSON)
		}
	}
}

// markdown leaves out raw HTML and links that run scripts.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Linkify, extension.Strikethrough,
	extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))

func (s *Site) frontJSON() ([]byte, error) {
	front := s.Front()
	var html bytes.Buffer
	if err := markdown.Convert([]byte(front.Announcement), &html); err != nil {
		return nil, err
	}
	front.Announcement = html.String()
	return json.Marshal(front)
}

func (s *Site) ladderJSON() ([]byte, error) {
	ladder, err := s.Ladder()
	if err != nil {
		return nil, err
	}
	return json.Marshal(ladder)
}

func (s *Site) servePublished(w http.ResponseWriter, r *http.Request) {
	path, err := s.Published(r.PathValue("file"))
	s.sendFile(w, r, path, err)
}

func (s *Site) sendFile(w http.ResponseWriter, r *http.Request, path string, err error) {
	if err != nil {
		s.fail(w, r, err)
		return
	}
	if filepath.Ext(path) != ".html" {
		attach(w, filepath.Base(path), "application/octet-stream")
	}
	http.ServeFile(w, r, path)
}

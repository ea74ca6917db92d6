// Package kit is what every page and server shares: the layout, the common styles and scripts, and the guard.
//
// Users' text reaches a page only through html/template, JSON and textContent.
// As a second guard, each page allows no script or style but its own.
package kit

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

//go:embed assets
var shared embed.FS

// Assets are a package's templates, styles and scripts, together with the shared ones.
type Assets struct {
	own       embed.FS
	templates func() *template.Template
}

// NewAssets takes files that lie in a folder called assets.
func NewAssets(own embed.FS) *Assets {
	return &Assets{own, sync.OnceValue(func() *template.Template {
		all := template.New("").Funcs(template.FuncMap{
			"commas":  humanize.Comma,
			"plural":  func(n int, noun string) string { return english.Plural(n, noun, "") },
			"percent": func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
		})
		return template.Must(template.Must(all.ParseFS(shared, "assets/*.html")).ParseFS(own, "assets/*.html"))
	})}
}

// join returns those of the named files that have an extension, one after the other.
func (a *Assets) join(extension string, names []string) string {
	var text strings.Builder
	for _, name := range names {
		for _, files := range []fs.ReadFileFS{shared, a.own} {
			if content, err := files.ReadFile("assets/" + name); err == nil && strings.HasSuffix(name, extension) {
				text.Write(content)
			}
		}
	}
	return strings.ReplaceAll(text.String(), "\r", "") // as a browser hashes it
}

// A Link leads to another page.
type Link struct{ Text, Href string }

// A Page is what every template gets.
type Page[T any] struct {
	Title   string
	Served  bool
	Links   []Link
	Content T

	// Render sets these.
	Policy string
	Style  template.CSS
	Script template.JS
}

// Render takes the page's template, and its styles and scripts besides the common ones.
func (p Page[T]) Render(from *Assets, name string, parts ...string) ([]byte, error) {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	all := append([]string{"common.css", "common.js"}, parts...)
	style, script := from.join(".css", all), from.join(".js", all)
	p.Style, p.Script = template.CSS(style), template.JS(script)
	p.Policy = "default-src 'none'; img-src data:; connect-src 'self'; base-uri 'none'; " +
		"style-src " + hash(style) + "; script-src " + hash(script)
	return Execute(from, name, p)
}

// Execute fills in one template.
func Execute[T any](from *Assets, name string, data T) ([]byte, error) {
	var out bytes.Buffer
	err := from.templates().ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

// Package web shows tournaments and plays Pig in a browser. A report is one
// file that holds its data; the server sends the same page, which then asks for more.
//
// Users' text reaches a page only through html/template, JSON and textContent.
// As a second guard, each page allows no script or style but its own.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

//go:embed assets
var assets embed.FS

// Generator marks the pages that this package writes.
const Generator = `<meta name="generator" content="Pig Arena">`

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"commas":  humanize.Comma,
		"plural":  func(n int, noun string) string { return english.Plural(n, noun, "") },
		"percent": func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
	}).ParseFS(assets, "assets/*.html"))
})

// A page is what every template gets.
type page[T any] struct {
	Title  string
	Served bool
	// HasBoard is set if the server has a tournament to link to.
	HasBoard bool
	Content  T

	Policy string
	Style  template.CSS
	Script template.JS
}

func asset(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := assets.ReadFile("assets/" + name) // embedded
		text.Write(content)
	}
	return strings.ReplaceAll(text.String(), "\r", "") // as a browser hashes it
}

func (p page[T]) render(name string, scripts ...string) ([]byte, error) {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	p.Style, p.Script = template.CSS(asset("style.css")), template.JS(asset(append([]string{"common.js"}, scripts...)...))
	p.Policy = fmt.Sprintf("default-src 'none'; img-src data:; connect-src 'self'; base-uri 'none'; style-src %s; script-src %s", hash(string(p.Style)), hash(string(p.Script)))
	return execute(name, p)
}

func execute[T any](name string, data T) ([]byte, error) {
	var out bytes.Buffer
	err := templates().ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

// Package web shows tournaments and plays Pig in a browser. A report is one
// file that holds its data; the server sends the same page, which then asks for more.
//
// A view has its tournament and bots from package public, so it cannot show what is to be hidden.
// Users' text reaches a page only through html/template, JSON and textContent.
// As a second guard, each page allows no script or style but its own.
package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/public"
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
	Title    string
	Served   bool
	HasBoard bool // the server has a tournament to link to
	Content  T

	Policy string
	Style  template.CSS
	Script template.JS
}

// join returns those of the assets that have an extension, one after the other.
func join(extension string, names []string) string {
	var text strings.Builder
	for _, name := range names {
		if content, _ := assets.ReadFile("assets/" + name); strings.HasSuffix(name, extension) { // embedded
			text.Write(content)
		}
	}
	return strings.ReplaceAll(text.String(), "\r", "") // as a browser hashes it
}

// render takes the page's template, and its own styles and scripts.
func (p page[T]) render(name string, own ...string) ([]byte, error) {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	all := append([]string{"common.css", "common.js"}, own...)
	style, script := join(".css", all), join(".js", all)
	p.Style, p.Script = template.CSS(style), template.JS(script)
	p.Policy = "default-src 'none'; img-src data:; connect-src 'self'; base-uri 'none'; " +
		"style-src " + hash(style) + "; script-src " + hash(script)
	return execute(name, p)
}

func execute[T any](name string, data T) ([]byte, error) {
	var out bytes.Buffer
	err := templates().ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

// Report returns one page that holds everything it shows.
func Report(ctx context.Context, t *public.Tournament, title string, progress func(arena.Progress)) ([]byte, error) {
	v := newView(t, title, new(studies))
	data, bots := v.overview(), len(t.Board.Standings)
	data.Bots = make([]*profile, bots)
	replays := make([][]*replay, bots)
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for place := range bots {
		group.Go(func() (err error) {
			defer func() { progress(arena.Progress{Stage: "describing bots", Done: done.Add(1), Total: int64(bots)}) }()
			if err = context.Cause(ctx); err == nil {
				data.Bots[place], err = v.profile(ctx, place)
			}
			if err == nil && v.HasStrategies {
				replays[place], err = v.selectGames(ctx, place, data.Bots[place])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	data.Replays = withinBudget(replays)
	return v.page(data)
}

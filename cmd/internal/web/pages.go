// Package web shows tournaments and plays Pig in a browser. A report is one
// file that holds its data; the server sends the same page, which then asks for more.
//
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
	style, script := asset("style.css"), asset("common.js")+asset(scripts...)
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
func Report(ctx context.Context, t Tournament, progress func(arena.Progress)) ([]byte, error) {
	v := newView(t)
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
			if err == nil && !v.HideStrategies {
				replays[place], err = v.selectGames(ctx, place, data.Bots[place])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	data.Replays = withinBudget(replays)
	return v.page(data, false)
}

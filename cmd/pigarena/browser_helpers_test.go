package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// A tab is a page in a headless Chromium of its own. Anything unexpected in its console fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T, expected ...string) tab {
	t.Helper()
	if need(t, "chromium"); testing.Short() {
		t.Skip("starts a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.IgnoreCertErrors, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, giveUp := context.WithTimeout(context.Background(), 4*time.Minute) // the test's own ends before the cleanup
	t.Cleanup(giveUp)
	ctx, kill := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(kill)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := tab{t, ctx}
	messages := chromedp.Console(ctx)
	// This keeps the dice still.
	still := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}}
	if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, still); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		const last = "end of test"
		b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("console.log(%q)", last)))
		for message, err := range messages {
			if err != nil {
				t.Fatal(err)
			} else if message.Text == last {
				return
			}
			if !slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(message.Text, text) }) {
				t.Errorf("console: %v", message)
			}
		}
	})
	return b
}

// browse runs a test's steps on a server's page, and leaves it before the server is killed, which it would complain of.
func (b tab) browse(address string, steps func()) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	steps()
	b.do(chromedp.Navigate("about:blank"))
}

// travel goes through the history, to an address that ends so, or with "" to one that has no place in it.
func (b tab) travel(steps int, ending string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("setTimeout(() => history.go(%d))", steps)))
	b.until(fmt.Sprintf(`document.readyState === "complete" && (%q ? location.href.endsWith(%[1]q) : !location.hash)`, ending))
}

// until also waits out a page that is being replaced.
func (b tab) until(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition)); holds && err == nil {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("%s never holds: %v", condition, err)
		}
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		b.t.Fatalf("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return value
}

const visibleTexts = `[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent)`

// texts returns the text of each visible element that matches.
func (b tab) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, visibleTexts, selector)
}

func (b tab) text(selector string) string {
	b.t.Helper()
	return strings.Join(b.texts(selector), "|")
}

// await waits until the selector's text has one of the phrases, and returns it.
func (b tab) await(selector string, phrases ...string) string {
	b.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		texts, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf(visibleTexts, selector))) // the page may be loading anew
		text := strings.Join(texts, "|")
		for _, phrase := range phrases {
			if strings.Contains(text, phrase) {
				return text
			}
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s has %q, not one of %q; %v", selector, text, phrases, err)
		}
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// fill sets a field or a menu, with the events that a person's doing so would cause.
func (b tab) fill(selector, value string) {
	b.t.Helper()
	wantShown(b.t, selector, value, evaluate[string](b, `{
		const field = document.querySelector(%q);
		field.value = %q;
		for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
		field.value;
	}`, selector, value))
}

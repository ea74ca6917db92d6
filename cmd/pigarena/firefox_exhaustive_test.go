//go:build exhaustive

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

// A firefox is a headless one, driven through WebDriver BiDi. Anything in its console fails the test.
type firefox struct {
	t       *testing.T
	socket  *websocket.Conn
	context string
}

type bidiResult struct {
	Type, Context string
	Result        struct{ Value string }
}

func newFirefox(t *testing.T) firefox {
	t.Helper()
	if need(t, "firefox-esr"); testing.Short() {
		t.Skip("starts a browser")
	}
	const origin = "http://127.0.0.1"
	profile := newWorkspace(t)
	profile.write("user.js", `user_pref("network.dns.disabled", true);`)
	ctx, stop := context.WithTimeout(context.Background(), 4*time.Minute)
	cmd := exec.CommandContext(ctx, "firefox-esr", "--headless", "--no-remote", "--profile", profile.dir, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "HOME="+profile.dir), 20*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	stderr, err := cmd.StderrPipe()
	mustWork(t, err)
	mustWork(t, cmd.Start())
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // which reports the signal
	})
	f, address := firefox{t: t}, ""
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	f.socket, err = websocket.Dial(address+"/session", "", origin)
	mustWork(t, err)
	f.call("session.new", `{"capabilities": {}}`)
	f.context = f.call("browsingContext.create", `{"type": "tab"}`).Context
	f.call("session.subscribe", fmt.Sprintf(`{"events": ["log.entryAdded"], "contexts": [%q]}`, f.context))
	return f
}

func (f firefox) call(method, params string) bidiResult {
	f.t.Helper()
	mustWork(f.t, websocket.Message.Send(f.socket, fmt.Sprintf(`{"id": 1, "method": %q, "params": %s}`, method, params)))
	for {
		var text string
		mustWork(f.t, websocket.Message.Receive(f.socket, &text))
		reply := decodePage[struct {
			Type   string
			Result bidiResult
		}](f.t, text)
		switch {
		case reply.Type == "event":
			f.t.Errorf("console: %s", text)
		case reply.Type != "success" || reply.Result.Type == "exception":
			f.t.Fatalf("%s: %s", params, text)
		default:
			return reply.Result
		}
	}
}

func (f firefox) open(address string) {
	f.t.Helper()
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.context, address))
}

// then runs a script, waits until an element has a phrase, and returns its text.
func (f firefox) then(script, id, phrase string) string {
	f.t.Helper()
	expression, _ := json.Marshal(fmt.Sprintf(`(async () => { %s; while (!byId(%q).innerText.includes(%q)) await sleep(20); return byId(%[2]q).innerText; })()`, script, id, phrase))
	return f.call("script.evaluate", fmt.Sprintf(`{"target": {"context": %q}, "awaitPromise": true, "expression": %s}`, f.context, expression)).Result.Value
}

func TestFirefoxShowsAReportAndPlaysAGame(t *testing.T) {
	t.Parallel()
	f, w := newFirefox(t), newWorkspace(t)
	ranked := rankedNames(w.smallRecord("hold:2", "hold:10", "hold:25"))
	w.reportPage()
	f.open(fileURL(w.path("t.html")) + "#bot=" + ranked[1])
	f.then("", "profile", "Rank 2 of 3")
	f.then(`document.querySelector("#board tbody tr:last-child a").click()`, "profile", "Rank 3 of 3")
	f.then("history.back()", "profile", "Rank 2 of 3")
	f.then(`byId("step-next").click()`, "viewer", "rolled")
	f.then(`byId("project").click()`, "projector", ranked[2])

	s := w.startServer("t.db")
	f.open(s.url + "/play")
	prompt := f.then(`byId("target").value = 20; byId("quick").click(); byId("start").click()`, "prompt", "")
	for !strings.Contains(prompt, "wins!") {
		prompt = f.then(`byId("roll").click(); await sleep(50)`, "prompt", "")
	}
	f.open(s.url + "/sheet")
	f.open(s.url + "/play")
	f.then("", "prompt", prompt)
}

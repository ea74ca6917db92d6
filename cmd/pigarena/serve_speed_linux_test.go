package main

// The figures for the pages. Run each benchmark once: -benchtime 1x.

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// holders returns house bots under names of a student's length.
func holders(n int) (field []string) {
	for i := range n {
		field = append(field, fmt.Sprintf("student.number.%03d=hold:%d", i, 10+i%30))
	}
	return field
}

// viewLive does what the page's script does, on a connection of its own, until ctx ends.
func viewLive(ctx context.Context, url string, updates *atomic.Int64) error {
	client, tag := &http.Client{Transport: &http.Transport{}}, ""
	defer client.CloseIdleConnections()
	for paths := []string{"/", "/api/bot?bot=student.number.000"}; ; paths = []string{"/api/board"} {
		for _, path := range paths {
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+path, nil)
			if err != nil {
				return err
			}
			// Asking by hand leaves the reply packed: unpacking is work for the viewer's machine.
			request.Header = http.Header{"Accept-Encoding": {"gzip"}, "If-None-Match": {tag}}
			response, err := client.Do(request)
			if err == nil {
				_, err = io.Copy(io.Discard, response.Body)
				_ = response.Body.Close()
			}
			switch {
			case ctx.Err() != nil:
				return nil //nolint:nilerr // the run is over
			case err != nil:
				return err
			case response.StatusCode >= http.StatusBadRequest:
				return fmt.Errorf("%s: %s", path, response.Status)
			case response.Header.Get("ETag") != tag:
				tag = response.Header.Get("ETag")
				updates.Add(1)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(1500*time.Millisecond + rand.N(time.Second)):
		}
	}
}

// watchedRun returns the seconds that a run takes from the moment that its page is up.
func watchedRun(b *testing.B, viewers int, updates *atomic.Int64) float64 {
	w := newWorkspace(b)
	run := w.startLive(append([]string{"run", "--out", "t.db", "--seed", "speed", "--games", "100000"}, holders(30)...)...)
	run.until(func() bool { return w.pigarena("show", "t.db").status == 0 })
	s := w.startServer("t.db")
	defer func() { mustWork(b, s.cmd.Process.Signal(os.Interrupt)) }()
	ctx, leave := context.WithCancel(b.Context())
	defer leave()
	var room errgroup.Group
	took := seconds(func() {
		for range viewers {
			room.Go(func() error { return viewLive(ctx, s.url, updates) })
		}
		run.wait().endsWith(b, 0)
	})
	leave()
	mustWork(b, room.Wait())
	return took
}

// The viewers share the run's cores, so the ratio overstates the server's cost.
func BenchmarkViewers(b *testing.B) {
	const viewers = 300
	var updates atomic.Int64
	b.ReportMetric(median(func() float64 { return watchedRun(b, viewers, &updates) / watchedRun(b, 0, &updates) }), "x-unwatched")
	each := float64(updates.Load()) / viewers / samples
	if b.ReportMetric(each, "updates/viewer"); each < 2 {
		b.Errorf("each viewer saw %.1f updates: the run is too short to measure", each)
	}
}

func BenchmarkReportOf300(b *testing.B) {
	w := newWorkspace(b)
	w.timed(append([]string{"run", "--out", "t.db", "--seed", "speed", "--games", "20"}, holders(300)...)...)
	page := w.reportPage()
	wantShown(b, "bots", 300, len(dataOfPage(b, page).Bots))
	if b.ReportMetric(float64(len(page))/1e6, "MB"); len(page) >= 10e6 {
		b.Errorf("the report has %d bytes, and must stay under 10 MB", len(page))
	}
}

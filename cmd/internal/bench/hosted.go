//go:build linux

package main

// A hosted contest in its last minute. The students and the viewers ask as their pages do, from the same cores.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/site"
)

func (l *lab) hosted() {
	students, roster := 300, "name,id\n"
	for i := range students {
		roster += fmt.Sprintf("Student %d,%d\n", i, 1000+i)
	}
	server := l.command(l.path("pigarena"), "host", "hosted", "--listen", "127.0.0.1:0",
		"--roster", l.write("class.csv", roster))
	lines := bufio.NewReader(must(server.StdoutPipe()))
	onCores(2, func() { check(server.Start()) })
	url := strings.Fields(must(lines.ReadString('\n')))[1]
	var clients []*site.Client
	links := must(l.command(l.path("pigarena"), "links", "hosted").Output())
	for _, row := range must(csv.NewReader(bytes.NewReader(links)).ReadAll())[1:] {
		client := must(site.NewClient(row[2]))
		client.HTTP.Transport, clients = new(http.Transport), append(clients, client)
	}

	ctx, stop := context.WithCancel(l.ctx)
	var background sync.WaitGroup
	var peak float64
	background.Go(func() { peak = peakMemory(ctx, server.Process.Pid) })
	for i := range students {
		background.Go(func() { view(ctx, url, time.Duration(i)*2*time.Second/time.Duration(students)) })
	}
	l.rush(clients, url)
	l.idle(clients)
	stop()
	background.Wait()
	l.note("... the server's peak memory, with its bots'", "MB", peak, 0, atMost(1000))
	check(server.Process.Signal(syscall.SIGTERM))
	_ = server.Wait() // which reports the signal
}

// distinctBot plays like no other of 600.
func distinctBot(i int) *course.Parcel {
	text := pythonFunction(fmt.Sprintf(byScores, 12+i%20, 4+i/20))
	return must(course.Unpack([]course.File{{Name: "bot.py", Content: []byte(text)}}, 1<<20))
}

func (l *lab) rush(clients []*site.Client, url string) {
	began, acknowledged := time.Now(), make([]float64, len(clients))
	var all sync.WaitGroup
	for i, client := range clients {
		all.Go(func() {
			time.Sleep(time.Duration(i) * time.Minute / 300)
			sent := time.Now()
			must(client.Submit(l.ctx, distinctBot(i)))
			acknowledged[i] = time.Since(sent).Seconds()
			l.await(client, isRanked)
		})
	}
	all.Wait()
	took := time.Since(began).Seconds()
	var ladder host.Ladder
	check(json.Unmarshal(get(l.ctx, http.DefaultClient, url+"api/ladder", new("")), &ladder))
	if ladder.Pending > 0 || ladder.Partial || len(ladder.Standings) < len(clients) {
		check(fmt.Errorf("the ladder has %d bots, and %d pending", len(ladder.Standings), ladder.Pending))
	}
	l.note("300 submissions in a minute: slowest receipt", "s", slices.Max(acknowledged), 0, atMost(1))
	l.note("... from the first until all are ranked", "s", took, 0, atMost(180))
}

// idle has the viewers, and one student at a time.
func (l *lab) idle(clients []*site.Client) {
	for i, client := range clients[:min(5, len(clients))] {
		time.Sleep(3 * time.Second)
		began := time.Now()
		must(client.Try(l.ctx, distinctBot(300+i)))
		l.await(client, func(d host.Desk) bool { return d.Try.State == host.Done && d.Try.Strategy != nil })
		l.note("... then a try, with advice and map", "s", time.Since(began).Seconds(), 0, atMost(2))
		began = time.Now()
		must(client.Submit(l.ctx, distinctBot(300+i)))
		l.await(client, isRanked)
		l.note("... and a resubmission, until it is ranked", "s", time.Since(began).Seconds(), 0, atMost(5))
	}
}

func isRanked(d host.Desk) bool { return d.Team.Versions[0].State == host.Ranked }

func (l *lab) await(client *site.Client, holds func(host.Desk) bool) {
	for began := time.Now(); !holds(must(client.Desk(l.ctx))); {
		if time.Since(began) > 10*time.Minute {
			check(fmt.Errorf("a student still waits after %v", time.Since(began)))
		}
		time.Sleep(min(3*time.Second, 200*time.Millisecond+time.Since(began)/10))
	}
}

// view asks for the front page's data every 2 s, and for its chart every 6 s if that has changed.
func view(ctx context.Context, url string, delay time.Duration) {
	browser, tag, isStale := &http.Client{Transport: new(http.Transport)}, "", false
	time.Sleep(delay)
	for n := 0; ctx.Err() == nil; n++ {
		if isStale = len(get(ctx, browser, url+"api/front", &tag)) > 0 || isStale; isStale && n%3 == 0 {
			get(ctx, browser, url+"api/chart", new(""))
			isStale = false
		}
		time.Sleep(2 * time.Second)
	}
}

// get returns nothing if the answer has the tag still.
func get(ctx context.Context, client *http.Client, url string, tag *string) []byte {
	request := must(http.NewRequestWithContext(context.WithoutCancel(ctx), http.MethodGet, url, nil))
	request.Header.Set("If-None-Match", *tag)
	response, err := client.Do(request)
	check(err)
	defer func() { _ = response.Body.Close() }() // it has been read
	if *tag = response.Header.Get("ETag"); response.StatusCode >= http.StatusBadRequest {
		check(fmt.Errorf("%s answers %s", url, response.Status))
	}
	return must(io.ReadAll(response.Body))
}

// peakMemory looks twice a second at what a process and all below it have resident, in megabytes.
func peakMemory(ctx context.Context, pid int) (peak float64) {
	for ; ctx.Err() == nil; time.Sleep(time.Second / 2) {
		peak = max(peak, resident(pid))
	}
	return peak
}

func resident(root int) float64 {
	const parentField, pagesField = 1, 21 // counted from after the name
	children, pages := map[int][]int{}, map[int]int{}
	for _, path := range must(filepath.Glob("/proc/[0-9]*/stat")) {
		stat, _ := os.ReadFile(path) // it may just have ended
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > pagesField {
			pid := must(strconv.Atoi(filepath.Base(filepath.Dir(path))))
			parent := must(strconv.Atoi(fields[parentField]))
			children[parent], pages[pid] = append(children[parent], pid), must(strconv.Atoi(fields[pagesField]))
		}
	}
	var total func(pid int) int
	total = func(pid int) int {
		sum := pages[pid]
		for _, child := range children[pid] {
			if pid != root || pages[child] < pages[root]/2 { // or it has yet to leave the server's memory
				sum += total(child)
			}
		}
		return sum
	}
	return float64(total(root)*os.Getpagesize()) / 1e6
}

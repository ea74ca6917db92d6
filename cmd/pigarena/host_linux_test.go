package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/site"
)

// A hosted contest is "pigarena host" on loopback, to 20 points, in the folder cs.
type hosted struct {
	*node
	webServer
	instructorLink string
}

const smallContest = "target = 20\ngames = 20\nladder-games = 20\nmove-timeout = '1m'\nstart-timeout = '1m'\nmax-tries = 3600\n"

func newHostLab(t *testing.T) *lab {
	t.Helper()
	if need(t, "python3"); testing.Short() {
		t.Skip("hosts a contest")
	}
	t.Parallel()
	l := newEmptyLab(t)
	l.write("cs/contest.toml", smallContest)
	l.write("class.csv", "name,id\nAda Lovell,1\nBo Chen,2\n=Cy,3\n")
	return l
}

func (l *lab) host(args ...string) hosted {
	l.t.Helper()
	n := l.start(nil, "pigarena", append([]string{"host", "cs", "--listen", "127.0.0.1:0"}, args...)...)
	urls := n.says(`^contest (\S+)/\ninstructor (\S+)\n`)
	return hosted{n, webServer{t: l.t, url: urls[1]}, urls[2]}
}

func (l *lab) links() []string {
	return regexp.MustCompile(`http\S+`).FindAllString(l.pigarena("links", "cs").endsWith(l.t, 0).stdout, -1)
}

func holdsAt(total int) string {
	return fmt.Sprintf("def should_hold(a, b, t): return t >= %d\n", total)
}

// ranks waits for so many teams, beside the four house bots.
func (h hosted) ranks(teams int) (ladder host.Ladder) {
	h.t.Helper()
	h.until("the ladder", func() bool {
		ladder = decodePage[host.Ladder](h.t, h.get(http.StatusOK, "/api/ladder"))
		return ladder.Pending == 0 && !ladder.Partial && len(ladder.Standings) == teams+4
	})
	return ladder
}

func TestHostLinksSubmitAndBackup(t *testing.T) {
	l := newHostLab(t)
	l.pigarena("links", "cs").endsWith(t, 2, "there is no contest in cs")
	h := l.host("--roster", "class.csv")
	wantPhrases(t, l.pigarena("links", "cs").stdout, "id,name,link\n1,Ada Lovell,"+h.url+"/enter#", "\n3,'=Cy,")
	links := l.links()
	l.write("mine/bot.py", "from helper import LIMIT\ndef should_hold(a, b, t): return t >= LIMIT\n")
	l.write("mine/helper.py", "LIMIT = 9\n")
	l.write("nb.ipynb", `{"cells": [{"cell_type": "code", "source": ["def should_hold(a, b, t): return t >= 5"]}], "nbformat": 4}`)
	l.write("bad.py", "def choose(a, b, t)\n")
	l.write("big.py", strings.Repeat("#", 3<<20))
	wantPhrases(t, l.pigarena("submit", "mine", "--link", links[0]).endsWith(t, 0).stdout, "Stored for Ada Lovell", "Version 1 can play.")
	wantPhrases(t, l.pigarena("submit", "bad.py", "--link", links[0]).endsWith(t, 1).stdout, "Version 2 cannot play", "SyntaxError")
	l.pigarena("submit", "nb.ipynb", "--link", links[1]).endsWith(t, 0)
	for why, args := range map[string][]string{
		"limit of 2.0 MiB": {"big.py", "--link", links[2]}, "no file or folder": {"none.py", "--link", links[2]},
		"no private link": {"mine", "--link", h.url + "/enter"}, "the instructor's link": {"mine", "--link", h.instructorLink},
	} {
		l.pigarena(append([]string{"submit"}, args...)...).endsWith(t, 2, why)
	}
	ladder := h.ranks(2)
	if _, err := time.Parse(time.RFC3339, ladder.Updated); err != nil || ladder.Seed != "" || ladder.Scoring != "exact" {
		t.Errorf("the ladder is %+v: %v", ladder, err)
	}
	l.pigarena("host", "cs").endsWith(t, 2, "being hosted already")
	l.pigarena("backup", "cs", "copy.zip").endsWith(t, 0, "Saved in copy.zip")
	l.pigarena("backup", "cs", "copy.zip").endsWith(t, 2, "never overwritten")

	ended := h.stop(os.Interrupt)
	wantUnshown(t, ended.stderr, links[0][len(h.url):], "warning")
	l.pigarena("submit", "mine", "--link", links[0]).endsWith(t, 2, "cannot reach")
	verified, _ := l.leaderboard("verify", "cs/ladder/ladder.db")
	wantShown(t, "the record's digest", ladder.Digest, verified.Digest)
	wantShown(t, "its command", "", verified.Rerun)
	wantPhrases(t, l.pigarena("grades", "cs/ladder/ladder.db", "--roster", "cs/ladder/roster.csv", "--config", "cs/contest.toml").endsWith(t, 0).stdout, "Ada Lovell,1,", "Bo Chen,2,")
}

func TestAContestsConfigIsReadOrRefused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("secret.toml", "name = 'Ours'\nplayers = 3\n[[roll]]\nwhen = 'total == 2'\nthen = 'pig-out'\n")
	w.write("contest.toml", "\ufeffTitle = 'CS 101'\r\ndeadline = 2027-03-02T23:59:59-05:00\r\nrules = 'swap'\r\nfinal_rules = 'secret.toml'\r\n"+
		"max-upload = '64 KiB'\r\ncpu-time = '90s'\r\nlate-penalty = '10%'\r\nbots = ['hard']\r\nlisten = ':80'\r\n[rubric]\r\nplays = 7\r\n")
	c, err := readContest(w.path("contest.toml"))
	mustWork(t, err)
	wantShown(t, "the config", "CS 101|2027-03-03 04:59:59 +0000 UTC|Swap|Ours 3|{65536 52428800 120 1m30s}|10|[hard]|7|||1",
		fmt.Sprintf("%s|%v|%s|%s %d|%v|%v|%v|%v|%s|%s|%d", c.Title, c.Deadline.UTC(), c.Settings.Rules.House.Name(), c.FinalRules.House.Name(),
			c.FinalRules.Players, c.Quota, c.LatePenalty, c.Landmarks, c.Rubric.Plays, c.Settings.Seed, c.Settings.Scoring, len(c.Files)))
	for text, why := range map[string]string{
		"deadline = 2027-03-02T23:59:00": "zone", "titel = 'x'": "title", "max-upload = '1GiB'": "1KiB to 32MiB", "final-rules = 'none.toml'": "none.toml",
		"bots = ['cmd:ls']": "house bots", "players = 3\nscoring = 'exact'": "needs the solver", "tls-cert = 'a.pem'": "--tls-key", "public-url = 'pig.edu'": "https://",
	} {
		w := newWorkspace(t)
		w.write("cs/contest.toml", text)
		w.pigarena("host", "cs", "--listen", "127.0.0.1:0").endsWith(t, 2, why)
	}
}

func parcelOf(t *testing.T, code string) *course.Parcel {
	parcel, err := course.Unpack([]course.File{{Name: "bot.py", Content: []byte(code)}}, 1<<20)
	mustWork(t, err)
	return parcel
}

// wantKept has each acknowledged version's text read back, by its id.
func (h hosted) wantKept(link string, acknowledged map[int64]string) {
	h.t.Helper()
	_, secret, _ := strings.Cut(link, "#")
	for id, text := range acknowledged {
		_, _, reply := h.send(http.MethodGet, fmt.Sprint("/api/me/versions/", id), "", "Authorization", "Bearer "+secret)
		wantShown(h.t, "a version", text, *decodePage[[]host.SourceFile](h.t, reply)[0].Text)
	}
}

func TestAKilledHostLosesNothing(t *testing.T) {
	long(t)
	l := newHostLab(t)
	random := rand.New(rand.NewPCG(19, 1))
	acknowledged := []map[int64]string{{}, {}, {}}
	for round := range 6 * len(firstOrAll(1, 2, 3)) {
		h := l.host("--roster", "class.csv")
		var students sync.WaitGroup
		for i, link := range l.links() {
			client, err := site.NewClient(link)
			mustWork(t, err)
			submit := func(n int) error {
				text := fmt.Sprintf("%s# %d %d %d", holdsAt(3+i), i, round, n)
				receipt, err := client.Submit(t.Context(), parcelOf(t, text))
				if err == nil {
					acknowledged[i][receipt.Version] = text
				}
				return err
			}
			mustWork(t, submit(0))
			pause := time.Duration(random.IntN(200)) * time.Millisecond
			students.Go(func() {
				for n := 1; n < 4 && submit(n) == nil; n++ {
					time.Sleep(pause)
				}
			})
		}
		time.Sleep(time.Duration(random.IntN(1<<(2*(round%6)+1))) * time.Millisecond) // from within a write to within the ladder's
		h.stop(os.Kill)
		students.Wait()
	}
	h := l.host()
	for i, link := range l.links() {
		h.wantKept(link, acknowledged[i])
	}
	digest := h.ranks(3).Digest
	h.stop(os.Interrupt)
	l.check(os.RemoveAll(l.path("cs/ladder")))
	wantShown(t, "the digest of a ladder that is played anew", digest, l.host().ranks(3).Digest)
}

func TestAFullDiskRefusesAndLosesNothing(t *testing.T) {
	l := newHostLab(t)
	h := l.host("--roster", "class.csv")
	link := l.links()[0]
	client, err := site.NewClient(link)
	mustWork(t, err)
	limitFiles := func(bytes uint64) {
		l.check(unix.Prlimit(h.node.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	acknowledged, random := map[int64]string{}, rand.New(rand.NewPCG(1, 1))
	submit := func() error {
		text := fmt.Sprintf("%s# %v", holdsAt(5), random.Perm(10_000))
		receipt, err := client.Submit(t.Context(), parcelOf(t, text))
		if err == nil {
			acknowledged[receipt.Version] = text
		}
		return err
	}
	mustWork(t, submit())
	limitFiles(uint64(len(l.recordBytes("cs/contest.db-wal"))) + 100<<10)
	for err == nil {
		err = submit()
	}
	wantPhrases(t, err.Error(), "was not stored", "disk is full")
	h.get(http.StatusOK, "/api/front")
	limitFiles(unix.RLIM_INFINITY)
	mustWork(t, submit())
	h.stop(os.Kill)
	h = l.host()
	h.wantKept(l.links()[0], acknowledged)
	h.ranks(1)
}

// writeCertificate saves one for 127.0.0.1.
func (l *lab) writeCertificate() {
	server := httptest.NewUnstartedServer(nil)
	server.StartTLS()
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	l.check(err)
	l.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	l.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
}

func (l *lab) submitSecurely(link string) {
	l.write("mine.py", holdsAt(5))
	l.start([]string{"SSL_CERT_FILE=" + l.path("cert.pem"), linkVariable + "=" + link}, "pigarena", "submit", "mine.py").wait().endsWith(l.t, 0)
}

func TestAHostSpeaksHTTPS(t *testing.T) {
	l := newHostLab(t)
	l.writeCertificate()
	h := l.host("--roster", "class.csv", "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	wantPhrases(t, h.instructorLink, "https://127.0.0.1:")
	l.submitSecurely(l.links()[0])
}

// The proxy has the manual's own lines.
func TestBrowserReachesAHostThroughATLSProxy(t *testing.T) {
	need(t, "nginx")
	l := newHostLab(t)
	l.writeCertificate()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	l.check(err)
	public := "https://" + free.Addr().String() + "/pig/"
	behind := l.host("--roster", "class.csv", "--public-url", public).says(`Listening on (\S+)\. `)[1]
	var location string
	for _, page := range readManual(t) {
		if i := slices.IndexFunc(page.blocks(), func(b codeBlock) bool { return b.language == "nginx" }); i >= 0 {
			location = strings.Replace(page.blocks()[i].text, "127.0.0.1:8080", behind, 1)
		}
	}
	l.write("nginx.conf", fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
		http { access_log access.log; client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
		server { listen %s ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; %s } }`, free.Addr(), location))
	l.check(free.Close())
	l.start(nil, "nginx", "-p", l.dir, "-c", "nginx.conf", "-e", "stderr").until("its port", func() bool {
		conn, err := net.Dial("tcp", free.Addr().String())
		return err == nil && conn.Close() == nil
	})
	links := l.links()
	b := newTab(t)
	b.browse(links[0], func() {
		b.await("#chips", "Ada Lovell")
		wantShown(t, "the address and the cookies", public+"me", evaluate[string](b, `location.href + document.cookie`))
		b.until(`!code.disabled`)
		b.click("#submit")
		b.await("#standing", "1st")
		b.click(`nav a[href="play"]`)
		b.until(`typeof resume === "function"`)
		b.click("#start")
		b.await("#score-sheet", "your bot")
	})
	l.submitSecurely(links[1])
	log := l.recordBytes("access.log")
	wantPhrases(t, log, "POST /pig/api/enter", public+"me")
	for _, link := range links {
		wantUnshown(t, log, link[strings.Index(link, "#")+1:])
	}
}

func TestAHubPlaysAHostsGames(t *testing.T) {
	long(t)
	l := newHostLab(t)
	l.startHub()
	h := l.host("--roster", "class.csv", "--hub", l.organiserToken)
	l.write("memory.py", "calls = []\ndef should_hold(a, b, t):\n    calls.append(t)\n    return t >= 3 + len(calls) % 9\n")
	l.pigarena("submit", "memory.py", "--link", l.links()[0]).endsWith(t, 0)
	h.says("There are no workers")
	l.worker()
	digest := h.ranks(1).Digest
	h.stop(syscall.SIGTERM)
	l.check(os.RemoveAll(l.path("cs/ladder")))
	h = l.host()
	wantShown(t, "the digest without a hub", digest, h.ranks(1).Digest)
	h.stop(syscall.SIGTERM)

	l.hub.stop(syscall.SIGTERM)
	h = l.host("--hub", l.organiserToken)
	l.write("plain.py", holdsAt(5))
	l.pigarena("submit", "plain.py", "--link", l.links()[1]).endsWith(t, 0)
	h.until("a computed result, with the hub gone", func() bool {
		front := decodePage[host.Front](t, h.get(http.StatusOK, "/api/front"))
		return len(front.Rows) == 5 && front.Pending == 1 // without a budget, the other bot's games are played anew
	})
}

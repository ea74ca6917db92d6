package site

// Who is asking. A link's secret is traded for a session's, which only an HttpOnly cookie holds.

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
	"github.com/pigarena/pigarena/results"
)

// A role has a cookie of its own, so that an instructor can try a student's link in the same browser.
// It also names the role's page.
type role string

const (
	student    role = "me"
	instructor role = "instructor"
)

// cookieName differs between contests, as cookies do not go by port.
func (s *Site) cookieName(who role) string {
	return "pig-" + results.Commitment(s.Facts().FinalSeed)[:8] + "-" + string(who)
}

// setSession ends the session if it is empty.
func (s *Site) setSession(w http.ResponseWriter, who role, session string) {
	const term = 180 * 24 * time.Hour
	cookie := &http.Cookie{Name: s.cookieName(who), Value: session, Path: s.URL.Path, HttpOnly: true,
		Secure: s.URL.Scheme == "https", SameSite: http.SameSiteLaxMode, MaxAge: int(term.Seconds())}
	if session == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}

func (s *Site) session(r *http.Request, who role) string {
	if cookie, err := r.Cookie(s.cookieName(who)); err == nil {
		return cookie.Value
	}
	return ""
}

func isSame(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (s *Site) isInstructor(r *http.Request) bool {
	return isSame(s.session(r, instructor), s.Facts().InstructorSession)
}

// visitor takes a link's secret in place of a cookie, which is how a terminal comes.
func (s *Site) visitor(r *http.Request) (ledger.Student, error) {
	if secret, isGiven := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); isGiven {
		return s.Enter(secret)
	}
	return s.Visitor(s.session(r, student))
}

type studentKey struct{}

// studentOf returns the one whom forStudent has let in.
func studentOf(r *http.Request) ledger.Student {
	return r.Context().Value(studentKey{}).(ledger.Student)
}

func (s *Site) forStudent(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		// A page names its student, since somebody else may have signed in beside it in a shared browser.
		meant := r.URL.Query().Get("as")
		switch who, err := s.visitor(r); {
		case isSame(r.Header.Get("Authorization"), "Bearer "+s.Facts().InstructorLink):
			s.turnAway(w, r, `that is the instructor's link: use a student's, which "pigarena links" prints`)
		case errors.Is(err, host.ErrUnknown), err == nil && meant != "" && meant != fmt.Sprint(who.ID):
			s.turnAway(w, r, "open your private link first; if it no longer works, ask your instructor for a new one")
		case err != nil:
			s.fail(w, r, err)
		default:
			next(w, r.WithContext(context.WithValue(r.Context(), studentKey{}, who)))
		}
	}
}

func (s *Site) forInstructor(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Cache-Control", "no-store"); s.isInstructor(r) {
			next(w, r)
		} else {
			s.turnAway(w, r, "open the instructor's link, which the server prints when it starts")
		}
	}
}

func (s *Site) turnAway(w http.ResponseWriter, r *http.Request, why string) {
	if strings.HasPrefix(r.URL.Path, "/api/") {
		kit.Fail(w, http.StatusUnauthorized, errors.New(why))
		return
	}
	page, _ := render(s, r, "Private", "away.html", why) // the tests render every page
	w.Header().Set("Content-Type", kit.HTML)
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = w.Write(page) // the viewer may have left
}

// An arrival says which page somebody has been let in to.
type arrival struct {
	Page role `json:"page"`
}

// enter lets a good link in however much its address has guessed: 130 bits cannot be hit, and a class shares addresses.
func (s *Site) enter(w http.ResponseWriter, r *http.Request) {
	answer(s, func(r *http.Request) (arrival, error) {
		body, err := read[struct{ Secret string }](r)
		if facts := s.Facts(); err == nil && isSame(body.Secret, facts.InstructorLink) {
			s.setSession(w, instructor, facts.InstructorSession)
			return arrival{instructor}, nil
		} else if err != nil {
			return arrival{}, err
		}
		who, err := s.Enter(body.Secret)
		if errors.Is(err, host.ErrUnknown) {
			err = s.guesses.count(s.addressOf(r), func() error { return errDeadLink })
		} else if err == nil {
			s.setSession(w, student, who.Session)
		}
		return arrival{student}, err
	})(w, r)
}

var errDeadLink = contest.Refuse(host.Unknown, "",
	"this link does not work: check that it was copied whole, or ask your instructor for a new one")

func (s *Site) join(w http.ResponseWriter, r *http.Request) {
	accept(s, func(r *http.Request, body struct{ Code, Name, ID string }) error {
		return s.guesses.count(s.addressOf(r), func() error {
			who, err := s.Join(body.Code, body.Name, body.ID)
			if err == nil {
				s.setSession(w, student, who.Session)
			}
			return err
		})
	})(w, r)
}

func (s *Site) leave(w http.ResponseWriter, _ *http.Request) {
	s.setSession(w, student, "")
	s.setSession(w, instructor, "")
	kit.SendJSON(w, nothing{})
}

// addressOf believes a proxy only on this machine. An IPv6 network counts as one address.
func (s *Site) addressOf(r *http.Request) netip.Prefix {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // the server has set it
	address, forwarded := peer.Addr(), strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	last, err := netip.ParseAddr(strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:]))
	if err == nil && address.IsLoopback() {
		address = last
	}
	network, _ := address.Unmap().Prefix(min(64, address.Unmap().BitLen()))
	return network
}

// guesses limits each address's wrong links and codes.
type guesses struct {
	mu        sync.Mutex
	byAddress map[netip.Prefix]*rate.Limiter
}

// count makes an attempt unless the address has guessed too much. Attempts that overlap may all be made, but then
// run up a debt.
func (g *guesses) count(address netip.Prefix, attempt func() error) error {
	const inARow, mostAddresses = 50, 100_000
	g.mu.Lock()
	if g.byAddress == nil || len(g.byAddress) > mostAddresses {
		g.byAddress = map[netip.Prefix]*rate.Limiter{}
	}
	if g.byAddress[address] == nil {
		g.byAddress[address] = rate.NewLimiter(1, inARow)
	}
	limit := g.byAddress[address]
	g.mu.Unlock()
	if limit.Tokens() < 1 {
		return contest.Refuse(host.TooOften, "", "too many wrong links or codes have come from here: wait a minute")
	}
	err := attempt()
	if errors.Is(err, host.ErrWrongCode) || errors.Is(err, errDeadLink) {
		limit.Reserve()
	}
	return err
}

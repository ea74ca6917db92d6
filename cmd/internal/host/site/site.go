// Package site is a hosted contest's pages and routes, and the client that submits to them.
//
// Every address in a page is relative, and every page lies at the top, so a proxy may put them under any path.
package site

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

//go:embed assets
var files embed.FS

var assets = kit.NewAssets(files)

const (
	maxJSON = 2 * host.MaxDraft // which leaves room for its escapes
	// maxOwnBots bounds the processes that students play against at once.
	maxOwnBots = 64
)

// A Site serves one contest.
type Site struct {
	*host.Contest
	kit.Guard
	URL    *url.URL // at which people reach it, with a closing slash
	Events contest.Events

	guesses       guesses
	front, ladder cache
}

// ParseURL reads the address at which people reach a contest.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil ||
		strings.ContainsAny(text, "?# ") {
		return nil, errors.New("write it as a browser would show it, such as https://pig.example.edu/")
	}
	// As a browser names an origin.
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u.JoinPath("/"), nil
}

// Serve answers until ctx ends.
func (s *Site) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lobby := web.NewLobby(ctx, maxOwnBots, 15*time.Minute, s.offer)
	defer lobby.Close()
	return kit.Serve(ctx, listener, s.handler(lobby), 2*time.Minute)
}

func (s *Site) handler(lobby *web.Lobby) http.Handler {
	s.Hosts, s.Origin = append(s.Hosts, s.URL.Hostname()), s.URL.Scheme+"://"+s.URL.Host
	handler := s.routes(lobby).Handler()
	if prefix := strings.TrimSuffix(s.URL.Path, "/"); prefix != "" { // which a proxy may or may not take off
		under := http.NewServeMux()
		under.Handle("/", handler)
		under.Handle(s.URL.EscapedPath(), http.StripPrefix(prefix, handler))
		handler = under
	}
	return s.Around(handler)
}

// routes come in three groups, and a route's group alone decides who may use it.
func (s *Site) routes(lobby *web.Lobby) kit.Routes {
	all := s.openRoutes()
	for pattern, handler := range s.studentRoutes(lobby) {
		all[pattern] = s.forStudent(handler)
	}
	for pattern, handler := range s.instructorRoutes() {
		all[pattern] = s.forInstructor(handler)
	}
	return all
}

// statuses map each kind of refusal. Any other error is the server's, and its words are for the owner alone.
var statuses = map[contest.Code]int{
	contest.Invalid: http.StatusBadRequest, host.Unknown: http.StatusNotFound, host.Closed: http.StatusConflict,
	host.TooLarge: http.StatusRequestEntityTooLarge, host.TooOften: http.StatusTooManyRequests,
	host.DiskFull: http.StatusInsufficientStorage,
}

func (s *Site) fail(w http.ResponseWriter, r *http.Request, err error) {
	if refusal, ok := errors.AsType[*contest.Refusal](err); ok && statuses[refusal.Code] != 0 {
		kit.Fail(w, statuses[refusal.Code], err)
		return
	}
	if r.Context().Err() == nil {
		s.Events.Remark("", "%s has failed: %v", r.Pattern, err)
	}
	kit.Fail(w, http.StatusInternalServerError,
		errors.New("the server has failed at that, and its log says why: try again, or tell the instructor"))
}

// answer sends a value as JSON.
func answer[T any](s *Site, do func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if value, err := do(r); err != nil {
			s.fail(w, r, err)
		} else {
			kit.SendJSON(w, value)
		}
	}
}

type nothing struct{}

// accept gives a request's JSON to a function that has nothing to say but its error.
func accept[T any](s *Site, do func(*http.Request, T) error) http.HandlerFunc {
	return answer(s, func(r *http.Request) (nothing, error) {
		body, err := read[T](r)
		if err == nil {
			err = do(r, body)
		}
		return nothing{}, err
	})
}

func read[T any](r *http.Request) (body T, _ error) {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxJSON))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); errors.As(err, new(*http.MaxBytesError)) {
		return body, contest.Refuse(host.TooLarge, "", "that is more than the limit of %d KiB", host.MaxDraft>>10)
	} else if err != nil {
		return body, contest.Refuse(contest.Invalid, "", "the request cannot be read: %.200v", err)
	}
	return body, nil
}

// idIn returns 0, which nothing has, for what is no number.
func idIn(r *http.Request) int64 {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	return id
}

// attach makes an answer a file to save.
func attach(w http.ResponseWriter, name, kind string) {
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// readFiles reads a form's files, in memory and up to a limit on them all. It also returns the form's other values.
func readFiles(r *http.Request, limit int64) (files []course.File, values url.Values, _ error) {
	const forHeaders = 64 << 10
	if r.ContentLength > limit+forHeaders {
		return nil, nil, host.ErrTooLarge
	}
	r.Body, values = http.MaxBytesReader(nil, r.Body, limit+forHeaders), url.Values{}
	form, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		var content []byte
		if part, err = form.NextPart(); err == nil {
			content, err = io.ReadAll(part)
		}
		if err == nil && part.FileName() != "" {
			files = append(files, course.File{Name: part.FileName(), Content: content})
		} else if err == nil {
			values.Set(part.FormName(), string(content))
		}
	}
	switch {
	case err == io.EOF: //nolint:errorlint // a form that is cut short wraps it
		return files, values, nil
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, nil, host.ErrTooLarge
	}
	return nil, nil, contest.Refuse(contest.Invalid, "", "the upload did not arrive whole: send it again (%.200v)", err)
}

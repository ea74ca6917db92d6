package site

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/skip2/go-qrcode"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

const maxSheet = 16 << 20

type toggle struct{ On bool }

func (s *Site) instructorRoutes() kit.Routes {
	command := func(do func() error) http.HandlerFunc {
		return answer(s, func(*http.Request) (nothing, error) { return nothing{}, do() })
	}
	all := kit.Routes{
		"GET /instructor": page(s, "Instructor", "instructor.html", rulebook.Examples(), "editor.css", "instructor.css",
			"table.js", "listing.js", "versions.js", "class.js", "student.js", "settings.js", "ending.js",
			"instructor.js"),
		"GET /invite": page(s, "Join", "invite.html", nothing{}, "projector.css", "invite.js"),
		"GET /finale": page(s, "Finale", "finale.html", nothing{},
			"stage.css", "projector.css", "stage.js", "finale.js"),

		"GET /api/class":            answer(s, func(*http.Request) (host.Class, error) { return s.Class() }),
		"GET /api/class/invitation": answer(s, s.invite),
		"POST /api/class/joining":   accept(s, func(_ *http.Request, t toggle) error { return s.SetJoining(t.On) }),
		"POST /api/class/roster":    answer(s, s.loadRoster),
		"GET /api/class/links.csv":  s.serveLinks,
		"POST /api/class/students/{id}": accept(s, func(r *http.Request, edit host.StudentEdit) error {
			return s.EditStudent(idIn(r), edit)
		}),
		"GET /api/class/teams/{id}": answer(s, func(r *http.Request) (host.Team, error) { return s.Team(idIn(r)) }),
		"POST /api/class/teams/{id}": accept(s, func(r *http.Request, edit host.TeamEdit) error {
			return s.EditTeam(idIn(r), edit)
		}),
		"POST /api/class/versions/{id}/accepted": accept(s, func(r *http.Request, t toggle) error {
			return s.Accept(idIn(r), t.On)
		}),
		"POST /api/class/alike": command(s.FindAlike),

		"GET /api/class/settings":   answer(s, func(*http.Request) (host.Form, error) { return s.Form(), nil }),
		"POST /api/class/settings":  accept(s, func(_ *http.Request, form host.Form) error { return s.Edit(form) }),
		"POST /api/class/link":      s.resetInstructor,
		"GET /api/class/backup.zip": s.serveBackup,

		"POST /api/class/close":    command(s.CloseNow),
		"POST /api/class/final":    command(s.RunFinal),
		"POST /api/class/stop":     command(func() error { s.StopTask(); return nil }),
		"POST /api/class/grades":   answer(s, s.grade),
		"POST /api/class/publish":  command(s.Publish),
		"POST /api/class/feedback": accept(s, func(_ *http.Request, t toggle) error { return s.ShowFeedback(t.On) }),
		"POST /api/class/exhibition": answer(s, func(r *http.Request) (*host.Exhibition, error) {
			return s.Exhibit(r.Context())
		}),
		"GET /api/class/files/{file}": func(w http.ResponseWriter, r *http.Request) {
			path, err := s.Download(r.PathValue("file"))
			s.sendFile(w, r, path, err)
		},
	}
	s.addVersionRoutes(all, "class", func(*http.Request) *ledger.Student { return nil })
	return all
}

type invitation struct {
	URL  string `json:"url"`
	Code string `json:"code"`
	QR   []byte `json:"qr"` // a PNG
}

func (s *Site) invite(*http.Request) (i invitation, err error) {
	const pixelsEach = -8
	i.URL, i.Code = s.URL.String()+"join", s.Facts().ClassCode
	i.QR, err = qrcode.Encode(i.URL+"#"+i.Code, qrcode.Medium, pixelsEach)
	return i, err
}

// readSheet returns nil if the form has no file.
func readSheet(r *http.Request) (*course.File, url.Values, error) {
	files, values, err := readFiles(r, maxSheet)
	if errors.Is(err, host.ErrTooLarge) {
		err = contest.Refuse(host.TooLarge, "", "that is over %d MiB: is it the right file?", maxSheet>>20)
	}
	if len(files) == 0 {
		return nil, values, err
	}
	return &files[0], values, err
}

func (s *Site) loadRoster(r *http.Request) ([]string, error) {
	file, _, err := readSheet(r)
	if err != nil || file == nil {
		return nil, cmp.Or(err, contest.Refuse(contest.Invalid, "", "choose the roster's file first"))
	}
	return s.UploadRoster(*file)
}

func (s *Site) grade(r *http.Request) (nothing, error) {
	file, values, err := readSheet(r)
	if err != nil {
		return nothing{}, err
	}
	return nothing{}, s.Grade(file, values.Get("column"))
}

func (s *Site) serveLinks(w http.ResponseWriter, r *http.Request) {
	rows, err := s.Links()
	if err != nil {
		s.fail(w, r, err)
		return
	}
	attach(w, "links.csv", "text/csv; charset=utf-8")
	_, _ = io.WriteString(w, textfile.ByteOrderMark) // without which Excel misreads the names
	_ = csv.NewWriter(w).WriteAll(rows)              // the viewer may have left
}

func (s *Site) resetInstructor(w http.ResponseWriter, r *http.Request) {
	answer(s, func(*http.Request) (string, error) {
		err := s.ResetInstructor()
		facts := s.Facts()
		s.setSession(w, instructor, facts.InstructorSession)
		return host.LinkTo(facts.URL, facts.InstructorLink), err
	})(w, r)
}

func (s *Site) serveBackup(w http.ResponseWriter, r *http.Request) {
	attach(w, time.Now().Format("contest-2006-01-02-1504.zip"), "application/zip")
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // it may be large
	if err := s.Backup(r.Context(), w); err != nil {
		s.Events.Remark("", "a backup has failed: %v", err)
		panic(http.ErrAbortHandler) // so that no browser keeps a part for the whole
	}
}

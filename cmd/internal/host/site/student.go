package site

import (
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

func (s *Site) studentRoutes(lobby *web.Lobby) kit.Routes {
	var blanks []ledger.Draft
	for _, starter := range starters.Installed() {
		blanks = append(blanks, ledger.Draft{File: starter.File, Text: string(starter.Source)})
	}
	all := kit.Routes{
		"GET /me": func(w http.ResponseWriter, r *http.Request) {
			page(s, "My bot", "desk.html", workplace{studentOf(r).ID, blanks}, "strategy.css", "editor.css", "desk.css",
				"strategy.js", "listing.js", "versions.js", "editor.js", "drafts.js", "verdict.js", "desk.js")(w, r)
		},
		"GET /api/me": answer(s, func(r *http.Request) (desk, error) {
			own, err := s.Desk(studentOf(r))
			return desk{own, time.Now()}, err
		}),
		"POST /api/me/name": accept(s, func(r *http.Request, body struct{ Name string }) error {
			return s.Rename(studentOf(r), body.Name)
		}),
		"GET /api/me/drafts": answer(s, func(r *http.Request) ([]ledger.Draft, error) {
			return s.Drafts(studentOf(r))
		}),
		"POST /api/me/drafts": answer(s, func(r *http.Request) (int, error) {
			draft, err := read[ledger.Draft](r)
			if err != nil {
				return 0, err
			}
			return s.SaveDraft(studentOf(r), draft)
		}),
		"POST /api/me/tries": answer(s, func(r *http.Request) (host.Try, error) {
			return s.Try(studentOf(r), upload(r))
		}),
		"POST /api/me/versions": answer(s, func(r *http.Request) (host.Receipt, error) {
			return s.Submit(studentOf(r), upload(r))
		}),
		"POST /api/me/versions/{id}/restore": answer(s, func(r *http.Request) (host.Receipt, error) {
			return s.Restore(studentOf(r), idIn(r))
		}),
	}
	s.addVersionRoutes(all, "me", func(r *http.Request) *ledger.Student { return new(studentOf(r)) })
	maps.Copy(all, lobby.Routes())
	return all
}

// A workplace is what a student's page starts with.
type workplace struct {
	Student  int64          `json:"student"`
	Starters []ledger.Draft `json:"starters"`
}

// A desk comes with the server's clock, which is the one that counts.
type desk struct {
	host.Desk
	Now time.Time `json:"now"`
}

func upload(r *http.Request) host.Upload {
	return func(limit int64) ([]course.File, error) {
		files, _, err := readFiles(r, limit)
		return files, err
	}
}

// addVersionRoutes lets a reader, as in host.Contest.Zip, have a version's files.
func (s *Site) addVersionRoutes(all kit.Routes, group string, reader func(*http.Request) *ledger.Student) {
	pattern := "GET /api/" + group + "/versions/{id}"
	all[pattern] = answer(s, func(r *http.Request) ([]host.SourceFile, error) { return s.Source(reader(r), idIn(r)) })
	all[pattern+"/zip"] = func(w http.ResponseWriter, r *http.Request) {
		zipped, err := s.Zip(reader(r), idIn(r))
		if err != nil {
			s.fail(w, r, err)
			return
		}
		attach(w, "bot.zip", "application/zip")
		_, _ = w.Write(zipped) // the viewer may have left
	}
}

func (s *Site) offer(r *http.Request) web.Offer {
	who := studentOf(r)
	rules, limits := s.Game()
	return web.Offer{Visitor: fmt.Sprint(who.ID), Bots: s.OwnBot(who), Only: &rules, Limits: limits, Links: s.links(r)}
}

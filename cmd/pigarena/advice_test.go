package main

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
)

func TestEveryRefusalIsWrongUsageAndHasItsRemedy(t *testing.T) {
	t.Parallel()
	want := map[contest.Code]string{
		contest.Invalid: "", contest.MissingBot: "", // their own words say all
		contest.NoRecord:       `"pigarena run" writes one`,
		contest.NotARecord:     `that "pigarena run" wrote`,
		contest.Unreadable:     `"pigarena verify"`,
		contest.RecordExists:   `another --out, or finish it with "pigarena resume"`,
		contest.NoRecordFolder: "--no-record",
		contest.Unwritable:     "another --out",
		contest.Unfinished:     "pigarena resume 'my t.db'",
		contest.NoKey:          "--key FILE",
		contest.NoSeed:         "pigarena seed --out FILE",
		contest.NothingToRead:  "--allow-read",
		contest.LoneBot:        "pigarena run 'my t.db' hold:20",
		contest.CannotPlay:     "pigarena check 'my t.db'",
		contest.NoResponse:     "pigarena tune",
		contest.NoGames:        "--scoring adjusted",
		contest.NoStudents:     "pigarena run --field",
		contest.CannotResume:   "--reuse 'my t.db'",
		contest.CannotGrade:    `--field, or play it with "pigarena run --reuse 'my t.db'"`,
		contest.CannotRerun:    "NAME=BOT or --field",
	}
	// The source has the codes, so that a new one cannot be forgotten.
	source, err := os.ReadFile("../internal/contest/contest.go")
	declared := regexp.MustCompile(`Code = "(.+)"`).FindAllStringSubmatch(string(source), -1)
	if err != nil || len(declared) != len(want) {
		t.Fatalf("%d codes are declared, and %d are tested: %v", len(declared), len(want), err)
	}
	for code, says := range want {
		err := new(options).advise(contest.Refuse(code, "my t.db", "the cause"))
		exit, _ := errors.AsType[cmdline.Exit](err)
		remedy, hasCause := strings.CutPrefix(err.Error(), "the cause")
		if exit.Status != exitUsage || !hasCause || !strings.Contains(remedy, says) || (remedy == "") != (says == "") {
			t.Errorf("%s: got status %d and %q, want a remedy with %q", code, exit.Status, err, says)
		}
	}
}

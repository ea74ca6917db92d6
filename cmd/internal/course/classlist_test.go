package course

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAClassListIsReadOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		"Section A\n\nID;Name;Email\n007;Zoë  Ng;z@example.edu\nid;name\n8;=Bo\n":                               "Zoë  Ng|007|z@example.edu|;=Bo|8||;",
		"Student,ID,SIS User ID,Quiz (1)\n  Points Possible,,,10\n\"Ng, Zoë\",101,s7,\n\"Student, Test\",9,,\n": "Ng, Zoë|101||canvas;",
		"LastName,FirstName,ID,Quiz (1)\nPoints Possible,,,10\nNg,Zoë,101,\n":                                   "Ng, Zoë|101||canvas;",
		"Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant 5,Bo,b@example.edu,,20\n":          "Bo|5|b@example.edu|moodle;",
		"name,id\nAda,1\nBo,01\n":                         "the id 01 on lines 2 and 3",
		"name,id\nAda,\n":                                 "line 2 needs both a name and an id",
		"name,id\nAda,1.2E+11\n":                          "a spreadsheet has turned the id",
		"name,id\n":                                       "no students",
		"name,email\nAda,a@b.test\n":                      "no heading row with name and id",
		"Student,ID\nAda,1\n":                             "Ada|1||;",
		"First name,Last name,Student ID\nAda,Lovell,1\n": "Ada Lovell|1||;",
	} {
		path := filepath.Join(t.TempDir(), "class.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		students, err := ReadClassList(path)
		got := ""
		for _, s := range students {
			got += fmt.Sprintf("%s|%s|%s|%s;", s.Name, s.ID, s.Email, s.Platform)
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

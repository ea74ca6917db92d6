package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

var constantCases = []struct{ file, text, want string }{
	{"a.py", "\uFEFFA = 20\r\nB: float = -0.5  # C = 1\r\nD=1_000;\nE = 2 * 3\nF = 1e-3\nG == 4\nH, I = 1, 2", "A=20 B=-0.5 D=1_000 F=1e-3"},
	{"a.py", "'''\nA = 1\n'''\ndef f(\nB=2\n):\n    C = 3\nwert_ä = 4\nD = dict(\nE=5\n)", "wert_ä=4"},
	{"a.js", "const A = 20, B = .5;\nexport let C = -3\nfunction f(D = 1) { const E = 2; }\nconst o = {F: 1}\n// G = 1\nH = 1 + 1", "A=20 B=.5 C=-3"},
	{"A.java", "class A {\n static final int B = 20;\n static float C = 0.5f; static long D = 3L;\n int f() { int E = 1; return E == 2 ? 1 : 0; } }",
		"B=20! C=0.5 D=3!"},
	{"a.c", "#define A 20 // hold\n# define B (-1.5f)\n#define C 1 + 1\nconst int D = 3;\nenum { E = 4, F = 5 };\nint f(void) { for (int i = 0;;) {} }",
		"A=20 B=-1.5 D=3! E=4! F=5!"},
	{"a.cpp", "namespace {\nconstexpr double A{0.25};\n}\nstruct S { int B = 1; };\nint C[] = {7};\nint D = 010, E = 0x10;", "A=0.25"},
	{"a.h", "#define A 1\n", "A=1"},
	{"a.go", "package main\nconst A = 20\nvar B int = 3\nconst (\n\tC = 0.5\n\tD float64 = 2\n)\nfunc f() {\n\tconst E = 1\n\tF := 2\n}", "A=20 B=3! C=0.5 D=2"},
	{"a.ipynb", `{"cells":[{"cell_type":"markdown","source":["A = 1\n"]},{"cell_type":"code","outputs":["B = 9\n"],` +
		`"source":["A = 1\n","s = \"\"\"\n","C = 3\n","\"\"\"\n","B = 2"]},{"cell_type":"code","source":"D = 4\r\nif D:\n\tE = 5\nF = 6"}]}`,
		"A=1 B=2 D=4 F=6"},
	{"a.ipynb", "\uFEFF" + `{"cells":[{"cell_type":"code","source":["print('a\\'(')\n","A = 1\n","f(\n"]},{"cell_type":"code","source":["B = 2"]}]}`, "A=1 B=2"},
	{"a.js", "const open = /\\(/;\nconst A = 1;\nconfig.B = 2;", "A=1"},
	{"A.java", "class A { static float B = 1, C = 2f; double D = 1; }", "B=1f C=2 D=1"},
	{"a.txt", "A = 1", ""},
}

func TestConstantsAreFoundOutsideFunctions(t *testing.T) {
	for _, c := range constantCases {
		var got []string
		for _, found := range lang.FindConstants(c.file, []byte(c.text)) {
			got = append(got, fmt.Sprint(found.Name, "=", c.text[found.Start:found.End], found.Suffix, map[bool]string{true: "!"}[found.Whole]))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s has %v, want %s:\n%s", c.file, got, c.want, c.text)
		}
	}
}

func FuzzConstants(f *testing.F) {
	for _, c := range constantCases {
		f.Add(c.file, c.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, c := range lang.FindConstants(file, []byte(text)) {
			if number := text[c.Start:c.End]; strings.Trim(number, "0123456789_.eE+-") != "" || number == "" {
				t.Errorf("%s is found at %q", c.Name, number)
			}
		}
	})
}

package main

// The manual's examples are run straight from its Markdown.

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
)

// A manualPage is the README or a page under docs.
type manualPage struct{ path, text string }

func readManual(t *testing.T) []manualPage {
	t.Helper()
	root := filepath.Join("..", "..")
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md")) // fails only on a bad pattern
	var pages []manualPage
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, manualPage{path, strings.ReplaceAll(string(text), "\r\n", "\n")})
	}
	return pages
}

// A codeBlock with a title is a file that the page's commands use.
type codeBlock struct{ language, title, text string }

var codeFence = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")

func (p manualPage) blocks() (blocks []codeBlock) {
	for _, match := range codeFence.FindAllStringSubmatch(p.text, -1) {
		blocks = append(blocks, codeBlock{match[1], match[2], match[3]})
	}
	return blocks
}

func TestManualExamples(t *testing.T) {
	if testing.Short() {
		t.Skip("plays whole tournaments")
	}
	t.Parallel()
	for _, page := range readManual(t) {
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			if slices.Contains([]string{"contest.md", "first-bot.md", "grading.md", "bots.md"}, filepath.Base(page.path)) {
				long(t)
			}
			t.Parallel()
			w, blocks := newWorkspace(t), page.blocks()
			if strings.Contains(page.text, "docs/sample-class") {
				copySampleClass(t, w)
			}
			drawn := strings.NewReplacer()
			for i, block := range blocks {
				switch {
				case block.language == "diff":
					editExampleFile(t, w, block)
				case block.title != "":
					saveExampleFile(t, w, block)
				case block.language == "console":
					for _, example := range strings.Split("\n"+block.text, "\n$ ")[1:] {
						command, shown, _ := strings.Cut(drawn.Replace(example), "\n")
						got := runExample(t, w, command, shown)
						if printed := shownCommitment.FindString(shown); printed != "" { // a new seed's, which later examples repeat
							drawn = strings.NewReplacer(strings.TrimPrefix(printed, "Commitment: "), strings.TrimPrefix(shownCommitment.FindString(got), "Commitment: "))
						}
						compareExample(t, command, got, drawn.Replace(shown))
					}
				case block.language == "sql": // the next block shows its rows
					record := regexp.MustCompile("`sqlite3 (\\S+)`").FindStringSubmatch(page.text)[1]
					compareExample(t, block.text, queryExample(t, w.path(record), block.text), blocks[i+1].text)
				}
			}
		})
	}
}

var shownCommitment = regexp.MustCompile(`Commitment: [0-9a-f]{64}`)

// copySampleClass adds a key, so that the pseudonyms are those in the manual.
func copySampleClass(t *testing.T, w workspace) {
	t.Helper()
	need(t, "python3")
	if err := os.CopyFS(w.dir, os.DirFS(filepath.Join("..", "..", "docs", "sample-class"))); err != nil {
		t.Fatal(err)
	}
	w.write("anonymous.key", `{"secret":"AN-EXAMPLE-FOR-THE-MANUAL","bots":{},"runs":{}}`)
}

func readExampleFile(t *testing.T, w workspace, name string) string {
	t.Helper()
	text, err := os.ReadFile(w.path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// editExampleFile applies a diff of one line.
func editExampleFile(t *testing.T, w workspace, block codeBlock) {
	t.Helper()
	before, after, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(block.text, "-"), "\n"), "\n+")
	text := readExampleFile(t, w, block.title)
	if strings.Count(text, before) != 1 {
		t.Fatalf("%s does not have this line once: %s", block.title, before)
	}
	w.write(block.title, strings.Replace(text, before, after, 1))
}

func saveExampleFile(t *testing.T, w workspace, block codeBlock) {
	t.Helper()
	w.write(block.title, block.text)
	switch block.language {
	case "python":
		need(t, "python3")
	case "go":
		goInModule(t, w, "vet", block.title)
	}
}

// goInModule runs go on one of the workspace's files, which can then import this module.
func goInModule(t *testing.T, w workspace, verb, file string) string {
	t.Helper()
	need(t, "go")
	cmd := w.command("go", verb, w.path(file))
	cmd.Dir = ""
	got := capture(cmd)
	if got.status != 0 {
		t.Fatalf("go %s %s: %s", verb, file, got.stderr)
	}
	return got.stdout
}

var shownRerun = regexp.MustCompile(`(?m)^Rerun:  (pigarena run --seed \S+)$`)

// runExample returns stdout, or stderr if the command sends stdout to a file.
func runExample(t *testing.T, w workspace, command, shown string) string {
	t.Helper()
	if rerun := shownRerun.FindStringSubmatch(shown); rerun != nil {
		command = rerun[1] // a bare run draws its seed, and says how to repeat it
	}
	command = strings.Replace(command, "go run ./cmd/pigarena ", "pigarena ", 1) // the README's, before it installs
	command, file, redirected := strings.Cut(command, " > ")
	if strings.HasPrefix(command, "pigarena new python") || strings.HasSuffix(command, ".py") {
		need(t, "python3")
	}
	words, err := shellquote.Split(command)
	switch {
	case err == nil && len(words) == 2 && words[0] == "cat":
		return readExampleFile(t, w, words[1])
	case err == nil && len(words) == 3 && words[0] == "go":
		return goInModule(t, w, words[1], words[2])
	case err != nil || words[0] != "pigarena":
		t.Fatalf("cannot run %q: put it in an sh block", command)
	}
	if len(words) > 1 && words[1] == "check" && !strings.Contains(command, "--time-limit") {
		words = append(words, "--time-limit", "10m") // or a busy machine would skip steps
	}
	got := w.pigarena(words[1:]...)
	want := 0
	if strings.Contains(shown, "cannot play yet") {
		want = exitFailed
	}
	if got.status != want {
		t.Fatalf("%s: status %d\n%s", command, got.status, got.stderr)
	}
	if redirected {
		w.write(file, got.stdout)
		return got.stderr
	} else if words[1] == "grades" && slices.Contains(words, "--out") {
		return got.stderr
	}
	return got.stdout
}

// queryExample prints rows as sqlite3 does.
func queryExample(t *testing.T, path, query string) string {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	rows, err := db.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rows.Close() }()
	columns, _ := rows.Columns() // Scan reports the same trouble
	var lines []string
	for rows.Next() {
		values, targets, cells := make([]sql.NullString, len(columns)), make([]any, len(columns)), make([]string, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			t.Fatal(err)
		}
		for i, value := range values {
			cells[i] = value.String
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

// compareExample lets a line "..." stand for any lines. It ignores blank lines,
// and the note on the sandbox, which differs between machines.
func compareExample(t *testing.T, example, got, shown string) {
	t.Helper()
	significant := func(text string) string {
		return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return line == "" || strings.HasPrefix(line, "Sandbox: ")
		}), "\n") + "\n"
	}
	pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(significant(shown)), "\n"+`\.\.\.`+"\n", "\n(?:.*\n)*")
	if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString("\n" + significant(got)) {
		t.Errorf("%s\nprints:\n%s\nbut the manual shows:\n%s", example, got, shown)
	}
}

func TestManualExplainsEveryFlag(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	for _, command := range newProgram(nil).Commands {
		named := regexp.MustCompile("`pigarena " + command.Name + `\b`)
		for _, flag := range cmdline.FlagNames(command.Flags) {
			mentioned := regexp.MustCompile("--" + flag + "[ `]")
			if !slices.ContainsFunc(pages, func(p manualPage) bool { return named.MatchString(p.text) && mentioned.MatchString(p.text) }) {
				t.Errorf("no page about `pigarena %s` mentions --%s", command.Name, flag)
			}
		}
	}
}

func TestManualSparesBeginnersTheModes(t *testing.T) {
	t.Parallel()
	jargon := regexp.MustCompile(`(?i)\b(modes?|pure|interleaved|sequential)\b`)
	for _, page := range readManual(t) {
		name, word := filepath.Base(page.path), jargon.FindString(page.text)
		if word != "" && (name == "README.md" || name == "first-bot.md") {
			t.Errorf("%s has the word %q", name, word)
		}
	}
}

func TestManualLinksResolve(t *testing.T) {
	t.Parallel()
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range readManual(t) {
		for _, match := range link.FindAllStringSubmatch(codeFence.ReplaceAllString(page.text, ""), -1) {
			path, anchor := page.path, match[2]
			if match[1] != "" {
				path = filepath.Join(filepath.Dir(page.path), match[1])
			}
			target, err := os.ReadFile(path)
			found := anchor == "" || slices.ContainsFunc(heading.FindAllStringSubmatch(string(target), -1), func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			})
			if err != nil || !found {
				t.Errorf("%s: the link %s leads nowhere", page.path, match[0][1:])
			}
		}
	}
}

package handout

import (
	"archive/zip"
	"bytes"
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"os"
	"path"
	"strings"
	"time"
)

// packages are Ubuntu's and Debian's for each language. Gradescope's base images are Ubuntu's.
var packages = map[string]string{"python": "python3", "javascript": "nodejs", "java": "default-jdk-headless",
	"c": "gcc g++ libc6-dev", "go": "golang-go"}

// DefaultLanguages leaves out those whose packages in Ubuntu 22.04, the default image, are too old.
var DefaultLanguages = []string{"python", "java", "c"}

const setup = `#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
chmod +x pigarena
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends %s
# If a language's tools are too old, the build stops here, and no student meets that.
trial=$(mktemp -d)
for language in %s; do
	./pigarena new "$language" "$trial/$language" >/dev/null
	./pigarena check "$trial/$language" --config ` + ConfigFile + ` --max-source 1MiB
done
`

// The result is written after the bot has ended, so that it replaces any file that the bot has left.
const runAutograder = `#!/usr/bin/env bash
# Gradescope runs this for each submission, from beside the folders source, submission and results.
cd "$(dirname "$0")" || exit
result=$(source/pigarena check submission --config source/` + ConfigFile + ` --seed %s --format gradescope)
status=$?
rm -f results/results.json
# Status 1 with a result is a bot that cannot play. Without one, it is the autograder that has failed.
[[ -n $result ]] || exit $status
printf '%%s\n' "$result" >results/results.json
`

// Autograder returns a zip for Gradescope. program is the path of a pigarena for its machines. The practice seed
// gives every upload the same dice, and must not be the contest's.
func (c Contest) Autograder(program, practiceSeed string, languages []string) ([]byte, error) {
	files, err := c.Files()
	binary, unfit := readProgram(program)
	if err := cmp.Or(unfit, err); err != nil {
		return nil, err
	}
	var wanted []string
	for _, language := range languages {
		wanted = append(wanted, packages[language])
	}
	script := fmt.Appendf(nil, setup, strings.Join(wanted, " "), strings.Join(languages, " "))
	files = append(files, File{"setup.sh", script, 0o755},
		File{"run_autograder", fmt.Appendf(nil, runAutograder, practiceSeed), 0o755}, File{"pigarena", binary, 0o755})
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(file.Mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(file.Content)
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

// A ProgramError is a file that Gradescope's machines could not run as pigarena.
type ProgramError struct{ Path string }

func (e ProgramError) Error() string {
	return e.Path + " is not pigarena for Linux on amd64, which Gradescope's machines need"
}

func readProgram(file string) ([]byte, error) {
	if _, err := os.Stat(file); err != nil {
		return nil, err
	}
	info, foreign := buildinfo.ReadFile(file)
	program, err := elf.Open(file)
	if err != nil {
		return nil, ProgramError{file}
	}
	defer func() { _ = program.Close() }() // it was only read
	isLinux := program.OSABI == elf.ELFOSABI_NONE || program.OSABI == elf.ELFOSABI_LINUX
	if foreign != nil || path.Base(info.Path) != "pigarena" || program.Machine != elf.EM_X86_64 || !isLinux {
		return nil, ProgramError{file}
	}
	return os.ReadFile(file)
}

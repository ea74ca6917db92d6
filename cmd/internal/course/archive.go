package course

// A download, zipped or not, as a flat list of files with safe paths.

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
)

// The limits of a download, and of one submission with its zips opened.
const (
	maxFiles, maxBytes                     = 200_000, 4 << 30
	maxSubmissionFiles, maxSubmissionBytes = 5000, 100 << 20
	maxNesting                             = 3
	maxDepth                               = 32
)

// A file is one entry of a download.
type file struct {
	path       string // with forward slashes, and no part that is "." or ".."
	size       int64
	executable bool
	folder     bool
	version    int64  // rises with resubmissions, where the platform numbers them
	refused    string // if set, why the entry is left out
	open       func() (io.ReadCloser, error)
}

func (f file) read() ([]byte, error) {
	r, err := f.open()
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(r, f.size+1))
	if err == nil && int64(len(content)) != f.size {
		err = errors.New("its size is not what was declared")
	}
	return content, cmp.Or(err, r.Close())
}

var (
	errTooMany = fmt.Errorf("it has more than the limit of %d files", maxFiles)
	errTooBig  = fmt.Errorf("it unpacks to more than the limit of %d GiB", maxBytes>>30)
)

// readDownload lists a zip or a folder. The files can be read until done is called.
func readDownload(path string) (files []file, done func(), err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		files, err = listFolder(path)
		return files, func() {}, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is neither a zip nor a folder")
	}
	archive, err := zip.OpenReader(path)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, nil, fmt.Errorf("it is no whole zip file (%w): "+
			"download it again, or unpack it and give the folder", err)
	}
	done = func() { _ = archive.Close() } // it was only read
	if files, err = listZip(&archive.Reader); err != nil {
		done()
	}
	return files, done, err
}

func listFolder(root string) (files []file, err error) {
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	var total int64
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if path == root {
			return err
		}
		_, unmarked := os.Lstat(filepath.Join(path, bots.VirtualEnvironmentMark))
		if unmarked == nil || bots.IsClutter(entry.Name()) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		relative, _ := filepath.Rel(root, path) // path is inside root
		f := newFile(filepath.ToSlash(relative), entry.Type())
		if info, infoErr := entry.Info(); cmp.Or(err, infoErr) != nil {
			f.folder, f.refused = false, "it cannot be read"
		} else if !f.folder {
			f.size, f.executable = info.Size(), info.Mode()&0o111 != 0
		}
		f.open = func() (io.ReadCloser, error) { return os.Open(path) }
		files, total = append(files, f), total+min(f.size, maxSubmissionBytes)
		return checkTotals(len(files), total)
	})
	return files, err
}

func inClutter(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), bots.IsClutter)
}

func checkTotals(count int, size int64) error {
	switch {
	case count > maxFiles:
		return errTooMany
	case size > maxBytes:
		return errTooBig
	}
	return nil
}

func listZip(archive *zip.Reader) (files []file, err error) {
	var total int64
	var environments []string
	for _, entry := range archive.File {
		f := newFile(strings.ReplaceAll(zipName(entry), `\`, "/"), entry.Mode())
		f.size, f.executable = int64(min(entry.UncompressedSize64, maxBytes+1)), entry.Mode()&0o111 != 0
		f.open = entry.Open
		if entry.Flags&1 != 0 {
			f.refused = "it is protected by a password"
		}
		total += f.size
		if err := checkTotals(len(archive.File), total); err != nil {
			return nil, err
		}
		dir, ok := strings.CutSuffix(f.path, "/"+bots.VirtualEnvironmentMark)
		if ok && len(environments) < results.MaxBots {
			environments = append(environments, dir+"/")
		}
		if f.path != "" && !inClutter(f.path) {
			files = append(files, f)
		}
	}
	return slices.DeleteFunc(files, func(f file) bool {
		return slices.ContainsFunc(environments, func(dir string) bool { return strings.HasPrefix(f.path+"/", dir) })
	}), nil
}

// zipName reads a name as macOS writes it (UTF-8, unmarked) and as Windows does (in the code page of DOS).
func zipName(entry *zip.File) string {
	const unicodePath = 0x7075
	for extra := entry.Extra; len(extra) >= 4; {
		tag, end := binary.LittleEndian.Uint16(extra), min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:])))
		if tag == unicodePath && end > 9 && utf8.Valid(extra[9:end]) {
			return string(extra[9:end])
		}
		extra = extra[end:]
	}
	if !entry.NonUTF8 || textfile.IsUnicode(entry.Name) {
		return strings.ToValidUTF8(entry.Name, "_")
	}
	name, _ := charmap.CodePage850.NewDecoder().String(entry.Name) // every byte has a meaning
	return name
}

var driveLetter, controlCharacter = regexp.MustCompile(`^[A-Za-z]:/`), regexp.MustCompile(`\p{Cc}`)

func newFile(name string, mode fs.FileMode) file {
	f := file{folder: mode.IsDir() || strings.HasSuffix(name, "/")}
	parts := strings.Split(norm.NFC.String(strings.ToValidUTF8(name, "_")), "/")
	switch {
	case slices.Contains(parts, "..") || strings.HasPrefix(name, "/") || driveLetter.MatchString(name):
		f.refused = "its path leads outside its folder"
	case mode&fs.ModeSymlink != 0:
		f.refused = "it is a link"
	case !f.folder && !mode.IsRegular():
		f.refused = "it is no ordinary file"
	case len(parts) > maxDepth:
		f.refused = fmt.Sprintf("it lies more than %d folders deep", maxDepth)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." || part == ".." })
	f.path = controlCharacter.ReplaceAllString(strings.Join(parts, "/"), "_")
	f.folder = f.folder && f.refused == ""
	return f
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// openZip lists a zip that is itself a file of the download.
func openZip(f file) ([]file, error) {
	content, err := f.read()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	return listZip(archive)
}

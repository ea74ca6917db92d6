package course

// One submission that is handed to the arena itself, with no platform in between.

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const maxUploadFiles = 500

// A File is one that was uploaded, or one of a Parcel's.
type File struct {
	Name    string
	Content []byte
}

// A Parcel is a bot's files.
type Parcel struct {
	Notes    []string // what was left out or renamed
	contents map[string]content
}

// Unpack opens the zips among some files, and tidies them as an import does. They may come to so many bytes.
func Unpack(uploaded []File, limit int64) (*Parcel, error) {
	s := new(submission)
	for _, upload := range uploaded {
		f := newFile(strings.ReplaceAll(upload.Name, `\`, "/"), 0)
		f.size, f.executable = int64(len(upload.Content)), bytes.HasPrefix(upload.Content, []byte("\x7fELF"))
		f.open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(upload.Content)), nil }
		if f.path != "" && !inClutter(f.path) {
			s.files = append(s.files, f)
		}
	}
	return s.parcel(limit)
}

// ReadParcel is Unpack for a file or folder.
func ReadParcel(source string, limit int64) (*Parcel, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, err
	}
	s := new(submission)
	if info.IsDir() {
		s.files, err = listFolder(source)
	} else {
		f := newFile(filepath.Base(source), info.Mode())
		f.size, f.executable = info.Size(), info.Mode()&0o111 != 0
		f.open = func() (io.ReadCloser, error) { return os.Open(source) }
		s.files = []file{f}
	}
	if err != nil {
		return nil, err
	}
	return s.parcel(limit)
}

func (s *submission) parcel(limit int64) (*Parcel, error) {
	u := unpacker{submission: s, mostFiles: maxUploadFiles, mostBytes: limit}
	for _, f := range s.files {
		if isZip(f.path) && f.size <= 2*limit { // only what it holds counts, and it need not be smaller than that
			u.count, u.size = u.count-1, max(u.size-f.size, -2*limit)
		}
	}
	contents, err := u.unpack("")
	maps.DeleteFunc(contents, func(name string, _ content) bool { return strings.HasPrefix(name, supersededDir) })
	for name := range contents {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, isFile := contents[dir]; isFile {
				return nil, fmt.Errorf("%s is both a file and a folder in it", abridge(dir, 80))
			}
		}
	}
	if err == nil && len(contents) == 0 {
		err = errors.New(strings.Join(append([]string{"it has no files"}, s.notes[:min(len(s.notes), 3)]...), "; "))
	}
	return &Parcel{s.notes[:min(len(s.notes), 10)], contents}, err
}

// OpenParcel reads what Zip wrote.
func OpenParcel(zipped []byte) (*Parcel, error) {
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return nil, err
	}
	p := &Parcel{contents: map[string]content{}}
	for _, entry := range archive.File {
		text, err := file{size: int64(entry.UncompressedSize64), open: entry.Open}.read()
		if err != nil {
			return nil, err
		}
		p.contents[entry.Name] = content{text, entry.Mode()&0o111 != 0}
	}
	return p, nil
}

// Files returns them in order of name.
func (p *Parcel) Files() (files []File) {
	for _, name := range slices.Sorted(maps.Keys(p.contents)) {
		files = append(files, File{name, p.contents[name].bytes})
	}
	return files
}

// Size is about what the files take on a disk.
func (p *Parcel) Size() (size int64) {
	const block = 4 << 10
	for name, c := range p.contents {
		size += int64(len(c.bytes) + block*(1+strings.Count(name, "/")))
	}
	return size
}

// Zip returns the same bytes for the same files.
func (p *Parcel) Zip() []byte {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, f := range p.Files() {
		header := &zip.FileHeader{Name: f.Name, Method: zip.Deflate}
		header.SetMode(p.contents[f.Name].mode())
		entry, _ := archive.CreateHeader(header) // a buffer cannot fail, and the names are short
		_, _ = entry.Write(f.Content)
	}
	_ = archive.Close()
	return zipped.Bytes()
}

func (c content) mode() fs.FileMode {
	if c.executable {
		return 0o750
	}
	return 0o640
}

// Write puts the files in a folder, which it makes.
func (p *Parcel) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return cmp.Or(writeContents(root, ".", p.contents), root.Close())
}

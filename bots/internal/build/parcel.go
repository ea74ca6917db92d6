package build

// A parcel is a bot's files in a zip, for another machine. A folder's lie under "folder/".

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
)

const parcelFolder = "folder"

// Pack writes exactly the files that were hashed.
func (s *Source) Pack(w io.Writer) error {
	parcel := zip.NewWriter(w)
	for _, file := range s.files {
		header := &zip.FileHeader{Name: path.Join(parcelFolder, file), Method: zip.Deflate}
		if !s.Folder {
			header.Name = "bot" + path.Ext(file) // its own name may be its author's
		}
		if header.SetMode(0o600); IsExecutable(s.path(file)) {
			header.SetMode(0o700)
		}
		entry, err := parcel.CreateHeader(header)
		if err == nil {
			err = copyFile(entry, s.path(file))
		}
		if err != nil {
			return err
		}
	}
	return parcel.Close()
}

// Unpacked returns the file or folder that a parcel was unpacked to in dir, if its content has that hash.
func Unpacked(dir, hash string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if len(entries) == 1 {
		if source, err := Inspect(filepath.Join(dir, entries[0].Name())); err == nil && source.Hash == hash {
			return source.Path, nil
		}
	}
	return "", errors.New("a bot's files do not match their hash")
}

// Unpack writes a parcel's files into an empty folder, and nowhere else.
func Unpack(parcel []byte, dir string) error {
	archive, err := zip.NewReader(bytes.NewReader(parcel), int64(len(parcel)))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // each file has been closed
	if len(archive.File) == 0 {
		return root.Mkdir(parcelFolder, 0o700)
	}
	room := uint64(maxBytes)
	for _, entry := range archive.File {
		if len(archive.File) > maxFiles || entry.UncompressedSize64 > room {
			return fmt.Errorf("a bot's files are past the limit of %d files and %d MiB", maxFiles, maxBytes>>20)
		}
		room -= entry.UncompressedSize64
		if err := unpackFile(entry, root); err != nil {
			return err
		}
	}
	return nil
}

// unpackFile does not read the zip as an fs.FS, which refuses a name that is not UTF-8.
func unpackFile(entry *zip.File, root *os.Root) error {
	r, err := entry.Open()
	if err != nil {
		return err
	}
	content, err := io.ReadAll(r) // fails past the declared size
	if err := cmp.Or(err, r.Close(), root.MkdirAll(path.Dir(entry.Name), 0o700)); err != nil {
		return err
	}
	return root.WriteFile(entry.Name, content, entry.Mode().Perm()&0o700|0o600)
}

package build

// A parcel is a bot's files in a zip, for another machine. A folder's lie under "folder/".

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
)

const parcelFolder = "folder"

// Pack returns the parcel of a snapshot that has that hash, or else of the original, if that still has it.
func Pack(original, hash string) ([]byte, error) {
	var places []string
	for place, itsHash := range snapshots.Range {
		if itsHash == hash {
			places = append(places, place.(string))
		}
	}
	for _, place := range append(places, original) {
		var parcel bytes.Buffer
		// Another tournament may remove its snapshot meanwhile, or a bot have written in it.
		if source, err := Inspect(place); err == nil && source.Hash == hash && source.pack(&parcel) == nil {
			return parcel.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("the bot %s has changed since the run began: restore it", original)
}

// pack writes exactly the files that were hashed.
func (s *Source) pack(w io.Writer) error {
	parcel := zip.NewWriter(w)
	for _, file := range s.files {
		header := &zip.FileHeader{Name: path.Join(parcelFolder, file), Method: zip.Deflate}
		if !s.Folder {
			header.Name = "bot" + path.Ext(file) // its own name may be its author's
		}
		header.SetMode(0o600)
		if IsExecutable(s.path(file)) {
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

// Receive returns the file or folder with that hash in dir, where it unpacks what fetch returns if need be.
func Receive(dir, hash string, fetch func() ([]byte, error)) (path string, err error) {
	check := func() (err error) {
		path, err = unpacked(dir, hash)
		return err
	}
	err = keep(dir, check, func(_, out string) error {
		parcel, err := fetch()
		if err != nil {
			return err
		}
		return unpack(parcel, out)
	})
	return path, err
}

// unpacked returns the file or folder that a parcel was unpacked to in dir, if its content has that hash.
func unpacked(dir, hash string) (string, error) {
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

// unpack writes a parcel's files into an empty folder, and nowhere else.
func unpack(parcel []byte, dir string) error {
	archive, err := zip.NewReader(bytes.NewReader(parcel), int64(len(parcel)))
	if err != nil {
		return err
	}
	if len(archive.File) == 0 {
		return os.Mkdir(filepath.Join(dir, parcelFolder), 0o700)
	}
	room := uint64(maxBytes)
	for _, entry := range archive.File {
		if len(archive.File) > maxFiles || entry.UncompressedSize64 > room {
			return fmt.Errorf("a bot's files are past the limit of %d files and %d MiB", maxFiles, maxBytes>>20)
		}
		room -= entry.UncompressedSize64
		// A parcel makes no links, so a local name stays inside. An fs.FS would refuse one that is not UTF-8.
		if !filepath.IsLocal(entry.Name) {
			return fmt.Errorf("a bot's file cannot be called %.80q", entry.Name)
		}
		content, err := entry.Open() // reading fails past the declared size
		if err != nil {
			return err
		}
		err = writeFile(filepath.Join(dir, entry.Name), entry.Mode(), content)
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

// A bundle is the one folder in an archive. It holds nothing of the machine
// that made it: no owner, umask, clock or time zone.
type bundle struct {
	name      string
	committed time.Time
	files     []file
}

type file struct {
	path    string // with slashes, inside the folder
	mode    fs.FileMode
	content []byte
}

func (b bundle) writeTarGz(w io.Writer) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range b.files {
		name, size := b.name+"/"+f.path, int64(len(f.content))
		header := &tar.Header{Name: name, Mode: int64(f.mode), Size: size, ModTime: b.committed}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func (b bundle) writeZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, f := range b.files {
		header := &zip.FileHeader{Name: b.name + "/" + f.path, Method: zip.Deflate, Modified: b.committed.UTC()}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}

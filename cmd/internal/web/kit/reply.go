package kit

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// The types of content.
const (
	HTML = "text/html; charset=utf-8"
	JSON = "application/json"
)

// SendJSON answers with a value.
func SendJSON[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", JSON)
	_ = json.NewEncoder(w).Encode(value) // the viewer may have left
}

// A Failure is the body of every answer that is an error.
type Failure struct {
	Error string `json:"error"`
}

// Fail answers with an error.
func Fail(w http.ResponseWriter, status int, err error) {
	w.Header().Set("Content-Type", JSON)
	w.WriteHeader(status)
	SendJSON(w, Failure{fmt.Sprint(err)})
}

// Packed is a response, compressed once for everybody, or the error that there is none.
type Packed struct {
	plain, zipped []byte
	Err           error
}

// Pack takes what a function that makes a body returns.
func Pack(body []byte, err error) Packed {
	var zipped bytes.Buffer
	w, _ := gzip.NewWriterLevel(&zipped, gzip.BestSpeed) // neither the level nor a buffer can fail
	_, _ = w.Write(body)
	_ = w.Close()
	return Packed{body, zipped.Bytes(), err}
}

// Send answers with the body, which is of a kind such as HTML.
func (body Packed) Send(w http.ResponseWriter, r *http.Request, kind string) {
	if body.Err != nil {
		Fail(w, http.StatusInternalServerError, body.Err)
		return
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		body.plain = body.zipped
	}
	_, _ = w.Write(body.plain) // the viewer may have left
}

// IsKnown tags an answer. If the viewer has that one already, it says so and returns true.
func IsKnown(w http.ResponseWriter, r *http.Request, tag string) bool {
	w.Header().Set("ETag", `"`+tag+`"`)
	if !strings.Contains(r.Header.Get("If-None-Match"), `"`+tag+`"`) { // a proxy may have marked it as weak
		return false
	}
	w.WriteHeader(http.StatusNotModified)
	return true
}

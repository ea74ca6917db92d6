package site

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

// A Client is one student, away from a browser. Whatever it fails at is a *contest.Refusal.
type Client struct {
	base, secret string
	HTTP         *http.Client
}

var privateLink = regexp.MustCompile(`^<?(https?://[^#\s]+/)enter#([A-Z2-7]{26})[>.]?$`)

// NewClient takes a private link.
func NewClient(link string) (*Client, error) {
	parts := privateLink.FindStringSubmatch(strings.TrimSpace(link))
	if parts == nil {
		return nil, errors.New("that is no private link: copy all of it, with the 26 characters after its #")
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // the secret is for this site
	return &Client{parts[1], parts[2], &http.Client{Timeout: 2 * time.Minute, CheckRedirect: stay}}, nil
}

func call[T any](ctx context.Context, c *Client, path string, parcel *course.Parcel) (value T, _ error) {
	method, body := http.MethodGet, new(bytes.Buffer)
	form := multipart.NewWriter(body)
	if parcel != nil {
		file, _ := form.CreateFormFile("file", "bot.zip") // a buffer cannot fail
		_, _ = file.Write(parcel.Zip())
		method, _ = http.MethodPost, form.Close()
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return value, contest.AsInvalid(err)
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Authorization", "Bearer "+c.secret)
	response, err := c.HTTP.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return value, cmp.Or(context.Cause(ctx),
			contest.Refuse(contest.Invalid, "", "cannot reach %s: %w", c.base, failed.Err))
	}
	defer func() { _ = response.Body.Close() }() // it has only been read
	decoder := json.NewDecoder(io.LimitReader(response.Body, 64<<20))
	var failure kit.Failure
	if response.StatusCode == http.StatusOK && decoder.Decode(&value) == nil {
		return value, nil
	} else if decoder.Decode(&failure) != nil || failure.Error == "" {
		failure.Error = fmt.Sprintf("%s answers %s, and not as a contest does", c.base, response.Status)
	}
	return value, contest.AsInvalid(errors.New(failure.Error))
}

// Desk returns the student's.
func (c *Client) Desk(ctx context.Context) (host.Desk, error) {
	return call[host.Desk](ctx, c, "api/me", nil)
}

// Try begins one, which Desk then follows.
func (c *Client) Try(ctx context.Context, parcel *course.Parcel) (host.Try, error) {
	return call[host.Try](ctx, c, "api/me/tries", parcel)
}

// Submit returns once the files are stored.
func (c *Client) Submit(ctx context.Context, parcel *course.Parcel) (host.Receipt, error) {
	return call[host.Receipt](ctx, c, "api/me/versions", parcel)
}

// Await returns a version once it has a verdict. It waits through a restart of the server.
func (c *Client) Await(ctx context.Context, version int64) (host.Version, error) {
	const patience = time.Minute
	for pause, answered := 100*time.Millisecond, time.Now(); ; pause = min(pause*3/2, 2*time.Second) {
		select {
		case <-ctx.Done():
			return host.Version{}, context.Cause(ctx)
		case <-time.After(pause):
		}
		desk, err := c.Desk(ctx)
		i := slices.IndexFunc(desk.Team.Versions, func(v host.Version) bool { return v.ID == version })
		switch {
		case i >= 0 && desk.Team.Versions[i].State != host.Unjudged:
			return desk.Team.Versions[i], nil
		case i >= 0 && !desk.Team.Removed:
			answered = time.Now()
		case time.Since(answered) > patience:
			return host.Version{}, cmp.Or(err, errors.New("it is no longer in the contest"))
		}
	}
}

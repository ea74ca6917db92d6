package main

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
)

func seedCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "seed",
		Usage:     "make a secret seed, and a commitment to publish before the deadline",
		UsageText: "pigarena seed [--out FILE]",
		Description: `Example:
  pigarena seed --out seed.txt           publish the commitment that this prints
  pigarena run --field class --seed-file seed.txt --out final.db
  pigarena verify final.db --commitment HEX`,
		Flags: []cli.Flag{
			textFlag(general, "out", "save the seed in a new `FILE`, and print only the commitment", ""),
			formatFlag(results.Table, results.JSON),
		},
		Action: func(c *cli.Context) error { return makeSeed(newOptions(c), out) },
	}
}

func makeSeed(o *options, out *console) error {
	format, path := o.format(results.Table, results.JSON), o.path("out")
	if _, err := arguments(o.Context); err != nil || o.err != nil {
		return cmp.Or(err, o.err)
	}
	var made struct {
		Seed       string `json:"seed,omitempty"`
		Commitment string `json:"commitment"`
	}
	made.Seed = randomSeed()
	made.Commitment = results.Commitment(made.Seed)
	shown := made.Seed
	if path != "" {
		if err := saveSeed(path, made.Seed); err != nil {
			return err
		}
		made.Seed, shown = "", "saved in "+path
	}
	if format == results.JSON {
		return results.WriteJSON(out.stdout, made)
	}
	out.say("Keep the seed secret until every bot is in. Publish the commitment now.")
	return out.print("Seed:       "+shown, "Commitment: "+made.Commitment)
}

func saveSeed(path, seed string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return usagef("%s already exists, and may hold a seed that you need: choose another name", path)
	} else if err != nil {
		return usagef("cannot save the seed: %w", err)
	}
	_, err = file.WriteString(seed + "\n")
	return cmp.Or(err, file.Sync(), file.Close())
}

func randomSeed() string {
	var bits [16]byte
	_, _ = rand.Read(bits[:]) // never fails
	return hex.EncodeToString(bits[:])
}

func (o *options) hasSeed() bool { return o.IsSet("seed") || o.IsSet("seed-file") }

func (o *options) seed() string {
	switch {
	case o.IsSet("seed") && o.IsSet("seed-file"):
		o.fail(errors.New("--seed and --seed-file are both given: keep one"))
	case o.IsSet("seed"):
		return norm.NFC.String(o.String("seed")) // so that seeds which look alike are alike
	case o.IsSet("seed-file"):
		seed, err := readSeed(o.path("seed-file"))
		o.fail(err)
		return norm.NFC.String(seed)
	}
	return randomSeed()
}

func readSeed(path string) (string, error) {
	text, err := textfile.Read(path, 16<<10)
	// Ctrl-Z ends some Windows files, and a zero-width space comes along with pasted text.
	seed := strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\x1a\u200b\ufeff", r) })
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the seed: %w", err)
	case seed == "":
		return "", fmt.Errorf(`the seed file %s is empty: "pigarena seed --out FILE" makes one`, path)
	case strings.Contains(seed, "\n"):
		return "", fmt.Errorf(`the seed file %s has several lines: it must hold the seed alone, as "pigarena seed --out FILE" writes it`, path)
	}
	return seed, nil
}

// guessable reports whether trying all seeds of this length and alphabet is within a bot's reach.
func guessable(seed string) bool {
	const safeBits = 72
	alphabet := 0.0
	for _, class := range []struct {
		size float64
		has  func(rune) bool
	}{{10, unicode.IsDigit}, {26, unicode.IsLetter}, {10, func(r rune) bool { return !unicode.IsDigit(r) && !unicode.IsLetter(r) }}} {
		if strings.ContainsFunc(seed, class.has) {
			alphabet += class.size
		}
	}
	return float64(len([]rune(seed)))*math.Log2(alphabet) < safeBits
}

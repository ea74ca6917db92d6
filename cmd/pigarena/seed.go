package main

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
)

func seedCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "seed",
		Usage:     "make a secret seed, and a commitment to publish before the deadline",
		ArgsUsage: "[--out FILE]",
		Description: `Examples:
  # publish the commitment that this prints
  pigarena seed --out seed.txt
  # after the deadline
  pigarena run --field class --seed-file seed.txt --out final.db
  pigarena verify final.db --commitment HEX`,
		Flags: []cli.Flag{
			cmdline.Text(general, "out", "save the seed in a new `FILE`, and print only the commitment", ""),
			formatFlag(results.Table, results.JSON),
		},
		Action: action(out, makeSeed),
	}
}

func makeSeed(o *options, out *terminal.Console) error {
	format, path := o.format(), o.path("out")
	if o.err != nil {
		return o.err
	}
	var made struct {
		Seed       string `json:"seed,omitempty"`
		Commitment string `json:"commitment"`
	}
	made.Seed = randomSeed()
	made.Commitment = results.Commitment(made.Seed)
	shown := made.Seed
	if path != "" {
		if err := createFile(path, []byte(made.Seed+"\n"), 0o600, "may hold a seed that you need: choose another name"); err != nil {
			return err
		}
		made.Seed, shown = "", "saved in "+path
	}
	if format == results.JSON {
		return results.WriteJSON(out, made)
	}
	out.Say("Keep the seed secret until every bot is in. Publish the commitment now.")
	return out.Print("Seed:       "+shown, "Commitment: "+made.Commitment)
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

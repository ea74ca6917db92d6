package bots

import (
	"os"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/bots/internal/lang"
)

// A Constant is a name that a bot's source gives a plain number, outside any function.
type Constant struct {
	Name  string
	Value float64
	// File is relative to the bot's folder, with forward slashes, or else the name of its one file.
	File string
	// Start and End are the offsets of the number in the file.
	Start, End int
	// Whole is set if its type holds no fraction.
	Whole bool
	// Suffix must follow a number with a point in its place, as Java's f.
	Suffix string
}

// Constants lists those of a file or folder, with the content of each file that has any.
func Constants(path string) (constants []Constant, files map[string][]byte, _ error) {
	source, err := build.Inspect(path)
	if err == nil {
		err = source.Unusable()
	}
	if err != nil {
		return nil, nil, err
	}
	files = map[string][]byte{}
	for file, location := range source.Programs() {
		content, err := os.ReadFile(location)
		if err != nil {
			return nil, nil, err
		}
		for _, c := range lang.FindConstants(file, content) {
			number := strings.ReplaceAll(string(content[c.Start:c.End]), "_", "")
			if value, err := strconv.ParseFloat(number, 64); err == nil {
				constants = append(constants, Constant{c.Name, value, file, c.Start, c.End, c.Whole, c.Suffix})
				files[file] = content
			}
		}
	}
	return constants, files, nil
}

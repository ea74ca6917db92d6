package lang

// The loop of a C or C++ function reports the stack of an error as addresses. The program's own debugging
// information turns them into lines.

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func traceC(b Build) func(string) string {
	load := sync.OnceValues(func() (*dwarf.Data, uint64) { return readDebugging(b.binary()) })
	var places sync.Map // by distance, as a bot errs in few places and may do so very often
	return func(text string) string {
		text, stack, _ := strings.Cut(text, "\n@")
		data, anchor := load()
		var lines []string
		for frame := range strings.SplitSeq(stack, "\n@") {
			distance, err := strconv.ParseInt(frame, 10, 64)
			if err != nil || data == nil {
				break
			}
			known, ok := places.Load(distance)
			if !ok {
				known = linesAt(data, anchor+uint64(distance))
				places.Store(distance, known)
			}
			lines = append(lines, known.([]string)...)
		}
		return strings.Join(append([]string{text}, slices.Compact(lines)...), "\n\tat ")
	}
}

// readDebugging also returns the address of pig_ask. A program that has neither gets traces without lines.
func readDebugging(program string) (*dwarf.Data, uint64) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, 0
	}
	defer func() { _ = file.Close() }() // it was only read
	symbols, _ := file.Symbols()
	data, err := file.DWARF()
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "pig_ask" })
	if err != nil || i < 0 {
		return nil, 0
	}
	return data, symbols[i].Value
}

// linesAt returns the bot's own lines at an address: the innermost, and then the calls that were inlined there.
func linesAt(data *dwarf.Data, address uint64) (lines []string) {
	entries := data.Reader()
	unit, err := entries.SeekPC(address)
	if err != nil {
		return nil
	}
	table, err := data.LineReader(unit)
	if table == nil || err != nil {
		return nil
	}
	folder, _ := unit.Val(dwarf.AttrCompDir).(string)
	add := func(file *dwarf.LineFile, line int64) {
		name := strings.TrimPrefix(path.Clean(file.Name), folder+"/")
		if !path.IsAbs(name) && !strings.HasPrefix(name, "pigarena") {
			lines = slices.Insert(lines, 0, fmt.Sprintf("%s:%d", name, line))
		}
	}
	for entry, _ := entries.Next(); entry != nil && entry.Tag != dwarf.TagCompileUnit; entry, _ = entries.Next() {
		ranges, _ := data.Ranges(entry)
		file, isCall := entry.Val(dwarf.AttrCallFile).(int64)
		line, _ := entry.Val(dwarf.AttrCallLine).(int64)
		covers := slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] })
		if files := table.Files(); isCall && covers && file >= 0 && int(file) < len(files) && files[file] != nil {
			add(files[file], line)
		}
	}
	// SeekPC takes the rows to be in order, which those of several sections are not.
	for last, row := (dwarf.LineEntry{EndSequence: true}), (dwarf.LineEntry{}); table.Next(&row) == nil; last = row {
		if !last.EndSequence && last.File != nil && last.Address <= address && address < row.Address {
			add(last.File, int64(last.Line))
			break
		}
	}
	return lines
}

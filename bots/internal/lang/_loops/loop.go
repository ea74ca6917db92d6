// The protocol loop of a Go function. It shares the bot's package, so all of its names start with pig.
// A generated file adds pigCall, pigYes (the letter for true, or 0 for choose) and pigReadsRolls.
package main

import (
	pigbufio "bufio"
	pigbytes "bytes"
	pigjson "encoding/json"
	pigfmt "fmt"
	pigrand "math/rand"
	pigos "os"
	pigpath "path"
	pigruntime "runtime"
	pigstrings "strings"
)

// pigArena is for the bot to read.
var pigArena struct {
	Opponents []int
	// TurnsAfter is how many players move after this one in a final round, or -1 before it.
	TurnsAfter int
	Variant    string
	Target     int
	Players    int
	FinalRound bool `json:"final_round"`
	// House is empty under a built-in variant.
	House struct {
		Name, Text string
		Outcomes   []struct {
			Add    int
			Then   string
			Chance float64
		}
	}
}

// pigColumn returns the numbers of a key's lists, with -1 for null.
func pigColumn(line []byte, key string) (values []int) {
	_, text, _ := pigbytes.Cut(line, []byte(`"`+key+`":`))
	value, isNumber := 0, false
	for _, c := range text {
		switch {
		case c == '"':
			return values
		case c >= '0' && c <= '9':
			value, isNumber = 10*value+int(c-'0'), true
		case c == 'n':
			values = append(values, -1)
		case isNumber:
			values, value, isNumber = append(values, value), 0, false
		}
	}
	return values
}

// pigAsk returns a letter, and with e or v a text if one is wanted.
func pigAsk(given [5]int, wantsText bool) (letter byte, text string) {
	defer func() {
		if cause := recover(); cause != nil {
			if letter = 'e'; wantsText {
				text = pigfmt.Sprintf("panic: %.300v", pigfmt.Sprint(cause)) + pigTrace()
			}
		}
	}()
	value := interface{}(pigCall(given))
	yes, isBoolean := value.(bool)
	word, isWord := value.(string)
	if !isWord {
		word = pigfmt.Sprint(value)
	}
	switch word = pigstrings.ToLower(pigstrings.TrimSpace(word)); {
	case pigYes != 0 && isBoolean && yes:
		return pigYes, ""
	case pigYes != 0 && isBoolean:
		return 'r' + 'h' - pigYes, ""
	case pigYes == 0 && (word == "roll" || word == "hold"):
		return word[0], ""
	}
	return 'v', pigfmt.Sprintf("%.100s", pigfmt.Sprintf("%#v", value))
}

func pigTrace() (text string) {
	counters := make([]uintptr, 14)
	frames := pigruntime.CallersFrames(counters[:pigruntime.Callers(1, counters)])
	for more := true; more; {
		var frame pigruntime.Frame
		frame, more = frames.Next()
		file := pigpath.Base(frame.File)
		if !pigstrings.HasPrefix(file, "pigarena_") && !pigstrings.HasPrefix(frame.Function, "runtime.") {
			name := pigstrings.TrimPrefix(frame.Function, "main.")
			text += pigfmt.Sprintf("\n\tat %s (%s:%d)", name, file, frame.Line)
		}
	}
	return text
}

func pigAnswer(line []byte) map[string]interface{} {
	scores, others, totals := pigColumn(line, "score"), pigColumn(line, "opponents"), pigColumn(line, "turn_total")
	rolls, after, seeds := pigColumn(line, "rolls"), pigColumn(line, "turns_after"), pigColumn(line, "reseed")
	reply, letters := map[string]interface{}{"id": pigColumn(line, "id")[0]}, make([]byte, len(scores))
	var slip byte
	for i := range scores {
		given := [5]int{scores[i], 0, totals[i], pigArena.Target, 0}
		pigArena.Opponents, pigArena.TurnsAfter = pigArena.Opponents[:0], -1
		for n := i; n < len(others); n += len(scores) {
			if pigArena.Opponents = append(pigArena.Opponents, others[n]); others[n] > given[1] {
				given[1] = others[n]
			}
		}
		if given[1] >= given[3] {
			given[3] = given[1] + 1
		}
		if rolls != nil {
			given[4] = rolls[i]
		}
		if after != nil {
			pigArena.TurnsAfter = after[i]
		}
		if seeds != nil && seeds[i] > 0 {
			pigrand.Seed(int64(seeds[i]))
		}
		letter, text := pigAsk(given, slip == 0)
		if letters[i] = letter; letter != 'r' && letter != 'h' {
			if slip == 0 {
				slip, reply["errors"] = letter, []string{text}
			}
			letters[i] = slip
		}
	}
	reply["actions"] = string(letters)
	return reply
}

func main() {
	input, arena := pigbufio.NewReaderSize(pigos.Stdin, 1<<17), pigos.Stdout
	pigos.Stdout = pigos.Stderr                // so that printing cannot disturb the arena
	pigos.Stdin, _ = pigos.Open(pigos.DevNull) // nor a prompt take its messages
	line, _ := input.ReadSlice('\n')
	hello := struct {
		Rules interface{}
		Seed  int64
	}{Rules: &pigArena}
	if pigjson.Unmarshal(line, &hello) != nil {
		return
	}
	pigrand.Seed(hello.Seed)
	ignores := `"game","rolls"`
	if pigReadsRolls {
		ignores = `"game"`
	}
	// The newline ends anything that the bot printed as it started.
	pigfmt.Fprintf(arena, "\n"+`{"type":"ready","mode":"auto","bulk":true,"ignores":[%s]}`+"\n", ignores)
	for replies := pigjson.NewEncoder(arena); ; {
		line, err := input.ReadSlice('\n')
		if err != nil || replies.Encode(pigAnswer(line)) != nil {
			return
		}
	}
}

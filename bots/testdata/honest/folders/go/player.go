package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

type message struct {
	Type       string
	Rules      struct{ Target int }
	ID, Score  int
	Opponents  []int
	TurnTotal  int  `json:"turn_total"`
	TurnsAfter *int `json:"turns_after"`
}

func main() {
	in, target := json.NewDecoder(os.Stdin), 0
	for m := (message{}); in.Decode(&m) == nil; m = (message{}) {
		switch m.Type {
		case "hello":
			target = m.Rules.Target
			fmt.Println(`{"type":"ready","mode":"pure"}`)
		case "decide":
			action := "roll"
			if holds(m.Score, slices.Max(m.Opponents), m.TurnTotal, m.TurnsAfter != nil, target) {
				action = "hold"
			}
			fmt.Printf(`{"id":%d,"action":%q}`+"\n", m.ID, action)
		}
	}
}

// Package results holds what happened in a tournament, and derives the ratings and the leaderboard from it.
//
// A table is a set of bots, named in sorted order; figures "by bot" follow that order. A [Batch] plays a range of deals
// at a table in one seat order. A [Round] joins the batches of one range, one per seat rotation, and a [Match] is all
// of a table's rounds.
package results

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/protocol"
)

// A Hash is a SHA-256.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// A Source says where a bot's program came from. A tournament only carries it into the record.
type Source struct {
	Spec    string      // the bot as the command line would name it
	Dir     string      // where a cmd: line runs
	Hash    string      // identifies the program's content
	Sandbox Confinement // empty for a bot that is part of the arena's own program
	// File is where a folder's bot starts. Rivals names, for people, its other files that are bots and do not play.
	File, Rivals string
}

// Doubt says which file plays, if the folder has more than one bot.
func (s Source) Doubt() (_ Notice, exists bool) {
	return Notice{
		Kind: Doubtful, Message: "has more than one bot: " + s.File + " plays, and not " + s.Rivals,
		Fix: "if that is the wrong one, hand in only the file that should play",
	}, s.Rivals != ""
}

// Confinement is how a bot was confined, or why it was not. docs/sandbox.md says what each level stops.
type Confinement string

// The levels, and the reasons for none.
const (
	SandboxFull    Confinement = "full"    // Landlock, seccomp and namespaces
	SandboxBasic   Confinement = "basic"   // Landlock and seccomp
	SandboxNone    Confinement = "none"    // the system offers none
	SandboxOff     Confinement = "off"     // the organiser switched it off
	SandboxCommand Confinement = "command" // the organiser's own command line
)

// Same reports whether two sources are known to be one program.
func (s Source) Same(other Source) bool { return s.Hash != "" && s.Hash == other.Hash }

// An Entry is how a bot was admitted to a tournament, or why it was not.
type Entry struct {
	Name   string
	Source Source
	Mode   protocol.Mode // how the bot is played, which may be less than it promised
	Policy []byte        // a pure bot's action in every position, encoded
	// Found is set for a bot that promised nothing. Under exact scoring, one that has no memory and yet no
	// Policy has a Table of its answers, encoded, from which its pairings are computed.
	Found Finding
	Table []byte
	// Warning says on one line why a bot is played more slowly than it promised, or where it errs.
	// Excluded says why it does not play.
	Warning, Excluded string
	Cause             *Notice // either as a value; older records lack it, so read it through Notice
	Late              bool    // it entered or changed after the seed was first used
	Opponent          bool    // it is one of a gauntlet's, which do not play each other, as the other bots do not
}

// Answers returns the bot's Policy or else its Table, or nil. Bots with the same Answers play alike.
func (e Entry) Answers() []byte {
	if e.Policy != nil {
		return e.Policy
	}
	return e.Table
}

// A Finding is the most that a bot's answers were found to depend on.
type Finding string

// The findings.
const (
	OnScores Finding = "scores" // and on the turn total
	OnRolls  Finding = "rolls"
	OnChance Finding = "chance"
	OnMemory Finding = "memory" // or on a generator or a clock that the arena cannot set
	InDoubt  Finding = "unknown"
)

// Settled reports whether the bot has been admitted or excluded yet.
func (e Entry) Settled() bool { return e.Mode != "" || e.Excluded != "" }

// A FaultKind names what a bot did wrong.
type FaultKind string

// The kinds of fault.
const (
	Crash       FaultKind = "crash"
	Timeout     FaultKind = "timeout"
	WrongID     FaultKind = "wrong_id"
	BadReply    FaultKind = "bad_reply"
	LongLine    FaultKind = "long_line"
	Flood       FaultKind = "flood"
	BrokenLimit FaultKind = "limit"
	TooSlow     FaultKind = "too_slow" // breaks the average time per move, and forfeits the rest of the batch
	// Raised is an error or a wrong value that the bot itself reports for one position. It never costs another game.
	Raised FaultKind = "error"
	// OutOfTime ends a bot's tournament: it has spent its budget, or its faults have wasted too much time.
	OutOfTime FaultKind = "out_of_time"
)

// EndsBatch reports whether one fault of the kind forfeits the rest of its batch.
func (k FaultKind) EndsBatch() bool { return k == TooSlow || k == OutOfTime }

// A Fault is a failure for which a bot is to blame. Any other error is the arena's own, and stops the run.
type Fault struct {
	Kind    FaultKind
	Message string // completes a sentence that starts with the bot's name
	Output  string // the last that the bot wrote
	Advice  string // what to try
	Setting string // the limit that was met, if one was; a record does not keep it
	// Shared marks a timeout on a line of several positions, of which no one need have been too slow.
	Shared bool
}

func (f *Fault) Error() string { return f.Notice("", "").reason() }

// Slips is the error of a player that answered all requests but these, in rising order, and can go on.
// To errors.As it is also the first of its faults.
type Slips []Slip

// A Slip is a Raised fault at one of the requests of a call.
type Slip struct {
	Request int
	Fault   *Fault
}

func (s Slips) Error() string { return s[0].Fault.Error() }

func (s Slips) Unwrap() error { return s[0].Fault }

// A Charge is a fault laid on a seat in one of a batch's games.
type Charge struct {
	Deal, Seat int
	Fault
}

// A Forfeit is a seat's dropping out of one of a batch's games.
type Forfeit struct {
	Deal, Seat int
	Rolls      int // how many rolls the game had seen
}

// A Batch is the facts of one seat order's games over a range of deals.
type Batch struct {
	Table            []string
	FirstDeal, Deals int
	Leg              int   // numbers the seat rotations of the range, from 0
	Seats            []int // each seat's bot, as an index into Table
	Wins             []int // by bot
	// Decisions has a bit, set for hold, for each decision of a bot without a
	// Policy, game after game. The lowest bit of a byte comes first.
	Decisions []byte
	Forfeits  []Forfeit // in deal order
	Charges   []Charge
	Hash      Hash
}

// A Round sums up all legs of one range of deals.
type Round struct {
	FirstDeal    int
	Hashes       []Hash // by leg
	Wins, Faults []int  // by bot
	Scores       Moments
	Order        []int // the first leg's Seats, with three or more players
	OutOfTime    []int // the bots that ran out of time in it, ascending
}

// Count adds the next leg to all but the round's Scores.
func (r *Round) Count(leg *Batch) {
	if len(r.Hashes) == 0 && len(leg.Seats) > 2 {
		r.Order = leg.Seats
	}
	if r.Wins == nil {
		r.Wins, r.Faults = make([]int, len(leg.Wins)), make([]int, len(leg.Wins))
	}
	r.Hashes = append(r.Hashes, leg.Hash)
	for bot, wins := range leg.Wins {
		r.Wins[bot] += wins
	}
	for _, charge := range leg.Charges {
		bot := leg.Seats[charge.Seat]
		r.Faults[bot]++
		if i, known := slices.BinarySearch(r.OutOfTime, bot); charge.Kind == OutOfTime && !known {
			r.OutOfTime = slices.Insert(r.OutOfTime, i, bot)
		}
	}
}

// A Solved pairing is one that was computed, not played.
type Solved struct {
	First, Second float64 // the first bot's chances when it moves first and second
	// Samples, if a bot's table is sampled, are the first bot's share of wins by each independent sample alone.
	Samples [TableSamples]float64
}

// TableSamples is how many answers a random bot gives in each position of its table.
const TableSamples = 8

// Sampled reports whether the chances are estimates.
func (s Solved) Sampled() bool { return s.Samples != [TableSamples]float64{} }

// A Match is what is known of one table.
type Match struct {
	Table  []string
	Rounds []Round // in deal order
	Solved *Solved
}

// A Record is a tournament, finished or not, without its decisions.
type Record struct {
	Settings Settings
	Entries  []Entry // sorted by name
	Matches  []Match // sorted by table, without those that have no result yet
}

// Entry returns the entry of a bot, or nil.
func (r *Record) Entry(name string) *Entry {
	byName := func(e Entry, name string) int { return strings.Compare(e.Name, name) }
	if i, found := slices.BinarySearchFunc(r.Entries, name, byName); found {
		return &r.Entries[i]
	}
	return nil
}

// IsLate reports whether a bot that plays on a seed could have learnt the seed
// from this record: it is the record's, and the bot was not there from the start.
func (r *Record) IsLate(seed, name string, source Source) bool {
	entry := r.Entry(name)
	return seed == r.Settings.Seed && (entry == nil || entry.Late || entry.Source.Hash != source.Hash)
}

// Playing returns the names of the bots that were not excluded.
func (r *Record) Playing() (names []string) {
	for _, entry := range r.Entries {
		if entry.Excluded == "" {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Digest identifies every game of the tournament. docs/dice.md gives its layout.
func (r *Record) Digest() Hash {
	digest := sha256.New()
	var buffer []byte
	write := func(texts ...string) {
		buffer = binary.BigEndian.AppendUint32(buffer[:0], uint32(len(texts)))
		for _, text := range texts {
			buffer = append(binary.BigEndian.AppendUint32(buffer, uint32(len(text))), text...)
		}
		digest.Write(buffer)
	}
	rules := r.Settings.Rules
	write("pigarena digest", rules.Variant.String()+rules.Meaning(), strconv.Itoa(rules.Target),
		strconv.Itoa(rules.Players), strconv.FormatBool(rules.FinalRound))
	write(r.Playing()...)
	policies := map[string]Hash{}
	for _, entry := range r.Entries {
		policies[entry.Name] = sha256.Sum256(entry.Answers())
	}
	for _, match := range r.Matches {
		write(match.Table...)
		for _, round := range match.Rounds {
			for _, hash := range round.Hashes {
				digest.Write(hash[:])
			}
		}
		if match.Solved != nil {
			for _, name := range match.Table {
				hash := policies[name]
				digest.Write(hash[:])
			}
		}
	}
	return Hash(digest.Sum(nil))
}

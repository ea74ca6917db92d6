package results

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// MaxBots is the size of the largest field.
const MaxBots = 2000

const (
	maxGames int64 = 10_000_000_000 // of all tables together

	maxTableGames = 1_000_000_000
	maxSample     = 100_000
	maxSeedLength = 1024
	maxBatchDeals = 100_000
	maxWindow     = 4096
	// These bound a schedule whatever a record claims of its batches.
	maxTableRounds = 100_000
	maxRounds      = 5_000_000
)

// Scoring is how a table's games become each bot's share of wins.
type Scoring string

// The scorings.
const (
	Wins     Scoring = "wins"     // counts the games won
	Adjusted Scoring = "adjusted" // subtracts the luck of each roll from each game's result
	Exact    Scoring = "exact"    // computes pairings of pure bots, and scores the others as Adjusted
)

// Limits are what a bot may use before it is at fault.
type Limits struct {
	StartTimeout time.Duration // for the start of a process, up to its ready
	MoveTimeout  time.Duration // how long a bot may stay silent while a request waits
	MoveAverage  time.Duration // what a bot may use per decision, after a few seconds' grace
	MaxFaults    int           // how many faults in one batch forfeit the rest of it, or AnyFaults
	Memory       int64         // in bytes; binds confined bots only
	Budget       time.Duration // unless it is 0, what a bot may use in the whole tournament
	Source       int64         // unless it is 0, the bytes that a bot's files may have; whoever opens them checks it
}

// AnyFaults lets each fault cost only its own game. What bounds a hopeless bot is then the time that its faults waste.
const AnyFaults = math.MinInt32

// Batching cuts a table's deals into batches. It decides the games of a bot
// that is random or has a memory, so it is part of the record.
type Batching struct {
	// The first two ranges have First deals each. The size doubles after every second range, up to Largest.
	First, Largest int
	Window         int // how many games are in flight when no bot is sequential
}

// Settings are everything besides the bots that decides a tournament's result.
type Settings struct {
	Rules    pig.Rules
	Seed     string
	Games    int // per table; rounded up to whole seat rotations
	Tables   int // if not 0, asks for a balanced sample of that many tables
	Scoring  Scoring
	Limits   Limits
	Batching Batching
	Edition  Edition // see InEdition
	RankBy   Ranking
}

// NewSettings returns the default settings for some rules and a seed, in the seed's edition if that allows the rules.
func NewSettings(rules pig.Rules, seed string) Settings {
	edition := max(EditionOf(seed), Settings{Rules: rules}.LeastEdition())
	maxFaults, firstBatch := edition.defaults(rules.Players)
	return Settings{
		Rules: rules, Seed: seed, Games: 2000, Scoring: Wins, Edition: edition,
		Batching: Batching{First: firstBatch, Largest: 16_000, Window: 512},
		Limits: Limits{
			StartTimeout: 10 * time.Second, MoveTimeout: time.Second, MoveAverage: 20 * time.Millisecond,
			MaxFaults: maxFaults, Memory: 512 << 20,
		},
	}
}

// Validate names the first setting that is out of range.
func (s Settings) Validate() error {
	if err := s.Rules.Validate(); err != nil {
		return err
	}
	switch b := s.Batching; {
	case s.Seed == "":
		return errors.New("the seed is empty: give some text, or leave it out for a random one")
	case len(s.Seed) > maxSeedLength || !utf8.ValidString(s.Seed):
		return fmt.Errorf("the seed must be UTF-8 text of at most %d bytes", maxSeedLength)
	case s.Games < 1 || s.Games > maxTableGames:
		return fmt.Errorf("games %d is out of range: use 1 to %s a table", s.Games, commas(maxTableGames))
	case s.Tables < 0 || s.Tables > maxSample:
		return fmt.Errorf("tables %d is out of range: use 1 to %s", s.Tables, commas(maxSample))
	case s.Scoring != Wins && s.Scoring != Adjusted && s.Scoring != Exact:
		return fmt.Errorf("unknown scoring %q: use wins, adjusted or exact", s.Scoring)
	case s.Edition < 0 || s.Edition > LatestEdition:
		return fmt.Errorf("there is no edition %d here: the latest is %d", s.Edition, LatestEdition)
	case s.RankBy != "" && s.RankBy != ByElo && s.RankBy != ByBeats:
		return fmt.Errorf("unknown ranking %.40q: use elo or beats", s.RankBy)
	case s.RankBy == ByBeats && s.Rules.Players > 2:
		return fmt.Errorf("ranking by beats counts pairings won, so it needs 2 players, not %d", s.Rules.Players)
	case b.First < 1 || b.Largest < b.First || b.Largest > maxBatchDeals || b.Window < 1 || b.Window > maxWindow ||
		s.Deals()/b.Largest > maxTableRounds:
		return fmt.Errorf("batches of %d to %d deals with a window of %d are out of range",
			b.First, b.Largest, b.Window)
	}
	return s.Limits.validate()
}

func (l Limits) validate() error {
	for _, limit := range []struct {
		name  string
		value time.Duration
	}{{"start-timeout", l.StartTimeout}, {"move-timeout", l.MoveTimeout}, {"move-average", l.MoveAverage}} {
		if limit.value <= 0 || limit.value > 24*time.Hour {
			return fmt.Errorf("%s %v is out of range: use a time above 0 and up to 24h, such as 500ms",
				limit.name, limit.value)
		}
	}
	switch {
	case l.Budget < 0:
		return fmt.Errorf("time-budget %v is out of range: use a time above 0, such as 10m", l.Budget)
	case l.Source < 0:
		return fmt.Errorf("max-source %d is out of range: use a size above 0, such as 4KiB", l.Source)
	case l.MaxFaults != AnyFaults && (l.MaxFaults < 1 || l.MaxFaults > maxBatchDeals):
		return fmt.Errorf("max-faults %d is out of range: use 1 to %s", l.MaxFaults, commas(maxBatchDeals))
	case l.Memory < 16<<20 || l.Memory > 1<<40:
		return fmt.Errorf("memory of %s bytes is out of range: use 16MiB to 1TiB, such as 512MiB", commas(l.Memory))
	}
	return nil
}

// ErrSmallField matches the error of a field with fewer bots than seats.
var ErrSmallField = errors.New("enter more bots")

// ValidateField checks that the settings suit a field of that many bots.
func (s Settings) ValidateField(bots int) error {
	seats := s.Rules.Players
	switch {
	case bots < seats:
		return fmt.Errorf("a table of %d players needs at least %d bots, not %d: %w", seats, seats, bots, ErrSmallField)
	case bots > MaxBots:
		return fmt.Errorf("%s bots are too many: the limit is %s", commas(bots), commas(MaxBots))
	}
	tables, _ := s.Plan(bots)
	if needed := ceilDiv(bots-1, seats-1); tables < needed {
		return fmt.Errorf("%s cannot link all %d bots: use at least %d", count(tables, "table"), bots, needed)
	}
	return s.validateGames(tables)
}

func (s Settings) validateGames(tables int) error {
	seats := s.Rules.Players
	games := int64(tables) * int64(s.Deals()*seats)
	if games > maxGames+int64(tables*seats) || games/int64(seats*s.Batching.Largest) > maxRounds {
		return fmt.Errorf("%s games in all are too many: the limit is %s, so use fewer games or bots",
			commas(games), commas(maxGames))
	}
	return nil
}

// Conflict names what keeps games played under one of the settings from counting
// under the other, or returns "". The ranking, the size of sources and the numbers of games and tables do not.
func (s Settings) Conflict(other Settings) string {
	s.Limits.Source = other.Limits.Source
	switch {
	case s.Seed != other.Seed:
		return "the seed"
	case !s.Rules.Equal(other.Rules):
		return "the rules"
	case s.Edition.Method() != other.Edition.Method():
		return "the edition"
	case s.Scoring != other.Scoring:
		return "the scoring"
	case s.Limits != other.Limits:
		return "the limits on time, faults or memory"
	case s.Batching != other.Batching:
		return "the size of the batches"
	}
	return ""
}

// Hello returns what opens a bot's session.
func (s Settings) Hello(seed int) protocol.Hello {
	hello := protocol.Hello{Rules: s.Rules, Seed: seed}
	if s.Edition > FirstEdition {
		hello.Edition = int(s.Edition)
	}
	return hello
}

// Deals returns how many deals each table plays. A deal is played once per seat.
func (s Settings) Deals() int { return ceilDiv(s.Games, s.Rules.Players) }

// Plan returns how many tables a field of that many bots plays, and whether they are only a sample of its combinations.
func (s Settings) Plan(bots int) (tables int, sampled bool) {
	const defaultSample, tablesPerBot = 1000, 20
	all, limit := combinations(bots, s.Rules.Players), s.Tables
	if limit == 0 && s.Rules.Players > 2 {
		limit = max(defaultSample, ceilDiv(bots*tablesPerBot, s.Rules.Players))
	}
	if limit > 0 && int64(limit) < all {
		return limit, true
	}
	return int(all), false
}

// combinations stops far past any sample, where the next product might overflow.
func combinations(bots, seats int) int64 {
	ways := int64(1)
	for i := 0; i < seats && ways <= 1<<40; i++ {
		ways = ways * int64(max(bots-i, 0)) / int64(i+1)
	}
	return ways
}

// Commitment returns the SHA-256 of a seed's text, in hexadecimal, which can be published while the seed stays secret.
func Commitment(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return hex.EncodeToString(sum[:])
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

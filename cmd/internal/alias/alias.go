// Package alias enters bots under pseudonyms, so that a record names nobody. The organiser's key resolves them.
package alias

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/cmd/internal/whole"
	"github.com/pigarena/pigarena/results"
)

// Hidden stands in a record for a bot's spec.
const Hidden = "(anonymous)"

// A Key is the secret, and the bot that each pseudonym last stood for.
type Key struct {
	Secret string         `json:"secret"`
	Bots   Bots           `json:"bots"`
	Runs   map[string]Run `json:"runs"` // by the name in the record, or for an older one by its seed's commitment
	// Older are the Bots as they were after the last run that kept none of its own.
	Older Bots `json:"older_bots,omitempty"`
}

// Bots are known by their pseudonyms.
type Bots map[string]Bot

// A Run is what a record does not say of its sandbox and its bots.
type Run struct {
	AllowRead []string `json:"allow_read"`
	Secrets   []string `json:"secrets"`
	Bots      Bots     `json:"bots,omitempty"`
}

// A Bot is what a record does not say of a bot.
type Bot struct {
	Name   string          `json:"name"`
	Spec   string          `json:"spec"`
	Dir    string          `json:"dir,omitempty"`
	File   string          `json:"file,omitempty"`   // as in results.Source
	Rivals string          `json:"rivals,omitempty"` // likewise
	Notice *results.Notice `json:"notice,omitempty"` // its latest fault, with the output that the record leaves out
	Fault  string          `json:"fault,omitempty"`  // the same on one line, in older keys
}

// Latest returns the bot's latest fault, from a key of any age.
func (b Bot) Latest() (_ results.Notice, exists bool) {
	notice := results.Entry{Cause: b.Notice, Warning: b.Fault}.Notice()
	notice.Kind = ""
	return notice, notice.Message != ""
}

// New returns a key with a fresh secret.
func New() *Key { return &Key{Secret: rand.Text(), Bots: Bots{}, Runs: map[string]Run{}} }

// Load fails with fs.ErrNotExist if there is no such file.
func Load(path string) (*Key, error) {
	text, err := textfile.Read(path, 512<<20)
	if err != nil {
		return nil, err
	}
	key := &Key{}
	err = json.Unmarshal([]byte(text), key)
	if err != nil || len(key.Secret) < 16 || key.Bots == nil || key.Runs == nil {
		return nil, fmt.Errorf("%s is not a key that an anonymous run wrote", path)
	}
	for _, run := range key.Runs {
		if run.Bots == nil && key.Older == nil {
			key.Older = maps.Clone(key.Bots)
		}
	}
	return key, nil
}

// Save replaces the file at once, so that a failure cannot lose the secret.
func (k *Key) Save(path string) error {
	if err := whole.Replace(path, func(w io.Writer) error { return results.WriteJSON(w, k) }); err != nil {
		return fmt.Errorf("cannot save the key: %w", err)
	}
	return nil
}

func (k *Key) sign(purpose, text string) []byte {
	mac := hmac.New(sha256.New, []byte(k.Secret))
	mac.Write([]byte(purpose + "\x00" + text))
	return mac.Sum(nil)
}

var (
	colours = strings.Fields(`amber azure beige black blue bronze coral cream cyan golden green grey indigo ivory jade
		lemon lilac lime mauve mint navy ochre olive peach pink plum red ruby rust silver teal white`)
	animals = strings.Fields(`badger bison camel crane dingo eagle ferret gecko heron ibis jackal koala lemur llama lynx
		marmot moose newt otter owl panda puffin quail raven seal stork tapir toad walrus wren yak zebra`)
)

// Pseudonym depends on the secret and the name alone, so a late entry changes nobody's dice.
func (k *Key) Pseudonym(name string) string {
	sum := k.sign("name", name)
	return fmt.Sprintf("%s-%s-%x", colours[int(sum[0])%len(colours)], animals[int(sum[1])%len(animals)], sum[2:5])
}

// Hide notes a bot's source in the key, and returns what the record may say of
// it. Even the content's hash is disguised: whoever has a classmate's file could look it up.
func (k *Key) Hide(name string, source results.Source) results.Source {
	bot := k.Bots[k.Pseudonym(name)]
	bot.Name, bot.Spec, bot.Dir, bot.File, bot.Rivals = name, source.Spec, source.Dir, source.File, source.Rivals
	k.Bots[k.Pseudonym(name)] = bot
	hidden := results.Source{Spec: Hidden, Sandbox: source.Sandbox}
	if source.Hash != "" {
		hidden.Hash = k.Disguise(name, source.Hash)
	}
	return hidden
}

// Disguise returns what a record has for the hash of a bot's content.
func (k *Key) Disguise(name, hash string) string {
	return fmt.Sprintf("%x", k.sign("content", name+"\x00"+hash))
}

package starters

import (
	"bytes"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

func TestEachLanguageHasAShortFunctionToStartFrom(t *testing.T) {
	t.Parallel()
	for _, language := range lang.All {
		file := "My Bot" + strings.ToUpper(language.Extensions[0])
		source, err := Function(file)
		isShort := bytes.Count(source, []byte("\n")) <= 12 && !bytes.Contains(bytes.ToLower(source), []byte("mode"))
		if err != nil || !isShort || language.Function.In(lang.Scan(file, string(source)).Bare) != "choose" {
			t.Errorf("%s: %v\n%s", file, err, source)
		}
	}
}

func TestAnotherNameIsToldTheEndings(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"mybot", "mybot.rb", "mybot.ipynb"} {
		if _, err := Function(file); err == nil || !strings.Contains(err.Error(), ".py, .js, .java, .c, .cpp or .go") {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

package main

// The flags that commands share.

import (
	"runtime"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/results"
)

// The headings of the help.
const (
	general    = ""
	ruleGroup  = "Rules"
	limitGroup = "Limits on bots"
)

func ruleFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.Choice(ruleGroup, "variant", "`NAME` of the game", pig.Classic.String(), "classic", "two-dice", "big-pig", "hog"),
		cmdline.Text(ruleGroup, "target", "the `SCORE` that wins, from 2 to 10000", "100"),
		cmdline.Text(ruleGroup, "players", "`N` players at a table, from 2 to 6", "2"),
		cmdline.Switch(ruleGroup, "final-round", "once the target is banked, every other player gets one more turn"),
	}
}

// playFlags belong to every command that sets up games between bots.
func playFlags() []cli.Flag {
	return slices.Concat(ruleFlags(), seedFlags(), machineFlags(), limitFlags(), []cli.Flag{
		cmdline.Text(general, "config", "read settings from a TOML `FILE`; flags override it", ""),
		cmdline.Text(limitGroup, "max-faults", "after `N` faults in a batch, a bot forfeits the rest of it", "5"),
	})
}

func seedFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.Text(general, "seed", "derive all dice from `TEXT`", "128 random bits"),
		cmdline.Text(general, "seed-file", "read the seed from `FILE`, which keeps it out of the process list", ""),
	}
}

func limitFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.Text(limitGroup, "start-timeout", "`TIME` for a bot to start and say ready", "10s"),
		cmdline.Text(limitGroup, "move-timeout", "`TIME` that a bot may go without replying", "1s"),
		cmdline.Text(limitGroup, "move-average", "`TIME` per decision that a bot may use over a batch", "20ms"),
		cmdline.Text(limitGroup, "memory", "`SIZE` of the memory that a confined bot may use", "512MiB"),
	}
}

// machineFlags belong to every command that runs many bots at once.
func machineFlags() []cli.Flag {
	byDefault := "up to four for each core"
	if runtime.GOOS == "linux" {
		byDefault = "one for each core"
	}
	return append(processFlags(), cmdline.Text(general, "workers", "play `N` batches at once", byDefault))
}

// processFlags belong to every command that runs the user's own bots.
func processFlags() []cli.Flag {
	return append(sandboxFlags(bots.SandboxAuto),
		cmdline.Text(general, "logs", "save each bot's stderr and stray output in `DIR`", ""))
}

func sandboxFlags(byDefault bots.Sandbox) []cli.Flag {
	return []cli.Flag{
		cmdline.Choice(limitGroup, "sandbox", "`MODE` of the sandbox that confines bots", byDefault,
			bots.SandboxAuto, bots.SandboxRequire, bots.SandboxOff),
		cmdline.List(limitGroup, "allow-read", "let confined bots read `PATH`, such as shared data or a virtual environment"),
	}
}

func formatFlag(formats ...results.Format) cli.Flag {
	return cmdline.Choice(general, "format", "print as `FORMAT`", formats[0], formats...)
}

// hideSeedFlag belongs to the commands that write or read a record.
func hideSeedFlag() cli.Flag {
	return cmdline.Switch(general, "hide-seed",
		"print only the seed's commitment; a seed that the run hid stays so until --hide-seed=false")
}

// verdictFlags belong to the commands that judge a bot, and keep no record.
func verdictFlags() []cli.Flag {
	return append(playFlags(), formatFlag(results.Table, results.JSON),
		cmdline.Switch(general, "hide-seed", "leave the seed out"))
}

var leaderboardFormats = []results.Format{results.Table, results.JSON, results.CSV, results.Markdown}

func keyFlag() cli.Flag {
	return cmdline.Text(general, "key", "the `FILE` that makes and resolves an anonymous tournament's pseudonyms", bots.KeyFile)
}

// recordedBotFlags belong to the commands that run the bots of a record.
func recordedBotFlags() []cli.Flag {
	return append(machineFlags(), keyFlag(),
		cmdline.List(general, "field", "look for the bots in `DIR`, by name, if they have moved"))
}

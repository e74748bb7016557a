package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// In a flag's usage, a word in backticks names its value: "read `FILE`".

func flags(list ...cli.Flag) []cli.Flag { return list }

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage}
}

func stringFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage}
}

func intFlag(name string, value int, usage string) cli.Flag {
	return &cli.IntFlag{Name: name, Value: value, Base: 10, Usage: usage}
}

// listFlag may be repeated.
func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// commonFlags are accepted anywhere on the line.
func commonFlags() []cli.Flag {
	return flags(
		&cli.BoolFlag{Name: "global", Aliases: []string{"g"}, Usage: "use the global tier"},
		boolFlag("json", "print JSON"),
		stringFlag("C", "run as if in `DIR`"),
		stringFlag("store", "work on the bare store in `DIR`, with no tiers"),
	)
}

func (cmd *command) allFlags() []cli.Flag {
	return append(commonFlags(), cmd.flags...)
}

// listedCommonFlags leaves out those that the command would refuse.
func (cmd *command) listedCommonFlags() []cli.Flag {
	return slices.DeleteFunc(commonFlags(), func(f cli.Flag) bool {
		name := f.Names()[0]
		return name == "store" && !cmd.bareStore && cmd.name != "" || name == "json" && cmd.noJSON != ""
	})
}

func (cmd *command) flag(name string) cli.Flag {
	for _, f := range cmd.allFlags() {
		if slices.Contains(f.Names(), name) {
			return f
		}
	}
	return nil
}

func (cmd *command) flagWords() []string {
	words := []string{"--help"}
	for _, f := range append(cmd.listedCommonFlags(), cmd.flags...) {
		words = append(words, dashed(f.Names()[0]))
	}
	return words
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func takesValue(f cli.Flag) bool {
	described, ok := f.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}

func repeats(f cli.Flag) bool {
	slice, ok := f.(cli.DocGenerationSliceFlag)
	return ok && slice.IsSliceFlag()
}

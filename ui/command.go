package ui

import (
	"regexp"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/ui/theme"
)

// quoted makes text one word for a POSIX shell.
func quoted(text string) string {
	if plain, _ := regexp.MatchString(`^[\w@%+=:,./-]+$`, text); plain { // the pattern is valid
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// command returns the order command that searches as the explorer is set to.
func (a *app) command(settings engine.Settings) []string {
	path := a.Path
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	args := []string{"frontload order", quoted(path)}
	flag := func(name, value string) { args = append(args, name+" "+quoted(value)) }
	for pair := range slices.Chunk(a.Flags, 2) {
		flag(pair[0], pair[1])
	}
	if a.setup.Pins.Len() > 0 {
		flag("--pins", a.PinsPath)
	}
	for _, s := range slices.Concat([]*engine.Setting{catalog.Algorithm, catalog.Metric}, catalog.Method(settings).Settings, engine.Common) {
		if value := settings.Text(s); value != s.Default {
			flag("--"+s.Name, value)
		}
	}
	if a.budget > 0 {
		flag("--budget", engine.SpellSeconds(a.budget))
	}
	return args
}

func (a *app) showCommand() {
	a.dialog = &reader{app: a, title: "The order command", text: func(width int) (lines []string) {
		say := func(text string) { lines = append(lines, theme.Wrap(text, min(width, 72))...) }
		quote := func(args []string) {
			line := " "
			for _, arg := range args {
				if arg = theme.Safe(arg); theme.Width(line+arg)+3 > width {
					lines, line = append(lines, theme.Bold.Paint(line+` \`)), "   "
				}
				line += " " + arg
			}
			lines = append(lines, theme.Bold.Paint(line), "")
		}
		say("A search with the current settings, from the start:")
		quote(a.command(a.setup.Settings))
		say("The best order that can be found, for CI:")
		quote(a.command(engine.Settings{}.With(catalog.Metric, a.setup.Settings.Text(catalog.Metric))))
		if !a.setup.Pins.Equal(a.Stored) {
			say("The pins are not saved yet: w saves them.")
		}
		return lines
	}}
}

package files

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quoted makes text one word for a POSIX shell.
func quoted(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// command returns the order command that makes the same plan, and searches with the settings.
func (f *Files) command(p *plan.Plan, settings engine.Settings) []string {
	path := f.paths.Suite
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	args := []string{"frontload order", quoted(path)}
	flag := func(name, value string) { args = append(args, name+" "+quoted(value)) }
	for pair := range slices.Chunk(f.paths.Flags, 2) {
		flag(pair[0], pair[1])
	}
	if p.Pins.Len() > 0 {
		flag("--pins", f.paths.Pins)
	}
	if p.Metric() != plan.DefaultMetric(p.Suite, p.Evidence) {
		flag("--metric", p.Metric())
	}
	for _, s := range slices.Concat([]*engine.Setting{catalog.Algorithm}, catalog.Method(settings).Settings, engine.Common) {
		if settings.Text(s) != s.Default {
			flag("--"+s.Name, settings.Text(s))
		}
	}
	if p.Limit.Budget != nil {
		flag("--budget", engine.SpellSeconds(*p.Limit.Budget))
	}
	if p.Limit.Confidence > 0 {
		flag("--confidence", strconv.FormatFloat(100*p.Limit.Confidence, 'g', 8, 64))
	}
	return args
}

// shellLines breaks a command into lines of at most width cells, as a shell reads them.
func shellLines(args []string, width int) (lines []string) {
	line := " "
	for _, arg := range args {
		arg = theme.Safe(arg)
		if theme.Width(line+arg)+3 > width {
			lines = append(lines, theme.Bold.Paint(line+` \`))
			line = "   "
		}
		line += " " + arg
	}
	return append(lines, theme.Bold.Paint(line), "")
}

func (f *Files) showCommand() view.Command {
	return view.Open{Dialog: &widget.Reader{Title: "The order command", Text: func(s view.State, width int) []string {
		say := func(text string) []string { return widget.Prose(theme.Plain, text, min(width, widget.TextWidth)) }
		lines := slices.Concat(
			say("A search with the current settings, from the start:"), shellLines(f.command(s.Plan, s.Plan.Settings), width),
			say("The best order that can be found, for CI:"), shellLines(f.command(s.Plan, nil), width))
		if !s.Plan.Pins.Equal(f.paths.Stored) {
			lines = append(lines, say("The pins are not saved yet: w saves them.")...)
		}
		return lines
	}}}
}

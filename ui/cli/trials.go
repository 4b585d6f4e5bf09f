package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/plan"
	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/theme"
)

// trialFlags are what compare, study and tune share: searches repeated on several suites.
type trialFlags struct {
	input  planFlags
	search searchFlags
	svg    string
	// inputArguments holds the input flags as they were given, for order to pose the same problem.
	inputArguments []string
}

func (f *trialFlags) declare(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&f.svg, "svg", "", "also save the charts as SVG in `FOLDER`")
	earlier := map[string]bool{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { earlier[flag.Name] = true })
	f.input.declare(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !earlier[flag.Name] {
			flag.Value = &recordedFlag{flag.Value, flag.Name, &f.inputArguments}
			flag.DefValue = "" // help would now show an empty list as a default
		}
	})
	f.search.declare(cmd, genetic.Method)
	cmd.Flags().Lookup(engine.Evaluations.Name).Usage =
		"stop each run after this many orders bred or moves tried (default: 10,000, and fewer over 2,000 tests)"
	cmd.Flags().Lookup(engine.Stagnancy.Name).DefValue = "0"
}

// A recordedFlag notes each of its uses as arguments.
type recordedFlag struct {
	pflag.Value
	name      string
	arguments *[]string
}

func (r *recordedFlag) Set(text string) error {
	*r.arguments = append(*r.arguments, "--"+r.name, text)
	return r.Value.Set(text)
}

// orderArguments returns every argument, but the suite and the seed, with which order repeats a configuration.
func (f *trialFlags) orderArguments(config engine.Settings, metric string) []string {
	return slices.Concat(study.Flags(config), []string{"--" + catalog.Metric.Name, metric}, f.inputArguments)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// commandLine spells arguments for a shell.
func commandLine(arguments []string) string {
	words := slices.Clone(arguments)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return theme.Safe(strings.Join(words, " "))
}

// atLeast refuses a flag's number if it is too low.
func atLeast(flag string, value, least int) error {
	if value < least {
		return fmt.Errorf("--%s must be at least %d, not %d", flag, least, value)
	}
	return nil
}

// A listFlag gathers the text of each use of a flag.
type listFlag []string

func (l *listFlag) String() string { return strings.Join(*l, ",") }
func (l *listFlag) Type() string   { return "LIST" }
func (l *listFlag) Set(text string) error {
	*l = append(*l, text)
	return nil
}

// replace makes a setting's flag gather into the list. To searchFlags it then keeps its default.
func (l *listFlag) replace(cmd *cobra.Command, s *engine.Setting) *pflag.Flag {
	flag := cmd.Flags().Lookup(s.Name)
	flag.Value = l
	return flag
}

// settingLists has a list for each setting but the seed.
type settingLists map[*engine.Setting]*listFlag

func declareLists(cmd *cobra.Command) settingLists {
	lists := settingLists{}
	for _, s := range catalog.Settings() {
		if s != engine.Seed {
			lists[s] = new(listFlag)
			lists[s].replace(cmd, s)
		}
	}
	return lists
}

// given lists the settings whose flags were used.
func (lists settingLists) given() []*engine.Setting {
	return slices.DeleteFunc(catalog.Settings(), func(s *engine.Setting) bool {
		return lists[s] == nil || len(*lists[s]) == 0
	})
}

// subjects makes a plan for each suite. Suites of one name go by their paths.
func (f *trialFlags) subjects(cmd *cobra.Command, paths []string, settings engine.Settings) ([]study.Subject, error) {
	if len(paths) == 0 {
		path, err := f.input.path(nil)
		if err != nil {
			return nil, err
		}
		paths = []string{path}
	}
	if settings[catalog.Metric.Name] == "" && f.input.history == "" {
		settings = settings.With(catalog.Metric, plan.CE)
	}
	var subjects []study.Subject
	uses := map[string]int{}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			return nil, fmt.Errorf("%s is listed twice", path)
		}
		p, err := f.input.load(cmd, path, settings)
		if err != nil {
			return nil, err
		}
		settings = p.Settings // the first suite's metric is that of all
		subjects = append(subjects, study.NewSubject(theme.Safe(p.Suite.Name), p))
		uses[subjects[i].Name]++
		say(cmd, "%s", describe(p.Suite))
	}
	for i, path := range paths {
		if uses[subjects[i].Name] > 1 {
			subjects[i].Name = theme.Safe(path)
		}
	}
	return subjects, nil
}

// watch does a job with a progress bar, and says so if a signal left runs undone.
func watch(cmd *cobra.Command, progress func() study.Progress, job func() error) error {
	line := newProgress(cmd)
	ended := make(chan error)
	go func() { ended <- job() }()
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-tick:
			line.update(func() string { return report.Progress(progress(), 70) + " · Ctrl+C stops and reports" })
		case err := <-ended:
			line.clear()
			p := progress()
			if err == nil && cmd.Context().Err() != nil && p.Done < p.Total {
				say(cmd, "interrupted after %s of %s", theme.Count(p.Done), theme.Plural(p.Total, "run"))
			}
			return failed(err)
		}
	}
}

func section(title string, lines ...string) []string {
	return slices.Concat([]string{theme.Bold.Paint(theme.Safe(title))}, lines, []string{""})
}

// prose wraps and paints some sentences. No text gives no lines.
func prose(style theme.Style, text string, width int) (lines []string) {
	if text == "" {
		return nil
	}
	for _, line := range theme.Wrap(text, width) {
		lines = append(lines, style.Paint(line))
	}
	return lines
}

// checkLines reports the check of a subject such as "The leader". It gives the flags only if they beat the defaults.
func (f *trialFlags) checkLines(o *study.Outcome, subject string, width int) []string {
	verdict, style := report.CheckVerdict(o, subject)
	lines := append(section("Check on fresh seeds", report.CheckTable(o, width)...), prose(style, verdict, width)...)
	if o.Verdict() == study.Better {
		lines = append(lines, "best: "+commandLine(f.orderArguments(o.Winner.Config, o.Rankings[0].Metric)))
	}
	return lines
}

// showTrimmed shows lines without the padding of charts.
func showTrimmed(cmd *cobra.Command, lines []string) error {
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return show(cmd, lines...)
}

func (f *trialFlags) saveSVG(sheets []report.Sheet) error {
	if f.svg == "" {
		return nil
	}
	return failed(report.SaveSVG(f.svg, sheets...))
}

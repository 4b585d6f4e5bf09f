package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/theme"
)

// trialFlags are what compare and study share: searches repeated on several suites.
type trialFlags struct {
	suite  suiteFlags
	pins   pinFlags
	search searchFlags
	trials int
	svg    string
}

func (f *trialFlags) declare(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.trials, "trials", study.DefaultTrials, "run each with `N` seeds")
	cmd.Flags().StringVar(&f.svg, "svg", "", "also save the charts as SVG in `FOLDER`")
	f.suite.declare(cmd)
	f.pins.declare(cmd)
	f.search.declare(cmd, genetic.Method)
}

func (f *trialFlags) settings(cmd *cobra.Command) (engine.Settings, error) {
	if f.trials < 1 {
		return nil, fmt.Errorf("--trials must be at least 1, not %d", f.trials)
	}
	return f.search.settings(cmd)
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

// subjects reads the suites with their pins. Suites of one name go by their paths.
func (f *trialFlags) subjects(cmd *cobra.Command, paths []string, settings engine.Settings) ([]study.Subject, error) {
	if len(paths) == 0 {
		path, err := suitePath(nil)
		if err != nil {
			return nil, err
		}
		paths = []string{path}
	}
	subjects, uses := make([]study.Subject, len(paths)), map[string]int{}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			return nil, fmt.Errorf("%s is listed twice", path)
		}
		in, err := f.suite.load(cmd, path)
		if err != nil {
			return nil, err
		}
		_, layout, err := f.pins.load(cmd, path, in.suite)
		if err != nil {
			return nil, err
		}
		ce := in.suite.CE()
		objective, err := catalog.Objective(settings, ce, in.faults)
		if err != nil {
			return nil, err
		}
		subjects[i] = study.Subject{Name: theme.Safe(in.suite.Name), Metric: settings.Text(catalog.Metric), Problem: objective.Pinned(layout), CE: ce}
		uses[subjects[i].Name]++
		say(cmd, "%s", describe(in.suite))
	}
	for i, path := range paths {
		if uses[subjects[i].Name] > 1 {
			subjects[i].Name = theme.Safe(path)
		}
	}
	return subjects, nil
}

// watch does a job with a progress bar, and says so if a signal left runs undone.
func watch(cmd *cobra.Command, count func() (done, total int), job func() error) error {
	line, began, ended := newProgress(cmd), time.Now(), make(chan error)
	before, _ := count()
	go func() { ended <- job() }()
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-tick:
			done, total := count()
			line.update(func() string {
				return report.Progress(done, total, done-before, time.Since(began), 70) + " · Ctrl+C stops and reports"
			})
		case err := <-ended:
			line.clear()
			if done, total := count(); err == nil && done < total {
				say(cmd, "interrupted after %s of %s", theme.Count(done), theme.Plural(total, "run"))
			}
			return failed(err)
		}
	}
}

func section(title string, lines []string) []string {
	return slices.Concat([]string{theme.Bold.Paint(theme.Safe(title))}, lines, []string{""})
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

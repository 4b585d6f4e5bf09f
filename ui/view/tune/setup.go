package tune

import (
	"slices"
	"strconv"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/study"
	"frontload/engine/study/tune"
	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/view"
)

// The sizes of a tuning or a study. They are rows of a setup, and take one value each.
var (
	budgetSetting = engine.Int("evaluations", "how many orders each run may breed, or moves it may try",
		10_000, 1, 1e15, 1000, 2000, 5000, 10_000, 30_000, 100_000, 1_000_000)
	runsSetting = engine.Int("runs", "how many runs the tuner may spend",
		tune.DefaultRuns, 1, tune.MaxRuns, 100, 300, 1000, 3000, 10_000)
	sampleSetting = engine.Int("sample", "how many of the combinations to run, drawn at random (0: all)",
		300, 0, study.MaxConfigs, 0, 100, 300, 1000, 3000, 10_000)
	trialsSetting = engine.Int("trials", "how many seeds each combination is run with",
		1, 1, study.MaxRuns, 1, 2, 3, 5, 10, 30, 100)
)

func single(s *engine.Setting) bool {
	return slices.Contains([]*engine.Setting{budgetSetting, runsSetting, sampleSetting, trialsSetting}, s)
}

// A setup is a row of values to tick for each setting.
type setup struct {
	space tune.Space
	// sizes are the last rows.
	sizes []*engine.Setting
	// adaptive says that the setup is the tuner's, which takes ranges and has one budget in place of the stop rules.
	adaptive bool
	cursor   cursor
	// revision counts the changes.
	revision int
}

// newTunerSetup has the usual domain of each setting.
func newTunerSetup(budget int) setup {
	var tunable []string
	for _, m := range catalog.Methods {
		if len(m.Settings) > 0 {
			tunable = append(tunable, m.Name)
		}
	}
	s := setup{adaptive: true, sizes: []*engine.Setting{budgetSetting, runsSetting}}
	s.space = tune.Space{}.Widened()
	s.set(tune.Listed(catalog.Algorithm, tunable...).Fixed(slices.Index(tunable, genetic.Method.Name)))
	s.set(ticked(budgetSetting, strconv.Itoa(budget)))
	return s
}

// newGridSetup has the paper's grid, with an equal budget in place of its stop rule.
func newGridSetup(budget int) setup {
	grid := study.PaperGrid()
	delete(grid, engine.Stagnancy)
	s := setup{sizes: []*engine.Setting{sampleSetting, trialsSetting}}
	s.load(grid.WithBudget(budget))
	return s
}

// ticked returns a domain of a setting's choices and some values, in which only those values are allowed.
func ticked(setting *engine.Setting, values ...string) tune.Domain {
	all := slices.Concat(setting.Choices, values)
	study.SortValues(setting, all)
	d := tune.Listed(setting, slices.Compact(all)...)
	for i, bin := range d.Bins {
		d.Bins[i].Banned = !slices.Contains(values, bin.Low)
	}
	return d
}

func (s *setup) load(grid study.Grid) {
	s.space = tune.Space{}
	for setting, values := range grid {
		s.set(ticked(setting, values...))
	}
}

func (s *setup) set(d tune.Domain) {
	s.space = s.space.With(d)
	s.revision++
}

func (s *setup) size(setting *engine.Setting) int {
	n, _ := strconv.Atoi(s.space.Domain(setting).Values()[0]) // values are canonical
	return n
}

// domains has one for each row.
func (s *setup) domains() (domains []tune.Domain) {
	for _, setting := range append(s.space.Settings(), s.sizes...) {
		d, given := s.space[setting]
		if !given {
			d = ticked(setting, setting.Default)
		}
		if !s.adaptive || !slices.Contains(study.StopRules, setting) {
			domains = append(domains, d)
		}
	}
	return domains
}

// current returns the domain and the bin at the cursor.
func (s *setup) current() (tune.Domain, int) {
	domains := s.domains()
	row, column := s.cursor.at(domains)
	return domains[row], column
}

func (s *setup) keys() []view.Binding {
	d, bin := s.current()
	return append([]view.Binding{
		{Keys: "x", Hint: "tick", Help: "try this value, or not", Do: func(int) view.Command { return s.tick() }},
		{Keys: "X", Hint: "only/all", Help: "try this value alone, or all", Do: func(int) view.Command {
			if single(d.Setting) {
				return s.tick()
			}
			s.set(d.Fixed(bin))
			return nil
		}},
		{Keys: "v", Hint: "type", Help: "type the values", Do: view.Send(
			ask(d.Setting, s.adaptive, func(text string) view.Command { return view.Fail(s.take(d.Setting, text)) }),
		)},
	}, s.cursor.keys(s.domains())...)
}

func (s *setup) tick() view.Command {
	d, bin := s.current()
	if single(d.Setting) {
		s.set(ticked(d.Setting, d.Bins[bin].Low))
		return nil
	}
	d, anyLeft := d.Toggled(bin)
	if !anyLeft {
		return view.Warn(d.Setting.Name + " needs one value at least.")
	}
	s.set(d)
	return nil
}

// take sets a setting's values to those that a person typed.
func (s *setup) take(setting *engine.Setting, text string) error {
	if single(setting) {
		if _, err := setting.Parse(text); err != nil {
			return err
		}
	}
	if s.adaptive && !single(setting) {
		d, err := tune.ParseDomain(setting, text)
		if err == nil {
			s.set(d)
		}
		return err
	}
	typed := study.Grid{}
	err := typed.Add(setting, text)
	if err == nil {
		s.set(ticked(setting, typed[setting]...))
	}
	return err
}

// height returns how many lines the pane needs.
func (s *setup) height() int { return len(s.domains()) + 2 }

func (s *setup) pane(title, about, summary string) view.Pane {
	return view.Pane{Name: "setup", Title: title, About: about, Draw: func(a view.Area) []string {
		domains := s.domains()
		var values report.Values
		for _, d := range domains {
			values.Rows = append(values.Rows, report.DomainRow(d, nil))
		}
		return job.Footed(a, s.cursor.draw(a.Part(0, 0, a.W, a.H-1), domains, values, s.tick), []string{summary})
	}}
}

// above puts the setup's pane at the top of r and, where there is room, some others side by side under it.
func (s *setup) above(r view.Rect, pane view.Pane, others ...view.Pane) []view.Pane {
	if !job.Roomy(r) {
		return []view.Pane{job.At(r, pane)}
	}
	const leastBelow = 9
	height := 2*s.height() + 1
	if r.H-height < leastBelow {
		height = s.height() + 3
	}
	top, below := r.SplitY(height)
	panes := []view.Pane{job.At(top, pane)}
	for i, other := range others {
		var place view.Rect
		place, below = below.SplitX(below.W / (len(others) - i))
		panes = append(panes, job.At(place, other))
	}
	return panes
}

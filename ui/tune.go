package ui

import (
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/model/format"
	"frontload/ui/report"
	"frontload/ui/theme"
)

// The Tune view runs a grid of settings, and shows the paper's analysis of it.
type tuneView struct {
	job
	editor gridEditor
	latest *tuning
	// by is the setting that the means and beans are by. Nil follows the one that matters most.
	by    *engine.Setting
	drawn memo[drawingKey, *drawing]
}

// A tuning is a study at one moment.
type tuning struct {
	plan *study.Plan
	// edits is the editor's count when the plan was made.
	edits    int
	runs     []study.Run
	analysis *study.Analysis
}

type drawingKey struct {
	*tuning
	factor *study.Factor
}

type drawing struct {
	drawingKey
	*report.Finding
}

func newTuneView(a *app) *tuneView {
	v := &tuneView{job: job{app: a, editing: true, pane: 4, panes: 4}}
	v.editor = gridEditor{job: &v.job, row: 1}
	v.editor.reset()
	return v
}

func (*tuneView) title() string { return "Tune" }

func (v *tuneView) keys() []binding {
	keys := v.job.keys(v.begin, v.writer, "frontload-tune")
	if v.editing {
		return slices.Insert(keys, 1, v.editor.keys()...)
	}
	return slices.Insert(keys, 1,
		binding{keys: "b", hint: "apply best", help: "give the search the best leaf's settings", unless: v.noResults, do: func(int) { v.apply() }},
		binding{keys: "up down k j", label: "↑/↓", hint: "setting", help: "means and beans by another setting", unless: v.noResults, do: func(key int) {
			if factors := v.latest.analysis.Factors; len(factors) > 0 {
				v.by = factors[(slices.Index(factors, v.factor())+sign(key)+len(factors))%len(factors)].Setting
			}
		}},
	)
}

// begin starts the study, or goes on with it if it was stopped and nothing has changed.
func (v *tuneView) begin() {
	grid, sample, trials := v.editor.grid, v.editor.number(sampleSetting), v.editor.number(trialsSetting)
	t := tuning{edits: v.editor.edits}
	if v.done < v.total && v.latest.edits == t.edits && v.problem == v.app.problem {
		t = *v.latest
	}
	v.start(func(subjects []study.Subject, seed int) (_ task, err error) {
		if t.plan == nil {
			if t.plan, err = study.NewPlan(subjects, grid, sample, trials, seed); err != nil {
				return task{}, err
			}
		}
		var mutex sync.Mutex
		runs, pending := slices.Clip(t.runs), t.plan.Pending(t.runs)
		return task{
			run: func(ctx context.Context) error {
				return t.plan.Run(ctx, pending, func(r study.Run) error {
					mutex.Lock()
					defer mutex.Unlock()
					runs = append(runs, r)
					return nil
				})
			},
			digest: func() (int, int, func()) {
				results := t.plan.Results()
				mutex.Lock()
				results.Runs = runs
				mutex.Unlock()
				now := &tuning{t.plan, t.edits, results.Runs, results.Analyse()}
				return len(now.runs), len(t.runs) + len(pending), func() { v.latest = now }
			},
		}, nil
	})
}

// factor returns the one to draw by, or nil if nothing varies.
func (v *tuneView) factor() *study.Factor {
	factors := v.latest.analysis.Factors
	if len(factors) == 0 {
		return nil
	}
	return factors[max(0, slices.IndexFunc(factors, func(f *study.Factor) bool { return f.Setting == v.by }))]
}

func (key drawingKey) draw() *drawing {
	return &drawing{key, report.NewFinding(key.analysis, key.analysis.Findings[0], key.factor)}
}

func (v *tuneView) apply() {
	analysis, settings := v.latest.analysis, engine.Settings{}
	maps.Copy(settings, v.app.setup.Settings)
	maps.Copy(settings, analysis.Findings[0].Best)
	v.app.configure(settings, "tuned to "+study.NewEntry(settings).Label, "tuned")
}

func (v *tuneView) writer() func(folder string) error {
	key := drawingKey{v.latest, v.factor()}
	return func(folder string) error {
		table := func(w io.Writer) error { return key.plan.Write(w, key.runs) }
		return errors.Join(format.WriteFile(filepath.Join(folder, "runs.csv"), table), report.SaveSVG(folder, key.draw().Sheet()))
	}
}

func (v *tuneView) render(r rect) []string {
	if v.editing || v.latest == nil {
		return v.editor.render(r)
	}
	panes := []pane{{name: "tree"}, {name: "means"}, {name: "beans"}, {name: "generations"}}
	if v.done > 0 {
		key := drawingKey{v.latest, v.factor()}
		if d, _ := v.drawn.get(v.app, key, key.draw); d != nil && d.plan == key.plan {
			panes[0].title, panes[0].render = "Regression tree: mean "+d.Unit+" and runs", d.tree
			panes[1].title, panes[1].render = "What matters, and means"+d.By, d.means
			panes[2].title, panes[2].render = d.Unit+d.By, d.Scores.Render
			panes[3].title, panes[3].render = "Generations"+d.By, d.Generations.Render
		}
	}
	return v.job.render(r, panes, func(r rect) []string {
		top, bottom := r.splitY(max(14, r.h*2/5))
		tree, means := top.splitX(r.w - max(63, r.w*2/5))
		scores, generations := bottom.splitX(tree.w)
		return slices.Concat(theme.Beside(panes[0].box(tree), panes[1].box(means)), theme.Beside(panes[2].box(scores), panes[3].box(generations)))
	})
}

func (d *drawing) tree(width, height int) []string {
	if d.factor == nil {
		return append(d.Chart.Render(width, 1), "", "No setting varies: e chooses more values.")
	}
	best := theme.Wrap(theme.Key.Paint("b")+" applies "+strings.Join(report.Chosen(d.analysis, d.Best), ", "), width)
	rows := max(1, height-len(best))
	return append(theme.Block(d.Chart.Render(width, rows), width, rows), best...)
}

func (d *drawing) means(width, height int) []string {
	if d.factor == nil {
		return nil
	}
	const names, table = 21, 37
	bars := min(width-names-table-4, 20)
	shares := []string{theme.Faint.Paint(theme.Right("variance explained", names))}
	for _, f := range d.analysis.Factors {
		line := pointer(f == d.factor) + theme.Fit(f.Setting.Name, 13) + theme.Right(theme.Percent(f.Share), 6)
		shares = append(shares, line+" "+theme.Bar(theme.Mean, f.Share, bars))
	}
	left := names + 1 + max(0, bars)
	rule := slices.Repeat([]string{theme.Faint.Paint(" │ ")}, height)
	return theme.Beside(theme.Block(shares, left, height), rule, theme.Block(report.Means(d.analysis, d.factor, width-left-3), width-left-3, height))
}

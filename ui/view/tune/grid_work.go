package tune

import (
	"context"
	"sync"

	"frontload/engine/study"
	"frontload/ui/report"
)

// A studyWork is a study and then the check of its leader, in the background.
type studyWork struct {
	plan  *study.Plan
	table study.Table

	mutex   sync.Mutex
	results study.Results
	check   *study.Check
}

func (w *studyWork) state() (study.Results, *study.Check) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.results, w.check
}

func (w *studyWork) run(ctx context.Context) error {
	results, check := w.state()
	err := w.plan.Run(ctx, results.Runs, func(r study.Run) error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.results.Runs = append(w.results.Runs, r)
		return nil
	})
	results, _ = w.state()
	if err != nil || len(w.plan.Pending(results.Runs)) > 0 || len(results.Configs) == 1 {
		return err
	}
	if check == nil {
		analysis := results.Analyse()
		check, err = w.plan.Check(analysis.Leader(), analysis.CheckRuns())
		if err != nil {
			return err
		}
		w.mutex.Lock()
		w.check = check
		w.mutex.Unlock()
	}
	return check.Run(ctx)
}

func (w *studyWork) progress() study.Progress {
	results, check := w.state()
	if check == nil {
		return w.plan.Progress()
	}
	return check.Progress().After(len(results.Runs))
}

func (w *studyWork) digest() *digest {
	results, check := w.state()
	d := &digest{table: w.table, results: results, analysis: results.Analyse()}
	d.leader = d.analysis.Leader()
	if check != nil {
		d.outcome = check.Outcome()
	}
	if d.outcome != nil {
		d.checks = []report.Race{report.NewRace(d.outcome.Rankings[0])}
	}
	return d
}

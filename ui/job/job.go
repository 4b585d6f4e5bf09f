// Package job is what the Compare and Tune views share: many runs that are done in the background on all cores,
// and pages of results that fill in as they end.
package job

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/model"
	"frontload/ui/report"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A Task is a job's work. Run goes on where it stopped if it is called again.
// The other two are called while Run is under way.
type Task[T any] struct {
	Run      func(ctx context.Context) error
	Progress func() study.Progress
	// Digest does the slow part of making the results so far ready to draw.
	Digest func() T
}

// A Job runs one task at a time. The zero value has had none.
type Job[T any] struct {
	// Latest is the task's last digest. It is zero until Started.
	Latest   T
	Progress study.Progress

	task *Task[T]
	// problem is what the task's results are about.
	problem *model.Problem
	// stop is nil unless the task is running.
	stop context.CancelFunc
}

// A bulletin brings news of a job's task to Bubble Tea's goroutine.
type bulletin[T any] struct {
	job      *Job[T]
	task     *Task[T]
	problem  *model.Problem
	progress study.Progress
	// digest is nil if no run has ended since the last bulletin.
	digest *T
}

// An ending says that a job's task has returned, or could not be prepared.
type ending[T any] struct {
	job *Job[T]
	err error
}

// Started reports whether the job has a task, running or not.
func (j *Job[T]) Started() bool { return j.task != nil }

// Running reports whether a task is under way.
func (j *Job[T]) Running() bool { return j.stop != nil }

// Unfinished reports whether the task has runs left.
func (j *Job[T]) Unfinished() bool { return j.Progress.Done < j.Progress.Total }

// Current reports whether the task is about the problem that the explorer has now.
func (j *Job[T]) Current(s view.State) bool { return j.problem == s.Plan.Problem }

// Start has prepare make a task in the background, for the explorer's problem and seed, and runs it.
// If that fails, the former results stay. On a large suite it pauses the live search, which would take half the cores.
func (j *Job[T]) Start(s view.State, prepare func(subjects []study.Subject, seed int) (Task[T], error)) view.Command {
	work := j.work(s.Plan.Problem, func() (*Task[T], error) {
		subject := study.NewSubject(theme.Safe(s.Suite.Name), s.Plan)
		task, err := prepare([]study.Subject{subject}, s.Plan.Settings.Int(engine.Seed))
		return &task, err
	})
	const largeSuite = 2000
	if s.Still() || len(s.Suite.Tests) <= largeSuite {
		return work
	}
	return view.Batch{view.Pause(true), view.Tell("The live search is paused, to free the cores. Space resumes it."), work}
}

// Resume runs the task again.
func (j *Job[T]) Resume() view.Command {
	task := j.task
	return j.work(j.problem, func() (*Task[T], error) { return task, nil })
}

// Stop asks the task to return.
func (j *Job[T]) Stop() view.Command {
	j.stop()
	return nil
}

// Refresh digests the results of a task that is not running again.
func (j *Job[T]) Refresh() view.Command {
	news := bulletin[T]{job: j, task: j.task, problem: j.problem}
	return view.Go(func(context.Context) tea.Msg {
		digest := news.task.Digest()
		news.digest = &digest
		news.progress = news.task.Progress()
		return refreshed[T](news)
	})
}

// refreshed is a bulletin that is of no use once the task runs again.
type refreshed[T any] bulletin[T]

func (j *Job[T]) work(problem *model.Problem, prepare func() (*Task[T], error)) view.Command {
	stopped, stop := context.WithCancel(context.Background())
	j.stop = stop
	return view.Work{OpenEnded: true, Do: func(explorer context.Context, send func(tea.Msg)) {
		defer context.AfterFunc(explorer, stop)()
		defer stop()
		task, err := prepare()
		if err == nil {
			ctx := engine.WithCores(stopped, engine.Cores(explorer))
			err = follow(ctx, bulletin[T]{job: j, task: task, problem: problem}, send)
		}
		send(ending[T]{j, err})
	}}
}

// follow runs a task, and sends bulletins like the first while it does. It spends at most a tenth of a core on them.
func follow[T any](ctx context.Context, first bulletin[T], send func(tea.Msg)) error {
	const interval = 150 * time.Millisecond
	var digested study.Progress
	tell := func(always bool) (took time.Duration) {
		asked := time.Now()
		news := first
		news.progress = first.task.Progress()
		if always || news.progress.Done != digested.Done || news.progress.Total != digested.Total {
			digest := first.task.Digest()
			news.digest = &digest
			digested = news.progress
		}
		took = time.Since(asked)
		send(news)
		return took
	}
	took := tell(true)
	ended := make(chan error, 1)
	go func() {
		defer engine.Recover(func(crash error) { ended <- crash })
		ended <- first.task.Run(ctx)
	}()
	for {
		select {
		case err := <-ended:
			tell(true)
			return err
		case <-time.After(max(interval, 10*took)):
			took = tell(false)
		}
	}
}

// Update takes in the job's own messages. fresh says that the message brought the first results of a new task.
func (j *Job[T]) Update(msg tea.Msg) (command view.Command, fresh bool) {
	switch msg := msg.(type) {
	case bulletin[T]:
		if msg.job == j {
			fresh = msg.task != j.task
			j.take(msg)
		}
	case refreshed[T]:
		if msg.task == j.task && !j.Running() {
			j.take(bulletin[T](msg))
		}
	case ending[T]:
		if msg.job == j {
			j.stop = nil
			command = view.Fail(msg.err)
		}
	}
	return command, fresh
}

func (j *Job[T]) take(news bulletin[T]) {
	j.task = news.task
	j.problem = news.problem
	j.Progress = news.progress
	if news.digest != nil {
		j.Latest = *news.digest
	}
}

// Status says how far the job has come, in width cells.
func (j *Job[T]) Status(s view.State, width int) string {
	if j.Running() {
		return report.Progress(j.Progress, width)
	}
	text := theme.Plural(j.Progress.Done, "run") + " done"
	if j.Unfinished() {
		text = "paused at " + theme.Count(j.Progress.Done) + " of " + theme.Plural(j.Progress.Total, "run")
	}
	if !j.Current(s) {
		return theme.Fitting(width, theme.Pin.Paint("under former pins, weights or metric"), text)
	}
	return text
}

// Bindings returns enter, which starts or pauses, and e, which switches between the setup and the results.
// start is for when the task is not running, and word names what it does.
func (j *Job[T]) Bindings(editing *bool, word string, start func() view.Command) (enter, edit view.Binding) {
	enter = view.Binding{Keys: "enter", Hint: word, Help: "start, pause or go on"}
	enter.Do = func(int) view.Command { return start() }
	if j.Running() {
		enter.Hint = "pause"
		enter.Do = func(int) view.Command { return j.Stop() }
	}
	edit = view.Binding{Keys: "e", Hint: "setup", Help: "switch between the setup and the results"}
	edit.Refusal = view.If(!j.Started(), "There are no results yet: enter starts.")
	edit.Do = func(int) view.Command {
		*editing = !*editing
		return nil
	}
	if *editing {
		edit.Hint = view.If(j.Started(), "results")
	}
	return enter, edit
}

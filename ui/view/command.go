package view

import (
	"context"
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
)

// A Command is something that a view asks of the explorer. Nil asks nothing. Unlike a tea.Cmd it takes
// effect before the next key is read, so keys typed fast keep their order.
type Command interface{ command() }

// Commands about the screen.
type (
	// Batch is several commands, in order.
	Batch []Command
	// Tell shows a message until the next key.
	Tell string
	// Warn shows why something was not done.
	Warn string
	// Ask takes a line of text at the foot of the screen.
	Ask struct {
		Label, Text string
		// Done gets the text after enter. Typed, if set, hears of each edit, and Cancel of esc.
		Done, Typed func(text string) Command
		Cancel      func() Command
	}
	// Open lays a dialog over the view, in place of any other. It takes the keys until esc or Close.
	Open struct{ Dialog View }
	// Close closes the dialog.
	Close struct{}
	// Show switches to the view with a title, and hands it Msg if that is set.
	Show struct {
		Title string
		Msg   tea.Msg
	}
	// Focus gives the focus to the current view's pane of that name.
	Focus string
	// Notify hands a message to every view's Update at once. It lets a Menu's choice reach its view.
	Notify struct{ Msg tea.Msg }
	// Quit ends the explorer without asking.
	Quit struct{}
	// Select puts the cursor, which all lists share, on a test.
	Select int32
	// SetLimit sets the budget or the confidence at which the order is cut.
	SetLimit plan.Limit
)

// Commands about the search. Those that change it can be undone.
type (
	// Pause pauses or resumes.
	Pause bool
	// Step pauses and takes one step.
	Step struct{}
	// GoTo pauses at a generation.
	GoTo int
	// Set gives a setting the value that Text spells.
	Set struct {
		Setting *engine.Setting
		Text    string
	}
	// Configure replaces all the settings. Note is for the log, and Mark for the chart.
	Configure struct {
		Settings   engine.Settings
		Note, Mark string
	}
	// Repin replaces the pins, with their weights. If they clash, it says so and changes nothing.
	Repin struct {
		Pins model.Pins
		Note string
	}
	// Replan plans afresh, under the same settings and pins, when the evidence or the suite has changed.
	// A nil Suite keeps the one there is. State.Plan changes a moment later.
	Replan struct {
		Suite    *model.Suite
		Evidence plan.Evidence
	}
)

// Commands about other goroutines and processes.
type (
	// Work runs Do on a goroutine of its own, where it may use a State but not the view. What it sends
	// reaches every view's Update in order, unless it is a Command, which is carried out.
	// Each message costs a frame, and send waits while the screen is behind. ctx ends with the explorer.
	Work struct {
		Do func(ctx context.Context, send func(tea.Msg))
		// Awaited work holds up the exit until it returns: a write, or the killing of child processes.
		Awaited bool
		// Open-ended work, such as a study or a watcher, does not keep the explorer from counting as idle.
		OpenEnded bool
	}
	// Exec hands the terminal to a program, such as an editor, until it ends.
	Exec struct{ Cmd *exec.Cmd }
)

// Fail returns a Warn for an error, or nil.
func Fail(err error) Command {
	if err == nil {
		return nil
	}
	return Warn(err.Error())
}

// Go returns Work that sends one message.
func Go(do func(ctx context.Context) tea.Msg) Work {
	return Work{Do: func(ctx context.Context, send func(tea.Msg)) { send(do(ctx)) }}
}

func (Notify) command()    {}
func (Quit) command()      {}
func (Batch) command()     {}
func (Tell) command()      {}
func (Warn) command()      {}
func (Ask) command()       {}
func (Open) command()      {}
func (Close) command()     {}
func (Show) command()      {}
func (Focus) command()     {}
func (Select) command()    {}
func (SetLimit) command()  {}
func (Replan) command()    {}
func (Pause) command()     {}
func (Step) command()      {}
func (GoTo) command()      {}
func (Set) command()       {}
func (Configure) command() {}
func (Repin) command()     {}
func (Work) command()      {}
func (Exec) command()      {}

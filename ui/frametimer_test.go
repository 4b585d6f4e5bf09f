package ui

import (
	"io"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

type quitter struct{}

func (quitter) Init() tea.Cmd                         { return tea.Quit }
func (q quitter) Update(tea.Msg) (tea.Model, tea.Cmd) { return q, nil }
func (quitter) View() string                          { return "" }

func TestTheFrameTimerIsFound(t *testing.T) {
	timer := &restingModel{Model: quitter{}}
	timer.program = tea.NewProgram(timer, tea.WithInput(nil), tea.WithOutput(io.Discard))
	if _, err := timer.program.Run(); err != nil || timer.ticker == nil {
		t.Errorf("ticker %v, error %v", timer.ticker, err)
	}
}

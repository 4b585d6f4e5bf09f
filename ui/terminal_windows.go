package ui

import (
	"os"

	tea "github.com/charmbracelet/bubbletea"
)

func keyboard() *os.File { return os.Stdin }

func canSuspend() bool { return false }

// terminalOptions has nothing to add: the console delivers whole events.
func terminalOptions() []tea.ProgramOption { return nil }

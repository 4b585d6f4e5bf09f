package ui

import tea "github.com/charmbracelet/bubbletea"

func canSuspend() bool { return false }

// terminalOptions has nothing to add: the console delivers whole events.
func terminalOptions() []tea.ProgramOption { return nil }

package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine/genetic"
	"frontload/engine/plan"
	"frontload/model/format"
	"frontload/samples"
	"frontload/ui"
	"frontload/ui/files"
	"frontload/ui/lesson"
	"frontload/ui/theme"
)

func lessonCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lesson [N]",
		Short: "List the lessons, or open one",
		Long: `A lesson is a short experiment in the explorer, for a class or for one reader.
It starts paused, shows a step at a time, and waits for the key that the step names.`,
		Example: "  frontload lesson\n  frontload lesson 1",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (numbers []string, _ cobra.ShellCompDirective) {
			for _, l := range lesson.All() {
				numbers = append(numbers, cobra.CompletionWithDesc(strconv.Itoa(l.Number), l.Title))
			}
			return numbers, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			lessons := lesson.All()
			if len(args) == 0 {
				return show(cmd, lessonList(lessons)...)
			}
			number, err := strconv.Atoi(args[0])
			if err != nil || number < 1 || number > len(lessons) {
				return fmt.Errorf("there is no lesson %q: choose 1 to %d", args[0], len(lessons))
			}
			return explore(cmd, func(context.Context, func(float64)) (*ui.Input, error) {
				return lessonInput(lessons[number-1])
			})
		},
	}
}

func lessonList(lessons []lesson.Lesson) []string {
	var lines []string
	for _, l := range lessons {
		lines = append(lines, theme.Key.Paint(strconv.Itoa(l.Number))+"  "+theme.Bold.Paint(l.Title))
		for _, line := range theme.Wrap(l.Summary, 76) {
			lines = append(lines, "   "+line)
		}
	}
	return append(lines, "", "Open one with: frontload lesson N")
}

// lessonInput sets the explorer up as a lesson's command says. It reads no pins file, which would change the numbers.
func lessonInput(l lesson.Lesson) (*ui.Input, error) {
	var search searchFlags
	setup := &cobra.Command{}
	setup.SetErr(io.Discard) // a lesson may set up an algorithm that it turns to later, which needs no remark
	search.declare(setup, genetic.Method)
	paused := setup.Flags().Bool("paused", false, "")
	if err := setup.ParseFlags(l.Args); err != nil {
		return nil, err
	}
	settings, err := search.settings(setup)
	if err != nil {
		return nil, err
	}
	path := setup.Flags().Arg(0)
	suite, err := samples.Load(strings.TrimPrefix(path, samplePrefix))
	if err != nil {
		return nil, err
	}
	p, err := plan.New(plan.Request{Suite: suite, Settings: settings})
	paths := files.Paths{Suite: path, Pins: format.PinsFile, Order: defaultOrderFile}
	return &ui.Input{Plan: p, Paused: *paused, Guide: lesson.NewGuide(l), Files: paths}, err
}

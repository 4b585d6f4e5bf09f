package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"frontload/samples"
	"frontload/ui/theme"
)

func samplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "samples",
		Short:   "List the built-in suites",
		Example: "  frontload samples\n  frontload sample:greedy-fooling",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var lines []string
			for _, s := range samples.All {
				suite, err := samples.Load(s.Name)
				if err != nil {
					return failed(err)
				}
				size := theme.Plural(len(suite.Tests), "test")
				lines = append(lines, fmt.Sprintf("%-21s %9s  %s", samplePrefix+s.Name, size, s.About))
			}
			return show(cmd, lines...)
		},
	}
}

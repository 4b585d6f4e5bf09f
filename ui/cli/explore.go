package cli

import "github.com/spf13/cobra"

func exploreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "frontload [SUITE]",
		Short: "Reorder a test suite so that it covers the most code in the least time",
	}
}

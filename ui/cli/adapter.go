package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"frontload/model/format/adapters"
)

func adapterCommand() *cobra.Command {
	runners := strings.Join(adapters.Runners(), ", ")
	return &cobra.Command{
		Use:   "adapter RUNNER",
		Short: "Print the file that makes a test runner honour an order",
		Long: "Print the small file that makes a test runner honour the order file named by FRONTLOAD_ORDER.\n" +
			"Its first lines say how to use it. RUNNER is one of: " + runners + ".",
		Example: `  frontload adapter jest > frontload-jest.cjs
  FRONTLOAD_ORDER=order.txt npx jest --runInBand --testSequencer=./frontload-jest.cjs`,
		ValidArgs: adapters.Runners(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one runner: %s", runners)
			}
			text, err := adapters.Text(args[0])
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return failed(err)
		},
	}
}

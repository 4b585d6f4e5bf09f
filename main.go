// Command frontload reorders a test suite so that it covers the most code in the least time.
package main

import (
	"os"

	"frontload/ui/cli"
)

func main() { os.Exit(cli.Main()) }

// Command frontload orders a test suite so that it fails early.
package main

import (
	"os"

	"frontload/ui/cli"
)

func main() { os.Exit(cli.Main()) }

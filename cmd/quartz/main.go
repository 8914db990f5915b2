// Quartz compiles, runs, checks and tests programs in the Quartz language.
package main

import (
	"os"

	"quartz/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }

// Command base remembers where a coding agent's work was left.
package main

import (
	"os"
	"time"

	"github.com/base/base/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], time.Now))
}

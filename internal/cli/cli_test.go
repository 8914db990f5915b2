package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s needs a summary, and an example that uses it", command.CommandPath())
		}
		for _, inner := range command.Commands() {
			visit(inner)
		}
	}
	visit(newRoot())
}

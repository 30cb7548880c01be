package cli

import (
	"fmt"
	"testing"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/test/support/testtools"
)

func reference(parent *cobra.Command) (page string) {
	for _, command := range parent.Commands() {
		if command.Hidden {
			continue
		}
		if command.Runnable() {
			for _, name := range []string{"kubeconfig", "context"} {
				_ = command.Flags().MarkHidden(name) // Not every command has them.
			}
			page += fmt.Sprintf("\n## %s\n\n%s\n\n```text\n%s\n%s```\n", command.CommandPath(),
				testtools.TableCell(command.Short), command.UseLine(), command.Flags().FlagUsages())
		}
		page += reference(command)
	}
	return page
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	testtools.Generated(t, "docs/reference/commands.md", "# Commands\n\n<!-- Written by `make generate`. -->\n\n"+
		"Those that reach a cluster also take `--kubeconfig` and kubectl's other connection flags. "+
		"[The guide](../guides/cli.md) has exit statuses and rights.\n"+reference(newRootCommand()))
}

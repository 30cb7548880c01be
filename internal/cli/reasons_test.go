package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

func TestEveryCommandThatWhySuggestsExists(t *testing.T) {
	for _, section := range explain.Sections {
		for _, reason := range section.Reasons {
			for _, line := range reason.Commands {
				words, ours := strings.CutPrefix(line+" -n namespace", "magos ")
				if !ours {
					continue
				}
				command, args, err := newRootCommand().Find(strings.Fields(words))
				require.NoError(t, err, line)
				assert.NoError(t, command.ParseFlags(args), line)
				assert.NoError(t, command.ValidateArgs(command.Flags().Args()), line)
			}
		}
	}
}

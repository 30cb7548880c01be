package explain

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestEveryReasonIsExplained(t *testing.T) {
	files, err := filepath.Glob("../../api/v1alpha1/*.go")
	require.NoError(t, err)
	var declared, explained []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`\bReason\w+ += "(\w+)"`).FindAllSubmatch(source, -1) {
			declared = append(declared, string(match[1]))
		}
	}
	for _, section := range Sections {
		for _, reason := range section.Reasons {
			if !slices.Contains(explained, reason.Name) {
				explained = append(explained, reason.Name)
			}
			assert.NotEmpty(t, reason.Meaning, reason.Name)
			if strings.HasSuffix(section.Title, "waits") || strings.HasSuffix(section.Title, "failed") {
				assert.NotEmpty(t, reason.Remedy, reason.Name)
				assert.NotEmpty(t, reason.Commands, reason.Name)
			}
		}
	}
	assert.ElementsMatch(t, declared, explained)
}

func TestTheRunbookHoldsTheSameWords(t *testing.T) {
	const path, marker = "docs/guides/runbook.md", "<!-- The rest is written by `make generate`. -->\n"
	page, err := os.ReadFile(filepath.Join(testtools.Root(t), path))
	require.NoError(t, err)
	want, _, found := strings.Cut(string(page), marker)
	require.True(t, found)
	want += marker
	for _, section := range Sections {
		want += "\n### " + section.Title + "\n\n| Reason | Meaning | Remedy |\n|---|---|---|\n"
		for _, reason := range section.Reasons {
			remedy := reason.Remedy
			for _, command := range reason.Commands {
				remedy += "<br>`" + command + "`"
			}
			want += fmt.Sprintf("| `%s` | %s | %s |\n", reason.Name, reason.Meaning, strings.TrimPrefix(remedy, "<br>"))
		}
	}
	testtools.Generated(t, path, want)
}

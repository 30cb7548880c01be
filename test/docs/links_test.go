// Package docs_test checks the manual's links.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func anchors(page string) (all []string) {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsInTheIndex(t *testing.T) {
	t.Chdir(testtools.Root(t))
	pages, _ := filepath.Glob("docs/*/*.md")
	require.NotEmpty(t, pages)
	index := read(t, "docs/README.md")
	for _, page := range pages {
		assert.True(t, strings.Contains(index, "("+strings.TrimPrefix(page, "docs/")+")"), "%s is not indexed", page)
	}
	for _, page := range append(pages, "docs/README.md", "README.md", "CHANGELOG.md", "CONTRIBUTING.md") {
		for _, found := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if assert.FileExists(t, target, page) && found[2] != "" {
				assert.Contains(t, anchors(read(t, target)), found[2], "%s links to %s", page, target)
			}
		}
	}
}

//go:build real

package real_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// found lists what a pattern's groups hold, for each match in a text.
func found(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, strings.Join(match[1:], " "))
	}
	return all
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}

func TestTheCommentOnFortyResourcesSaysWhatTheEngineDoes(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("testdata/review/" + name)
		require.NoError(t, err)
		return string(text)
	}
	differ(t, Case{
		Files: Files{"shop/versions.tf": read("versions.tf"), "shop/main.tf": read("before.tf")},
		Root:  Root{Path: "shop"}, Engines: onlyTofu, OwnClouds: true, Previews: true,
		Check: func(b *Bed) {
			t, hand := b.T, b.Hand(b.Case.Root)
			b.Cloud.ingress("Authorize", b.Output("admin_group_id"), "3389")
			b.HandCloud.ingress("Authorize", published(hand.Outputs())["admin_group_id"], "3389")
			number, _ := b.Pulls.Propose("proposal", Files{"shop/main.tf": read("after.tf")}, "success")
			b.Clone.Pull("proposal")
			engine := hand.Run("plan", "-no-color", "-input=false")
			comment := b.Pulls.AwaitComment(number, "to create").Body
			t.Logf("the comment is:\n%s\nthe engine says:\n%s", comment, engine)

			resources := found(`(?m)^  # (\S+) (?:will|must) be`, engine)
			assert.Len(t, resources, 40)
			assert.ElementsMatch(t, resources, found(`(?m)^[-+!] (?:create|update|replace|delete) (\S+)`, comment))

			t.Log("the rules of a set come and go whole, and a block that the engine pairs is paired")
			const rules = `(?s)([-+]) +cidr_blocks += \[[\s+-]*"([^"]+)".*?from_port += (\d+)`
			web := found(rules, between(comment, "update aws_security_group.web\n", "\n\n"))
			assert.ElementsMatch(t, []string{"- 10.0.0.0/16 443", "+ 0.0.0.0/0 443", "+ 10.0.9.0/24 22"}, web)
			// The engine also removes and adds the rules whose empty description becomes null.
			printed := found(rules, between(engine, "# aws_security_group.web ", "\n\n"))
			assert.ElementsMatch(t, web, slices.DeleteFunc(slices.Clone(printed), func(rule string) bool {
				return slices.Contains(printed, "-"+rule[1:]) && slices.Contains(printed, "+"+rule[1:])
			}))
			assert.NotContains(t, between(comment, "update aws_security_group.web\n", "\n\n"), "->")
			assert.Regexp(t, `~ http_tokens += "optional" -> "required"`, engine)
			assert.Contains(t, comment, `metadata_options[0].http_tokens = "optional" -> "required"`)

			t.Log("the port that was opened by hand is not the author's work")
			undone := between(comment, "= Undoes what was changed outside the engine =", "= Other changes =")
			assert.Equal(t, []string{"aws_security_group.admin"}, found(`(?m)^! update (\S+)`, undone))
			assert.Equal(t, []string{"- 0.0.0.0/0 3389"}, found(rules, undone))
			assert.Equal(t, found(rules, between(engine, "# aws_security_group.admin ", "\n\n")), found(rules, undone))

			t.Log("warnings and failed checks are shown, and unknown attributes folded")
			assert.ElementsMatch(t, found(`(?m)^Warning: (.*)`, engine),
				append(found(`(?m)^! Warning: (.*)`, comment), "Check block assertion failed"))
			assert.Contains(t, comment, "Logs of orders must be kept for 90 days.")
			assert.Contains(t, comment, "(1 changed outside the engine, 1 failed check, 1 warning)")
			assert.NotRegexp(t, `(?m)^\+ {5}\w+ = \(known after apply\)`, comment)
			assert.Less(t, strings.Count(comment, "\n"), strings.Count(engine, "\n")/2)

			t.Log("the README's excerpt is of this comment")
			readme, err := os.ReadFile("../../README.md")
			require.NoError(t, err)
			excerpt := strings.Join(found(`(?m)^> ?(.*)`, string(readme)), "\n")
			assert.Contains(t, comment, between(excerpt, "| `shop` ", "\n"))
			for part := range strings.SplitSeq(between(excerpt, "```diff\n", "\n```"), "\n\n") {
				require.NotEmpty(t, part)
				assert.Contains(t, comment, part)
			}
		},
	})
}

package programs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/test/support/harness"
)

func TestKubernetesOwnRolesGainOurKinds(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	// The answer is the last word, and anything but yes or no is a failure of kubectl.
	can := func(user, request string) string {
		output, _ := h.TryKubectl("", append([]string{"auth", "can-i", "--as", user}, strings.Fields(request)...)...)
		output = strings.TrimSpace(output)
		return output[strings.LastIndex(output, "\n")+1:]
	}
	for role, may := range map[string]struct{ allowed, refused []string }{
		"view": {[]string{"list runs"}, []string{"patch workspaces", "approve workspaces"}},
		"edit": {
			[]string{"create variablesets", "approve workspaces"},
			[]string{"patch runs", "update workspaces --subresource=status", "create localplans", "get localplanparts"},
		},
		"magos-edit": {[]string{"patch workspaces"}, []string{"approve workspaces"}},
	} {
		h.Kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
		// Bindings and aggregated rules count only after a moment, and a refusal before that would prove nothing.
		for _, request := range may.allowed {
			h.Eventually(role+" to allow "+request, func() bool { return can(role, request) == "yes" })
		}
		for _, request := range may.refused {
			assert.Equal(t, "no", can(role, request), "%s: %s", role, request)
		}
	}
}

package local_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/test/harness"
)

func TestKubernetesOwnRolesGainOurKinds(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	for _, role := range []string{"view", "edit", "magos-edit"} {
		h.Kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
	}
	can := func(user, request string) bool {
		_, err := h.TryKubectl("", append([]string{"auth", "can-i", "--quiet", "--as", user}, strings.Fields(request)...)...)
		return err == nil
	}
	h.Eventually("the last binding to count", func() bool { return can("magos-edit", "patch workspaces") })
	for _, c := range []struct {
		user, request string
		allowed       bool
	}{
		{"view", "list runs", true},
		{"view", "patch workspaces", false},
		{"view", "approve workspaces", false},
		{"edit", "create variablesets", true},
		{"edit", "approve workspaces", true},
		{"edit", "patch runs", false},
		{"edit", "update workspaces --subresource=status", false},
		{"magos-edit", "approve workspaces", false},
	} {
		assert.Equal(t, c.allowed, can(c.user, c.request), "%s: %s", c.user, c.request)
	}
}

// Package pullrequests_test follows pull requests with real engines. No ping comes, so each move is made by the event
// that should make it.
package pullrequests_test

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

type files = map[string]string

func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{Tick: time.Hour, Settings: func(s *settings.Settings) {
		s.RetryBase, s.ConsoleURL = time.Hour, "https://console.example.com"
	}})
}

// empty is a module whose first run has nothing to apply.
const empty = "locals {}\n"

func resource(expression string) string {
	return "resource \"terraform_data\" \"it\" {\n  input = " + expression + "\n}\n"
}

// begin commits main, and has the forge send its hooks.
func begin(t *testing.T, forge forges.Forge, rules api.PullRequests, main files) story.Pulls {
	h := harness.New(t)
	forge.Push("main", main)
	p := story.Previewing(h, forge, story.Project(h), rules)
	p.Listen()
	return p
}

func gated(ws *api.Workspace) *api.Workspace {
	ws.Spec.AutoApply = new(false)
	return ws
}

func create(p story.Pulls, workspaces ...*api.Workspace) {
	for _, ws := range workspaces {
		p.Create(ws)
	}
	for _, ws := range workspaces {
		p.AwaitPhase(ws.Name, api.PhaseApplied)
	}
}

// createApproved is create for a first plan that has changes, and waits for a review or an approval.
func createApproved(p story.Pulls, workspaces ...*api.Workspace) {
	for _, ws := range workspaces {
		p.Create(ws)
	}
	for _, ws := range workspaces {
		approve(p, ws.Name)
	}
}

func approve(p story.Pulls, name string) {
	story.Annotate(p.H, name, api.AnnotationApproved, story.AwaitGate(p.H, name))
	p.AwaitPhase(name, api.PhaseApplied)
}

func replacing(name, with string) api.SecretReplacement {
	return api.SecretReplacement{NameRef: api.NameRef{Name: name}, ReplaceWith: with}
}

func magos(p story.Pulls, args ...string) string {
	p.T.Helper()
	command := exec.Command(testtools.Build(p.T, "./cmd/magos"),
		append(args, "--kubeconfig", p.Kubeconfig, "-n", p.Namespace)...)
	output, err := command.CombinedOutput()
	require.NoError(p.T, err, "%s", output)
	return string(output)
}

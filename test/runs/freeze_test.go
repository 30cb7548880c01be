package runs_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestAnApprovedPlanWaitsThroughAFreeze(t *testing.T) {
	f := newShell(t)
	ledger := filepath.Join(t.TempDir(), "ledger")
	f.Kubectl("create", "configmap", "needed")
	f.create(name, ledgered(ledger, "a"), gated, func(spec *api.WorkspaceSpec) {
		spec.Pod = &api.PodOverrides{EnvFrom: []corev1.EnvFromSource{{
			ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "needed"}},
		}}}
	})
	oncall := f.as("oncall", "magos-freeze")
	assert.Contains(t, oncall.exits(1, "freeze --reason x --project typo"), "has no Project typo")
	assert.Contains(t, oncall.exits(1, "freeze --reason x --until tomorrow"), "must be a span")

	t.Log("a pod that starts after the freeze began applies nothing")
	run := f.reach(name, api.ReasonPlanSucceeded)
	f.Kubectl("delete", "configmap", "needed")
	f.magos("approve " + name + " --run " + run)
	f.reach(name, api.ReasonPodConfigMissing)
	oncall.magos("freeze --project project --reason incident --until 2d")
	f.Kubectl("create", "configmap", "needed")
	run = story.AwaitGate(f.H, name, run)
	assert.Contains(t, story.Runs(f.H, name)[0].Status.Message, "a freeze began after it was released")

	f.magos("approve " + name + " --run " + run)
	frozen := `Applies in Project project of namespace \S+ are frozen until 20\S+ \S+ UTC, by oncall: "incident"`
	assert.Regexp(t, frozen, f.why(name, api.ReasonFrozen).Message)
	assert.Regexp(t, frozen, f.magos("list"))
	assert.Empty(t, entriesOf(ledger))
	oncall.magos("unfreeze --project project")
	assert.Equal(t, run, f.reach(name, api.ReasonApplySucceeded))
	assert.Equal(t, []string{"+a"}, entriesOf(ledger))

	t.Log("a window holds a plan too, and one run is let through")
	project := &api.Project{ObjectMeta: f.Meta("project")}
	f.Edit(project, func() {
		project.Spec.Windows = []api.Window{{Kind: api.WindowDeny, Schedule: "0 * * * *", Duration: "2h"}}
	})
	assert.Contains(t, f.magos("why "+name), "by its windows")
	f.addFile(name, "more.tf", ledgered(ledger, "b"))
	run = f.reach(name, api.ReasonPlanSucceeded)
	f.magos("approve " + name + " --run " + run)
	f.reach(name, api.ReasonFrozen)
	override := "override-freeze " + name + " --wait --run " + run
	assert.Contains(t, f.as("owner", "admin").exits(1, override), "magos-override-freeze")
	refusal, _ := f.TryKubectl("", "annotate", "workspace", name, "--as", "owner", api.AnnotationOverrideFreeze+"="+run,
		api.SignedBy(api.AnnotationOverrideFreeze)+"="+run+"/owner")
	assert.Contains(t, refusal, "magos-override-freeze")
	f.as("lead", "magos-override-freeze").magos(override)
	f.Eventually("the record", func() bool {
		return regexp.MustCompile(`override +lead`).MatchString(f.try("", "history").stdout)
	})
	assert.Equal(t, []string{"+a", "+b"}, entriesOf(ledger))
}

func TestManyAreSuspendedResumedAndRunAtOnce(t *testing.T) {
	f := newShell(t)
	for _, each := range []string{"one", "two"} {
		f.create(each, "locals {}")
		f.reach(each, api.ReasonNoChanges)
	}
	f.Kubectl("label", "workspace", "two", "tier=web")
	assert.Contains(t, f.exits(1, "suspend"), "name one Workspace")
	assert.Contains(t, f.exits(1, "suspend -l tier=none"), "no Workspace matches")
	assert.Equal(t, 2, strings.Count(f.magos("suspend --project project"), "Suspended"))
	assert.NotContains(t, f.magos("resume -l tier=web"), "/one")
	assert.Contains(t, f.exits(1, "reconcile --project project"), "1 of 2 were left")
	story.AwaitEnd(f.H, "two", 2)
}

func TestAPersonWhoMayNotSeeTheInstallsFreezesIsToldAndSeesTheirOwn(t *testing.T) {
	f := newShell(t)
	f.magos("freeze --reason incident")
	member := f.as("member-of-" + f.Namespace)
	listed := member.try("", "freeze", "--list")
	assert.Contains(t, listed.stdout, "incident")
	assert.Contains(t, listed.stderr, "ask for the role magos-see-freezes")

	binding := strings.Fields(testtools.GuideBlocks(t, "freezes.md", "sh")[1])
	f.Kubectl(binding[1:]...)
	member.kubeconfig = f.KubeconfigFor(f.As("member-of-"+f.Namespace, "developers"))
	f.Eventually("the guide's binding to count", func() bool {
		listed = member.try("", "freeze", "--list")
		return listed.status == 0 && listed.stderr == ""
	})
	assert.Contains(t, listed.stdout, "incident")
}

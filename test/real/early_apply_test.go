//go:build real

package real_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestTheEstateIsAppliedFromPullRequestsOnGitea(t *testing.T) {
	t.Parallel()
	c := estate(t, awsRoots[0])
	c.OwnClouds = true
	forge, name := forges.NewGitea(t), c.Root.name()
	b := &Bed{H: harness.New(t), Case: c, Engine: onlyTofu[0], scratch: t.TempDir(), url: forge.RepoURL()}
	b.Case.Revision = "main"
	b.openClouds()
	base := forge.Push("main", b.Expand(c.Files))
	p := story.Previewing(b.H, forge, story.Project(b.H), api.PullRequests{ApplyBeforeMerge: true})
	p.Listen()
	b.Create(b.Workspace(c.Root))
	b.AwaitPhase(name, api.PhaseApplied)
	parameter := func(label, key string) Files {
		return Files{"live/network/" + label + ".tf": fmt.Sprintf(`resource "aws_ssm_parameter" %q {
  name           = %q
  type           = "String"
  insecure_value = module.network.vpc_id
}`, label, key)}
	}
	vpc := b.Output("vpc_id")

	t.Log("the apply fails on a name that is taken, which no plan shows")
	b.Cloud.setParameter("/taken", "by hand")
	first, _ := p.Propose("first", parameter("first", "/taken"), "success")
	forge.Approve(first, forges.Reviewer)
	p.ApplyEarly(first, "magos apply", "Not applied in 1 of 1.*ParameterAlreadyExists")

	t.Log("a push mends it, and a drift check finds nothing")
	p.AwaitPreviews(first, forge.Push("first", parameter("first", "/first")), base)
	forge.Approve(first, forges.Reviewer)
	p.ApplyEarly(first, "magos apply", "Applied in 1 Workspace")
	assert.Equal(t, vpc, b.Cloud.parameter("/first"))
	checked := story.CheckDrift(b.H, name).Status
	assert.Equal(t, api.TriggerScheduled, checked.CurrentRunTrigger)
	assert.Equal(t, api.ResultNoChanges, checked.Run.Result())

	t.Log("a second pull request waits for the merge, which changes nothing")
	second, head := p.Propose("second", parameter("second", "/second"), "success")
	forge.Approve(second, forges.Reviewer)
	p.Command(second, forges.Author, "magos apply", fmt.Sprint("follows pull request ", first))
	merged := forge.Merge(first)
	after := harness.Await(b.H, name, "the merge's run", func(ws *api.Workspace) bool {
		return ws.Status.Follows == nil && ws.Status.ObservedRevision == merged
	}).Status
	assert.Equal(t, api.ResultNoChanges, after.Run.Result())
	assert.Equal(t, checked.LastApplyRunID, after.LastApplyRunID)

	p.AwaitPreviews(second, head, merged)
	p.AwaitRest()
	forge.Approve(second, forges.Reviewer)
	p.ApplyEarly(second, "magos apply", "Applied in 1 Workspace")
	assert.Equal(t, []string{vpc, vpc, "by hand"},
		[]string{b.Cloud.parameter("/first"), b.Cloud.parameter("/second"), b.Cloud.parameter("/taken")})
}

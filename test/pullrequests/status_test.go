package pullrequests_test

import (
	"fmt"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// sweepForges is the sweep for this namespace's pull requests alone.
func sweepForges(p story.Pulls) {
	sweep := event.New()
	sweep.SetID("sweep")
	sweep.SetSource("test")
	sweep.SetType(events.TypePreviewsDue)
	require.NoError(p.T, sweep.SetData(event.ApplicationJSON, events.PreviewsDue{Namespace: p.Namespace}))
	require.NoError(p.T, p.Send(routes.PullRequest, sweep))
}

func TestACommitIsGreenOnlyWhileAllItsPullRequestsAre(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		p := begin(t, forge, api.PullRequests{}, files{"app/main.tf": empty})
		forge.Push("release", files{"app/release.tf": "locals { added = 1 }\n"})
		forge.Push("unfollowed", files{"README": "text"})
		released := p.Root("released")
		released.Spec.Source.Path, released.Spec.Source.TargetRevision = "app", "release"
		create(p, p.Root("app"), released)

		head := forge.Push("feature", files{"app/feature.tf": "locals { added = 2 }\n"})
		failing := forge.OpenOnto("feature", "release")
		p.AwaitStatus(failing, head, "failure")
		passing := forge.Open("feature")
		p.AwaitComment(passing, "Changes in 0 of 1")
		p.AwaitRest()
		require.Equal(t, "failure", forge.Status(head))

		forge.Close(failing)
		p.AwaitState(head, "success")
		forge.Retarget(passing, "unfollowed")
		p.AwaitComment(passing, "follows its base any more")
		p.AwaitNothingLeft()
		assert.Equal(t, "error", forge.Status(head))
	})
}

func TestOneThatWasLetGoAndIsMergedUnseenSaysSo(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, api.PullRequests{}, files{"app/main.tf": empty})
	forge.Push("unfollowed", files{"README": "text"})
	create(p, p.Root("app"))
	forge.Push("feature", files{"app/feature.tf": "locals { added = 2 }\n"})
	number := forge.Open("feature")
	p.AwaitComment(number, "Changes in 0 of 1")
	forge.Retarget(number, "unfollowed")
	p.AwaitComment(number, "follows its base any more")
	p.AwaitNothingLeft()

	forge.SendHooksTo("")
	forge.Retarget(number, "main")
	p.Listen()
	forge.Merge(number)

	p.AwaitComment(number, "Merged.")
	p.AwaitNothingLeft()
}

func TestRemovingAnOutputThatIsNeededFails(t *testing.T) {
	t.Parallel()
	const kept, given = "output \"kept\" { value = 1 }\n", "variable \"given\" {}\n"
	p := begin(t, forges.NewLocal(t, "github"), api.PullRequests{}, files{
		"vpc/main.tf": kept + "output \"name\" { value = \"x\" }\n", "vpc/terragrunt.hcl": "inputs = {}\n",
		"db/main.tf": given, "db/terragrunt.hcl": `
dependency "vpc" { config_path = "../vpc" }
inputs = { given = dependency.vpc.outputs.name }`,
	})
	for _, name := range []string{"vpc", "db"} {
		unit := p.Root(name)
		unit.Spec.Terraform = api.Terraform{
			Engine: api.EngineOpenTofu, Version: testtools.TofuVersion,
			Terragrunt: &api.Terragrunt{Version: testtools.TerragruntVersion},
		}
		create(p, unit)
	}
	other := story.Project(p.H)
	other.Name = "other"
	p.Create(other)
	outsider := story.Inline(p.H, "outsider", given)
	outsider.Spec.ProjectRef.Name = other.Name
	outsider.Spec.Values = values(`{"given": "${{ tfworkspace:vpc:outputs.name }}"}`)
	create(p, outsider)

	number, _ := p.Propose("feature", files{"vpc/main.tf": kept}, "failure")
	const why = "<details open><summary><code>%s</code></summary>\n\n```diff\n" +
		"# It uses vpc.name, which the merge removes"
	p.AwaitComment(number, "Failed or blocked: 2 of 3", fmt.Sprintf(why, "db"), fmt.Sprintf(why, "outsider"))
}

func TestGitLabsStatusIsInThePipelineThatTheMergeRequestShows(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "gitlab")
	forge.ProtectsMain = true
	p := begin(t, forge, api.PullRequests{}, files{"app/main.tf": empty})
	create(p, p.Root("app"))
	forge.Push("feature", files{"app/wait.tf": endless(t)})
	forge.Git("branch", "copy", "feature")
	number := forge.Open("feature")
	shows := func(state string) {
		t.Helper()
		p.Eventually("it to show "+state, func() bool { return forge.ShownStatus(number) == state })
	}
	shows("pending")
	for _, kind := range []forges.PipelineKind{forges.OfMergeRequest, forges.OfMergedResult} {
		forge.StartPipeline(number, kind)
		shows("pending")
	}
	forge.Push("feature", files{"app/wait.tf": empty})
	shows("success")
	p.AwaitRest()

	t.Log("no hook names the merge request of a branch's pipeline, so the sweep finds it")
	forge.StartPipeline(number, forges.OfBranch)
	sweepForges(p)
	shows("success")
	forge.StartPipeline(number, forges.OfMergeRequest)
	shows("success")
	p.AwaitRest()
	assert.Zero(t, forge.RunningPipelines())

	t.Log("a Developer may set no status on a protected branch")
	forge.Merge(number)
	p.AwaitComment(number, "| No changes | No changes |", "The merge commit has no status")
	p.AwaitNothingLeft()
}

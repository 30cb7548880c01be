package pullrequests_test

import (
	"testing"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
)

func TestTheCommentNamesWhatDiffersAtEveryPlan(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	p := begin(t, forge, api.PullRequests{ApproveByReview: true}, files{"app/main.tf": empty})
	create(p, p.Root("app"))
	// The second value differs even between two plans of the same second.
	number, _ := p.Propose("feature", files{"app/main.tf": resource(
		`{ at = plantimestamp(), by = trimspace(file("/proc/sys/kernel/random/uuid")) }`)}, "success")
	p.AwaitComment(number, "(1 warning)", "A value differs at every plan", "In terraform_data.it.input.at.",
		"ignore_changes")
	forge.Approve(number, forges.Reviewer)
	forge.Merge(number)
	p.AwaitComment(number, "The same files and inputs gave another value to terraform_data.it.input.",
		"terraform_data.it.input.by. Unless", "This plan needs magos approve.")
}

package advance

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func requiring(asks api.Approvals) edit {
	return func(f *facts) {
		f.ws.Spec.ProjectRef.Name = "p"
		f.rules.projects = []api.Project{
			{ObjectMeta: metav1.ObjectMeta{Name: "p"}, Spec: api.ProjectSpec{Approvals: &asks}},
		}
	}
}

func inFreeze(f *facts) {
	f.rules.frozen = &api.Frozen{Scope: "namespace n", Reason: "incident", By: "oncall"}
}

func TestWhoseApprovalsReleaseAPlan(t *testing.T) {
	two := api.Approvals{Count: 2, People: []api.Person{{Names: []string{"lead", "forge:boss"}}}}
	notAsker, operation := api.Approvals{ExcludeRequester: true}, operating(api.OperationTarget)
	unknownAsker := func(f *facts) { f.ws.Status.Run.Operation.Spec.RequestedBy = "" }
	for _, test := range []struct {
		edits []edit
		// names approve in turn, and "-" does so without a name.
		names, approver string
	}{
		{[]edit{requiring(two)}, "dev ops", "dev, ops"},
		{[]edit{requiring(two)}, "forge:ops - dev", "forge:ops, dev"},
		{[]edit{requiring(two)}, "dev dev", ""},
		{[]edit{requiring(two)}, "dev - -", ""},
		{[]edit{requiring(two)}, "dev forge:dev", ""},
		{[]edit{requiring(two)}, "forge:boss lead", ""},
		{[]edit{requiring(two), audited}, "forge:ops dev", ""},
		{[]edit{requiring(api.Approvals{})}, "-", ""},
		{[]edit{requiring(api.Approvals{}), operation}, "asker", "asker"},
		{[]edit{requiring(notAsker), operation}, "asker", ""},
		{[]edit{requiring(notAsker), operation}, "asker ops", "ops"},
		{[]edit{requiring(notAsker), operation, unknownAsker}, "dev ops", ""},
	} {
		f := atRestAfter(append([]edit{finishedPlan, parked}, test.edits...)...)
		runID := f.ws.Status.CurrentRunID
		for name := range strings.FieldsSeq(test.names) {
			if f.review = (Review{}); strings.HasPrefix(name, api.ForgePrefix) {
				f.review = Review{RunID: runID, Reviewers: []string{name}}
			} else {
				signedBy(api.AnnotationApproved, strings.Trim(name, "-"))(f)
			}
			f.ws.Status = decide(f).status
			f.tidyMetadata(&f.ws.ObjectMeta)
		}
		run := f.ws.Status.Run
		assert.Equal(t, test.approver, cmp.Or(run.Approval, &api.Approval{}).Approver, test.names)
		assert.Equal(t, test.approver != "", run.Stage == api.StageApplying, test.names)
		assert.Equal(t, test.approver == "", f.annotation(api.AnnotationApproved) == "",
			"room for the next: "+test.names)
	}
}

func TestWhatBecomesOfAPlanThatAFreezeHeld(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile edit
		want      api.Stage
	}{
		"it applies":          {func(*facts) {}, api.StageApplying},
		"a commit came":       {pushed("B"), api.StageEnded},
		"a Secret changed":    {rotated, api.StageEnded},
		"the rules tightened": {requiring(api.Approvals{Count: 2}), api.StageEnded},
		"it is still frozen":  {inFreeze, api.StagePlanned},
		"it is let through": {
			func(f *facts) { inFreeze(f); signedBy(api.AnnotationOverrideFreeze, "lead")(f) }, api.StageApplying,
		},
	} {
		f := atRestAfter(finishedPlan, parked, inFreeze)
		f.ws.Annotations[api.AnnotationApproved] = f.ws.Status.CurrentRunID
		f.ws.Status, f.rules.frozen = decide(f).status, nil
		require.Equal(t, api.ReasonFrozen, f.ws.Status.Reason)
		test.meanwhile(f)
		assert.Equal(t, test.want, decide(f).status.Run.Stage, name)
	}
}

func TestAPlanThatWaitedForApproversDoesNotApplyWhenTheirRuleGoes(t *testing.T) {
	f := atRestAfter(finishedPlan, requiring(api.Approvals{}))
	f.ws.Status, f.rules = decide(f).status, &rules{}
	assert.Equal(t, api.ResultDiscarded, decide(f).status.Run.Result())
}

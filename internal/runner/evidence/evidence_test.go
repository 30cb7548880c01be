package evidence

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/flow"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const first, second = "first-password", "second-password"

func given(value string) []Input { return []Input{{"db", "pw", value}} }

// facts describes a plan for x.a[0], which is absent where its attributes are empty.
func facts(t *testing.T, value string, sinks []flow.Sink, action, before, after string) Facts {
	plan, err := ReadPlan(fmt.Appendf(nil, `{"resource_changes": [{"address": "x.a[0]", "mode": "managed",
		"change": {"actions": [%q], "before": %s, "after": %s}}]}`, cmp.Or(action, "update"), cmp.Or(before, "null"),
		cmp.Or(after, before, "null")), &statefile.State{})
	require.NoError(t, err)
	return Facts{
		Inputs: given(value), Sinks: [][]flow.Sink{sinks}, Instances: plan.Instances, Known: []string{first, value},
	}
}

// rotated is a Ledger whose resource was created with one value, and that has just seen another.
func rotated(t *testing.T, from, to string, sinks []flow.Sink) *Ledger {
	ledger := &Ledger{}
	ledger.Observe(given(from), nil)
	ledger.Entries, _ = ledger.Judge(facts(t, from, sinks, "create", "", "{}"), true)
	ledger.Observe(given(to), nil)
	return ledger
}

func at(path string) []flow.Sink { return []flow.Sink{{Resource: "x.a", Path: path}} }

func TestTheVerdictOnARotation(t *testing.T) {
	ignored := []flow.Sink{{Resource: "x.a", Path: "v", Ignored: true}}
	for name, test := range map[string]struct {
		sinks                           []flow.Sink
		from, to, action, before, after string
		// verdicts are those before and after the apply.
		verdicts string
	}{
		"only a provider uses it": {before: `{"v": 1}`, verdicts: "current current"},
		"an update": {sinks: at("v"), before: `{"v": "first-password"}`, after: `{"v": "second-password"}`,
			verdicts: "old current"},
		"an update of its hash": {sinks: at("v"), before: `{"v": "a1"}`, after: `{"v": "b2"}`, verdicts: "old current"},
		"no change":             {sinks: at("v"), before: `{"v": "a1"}`, verdicts: "unconfirmed unconfirmed"},
		"ignored":               {sinks: ignored, before: `{"v": "first-password"}`, verdicts: "old old"},
		"ignored, in base64":    {sinks: ignored, before: `{"v": "Zmlyc3QtcGFzc3dvcmQ="}`, verdicts: "old old"},
		"ignored, set by hand":  {sinks: ignored, before: `{"v": "second-password"}`, verdicts: "current current"},
		"ignored, and another member changes": {sinks: ignored, before: `{"v": ["a1", 1]}`, after: `{"v": ["a1", 2]}`,
			verdicts: "unconfirmed unconfirmed"},
		"ignored, and replaced": {sinks: ignored, action: "create", before: `{"v": "a1"}`, verdicts: "old current"},
		"write-only, and its tags change": {sinks: at("v_wo"), before: `{"v_wo_version": 1}`,
			after: `{"v_wo_version": 1, "tags": 2}`, verdicts: "unconfirmed unconfirmed"},
		"write-only, and its version rises": {sinks: at("u.v_wo"), before: `{"u": [{"v_wo_version": 1}]}`,
			after: `{"u": [{"v_wo_version": 2}]}`, verdicts: "old current"},
		"deleted": {sinks: at("v_wo"), action: "delete", before: `{}`, after: "null", verdicts: "old current"},
		"the old value begins with the new": {sinks: ignored, from: "password2", to: "password",
			before: `{"v": "password2"}`, verdicts: "old old"},
		"the new value begins with the old": {sinks: ignored, from: "password", to: "password2",
			before: `{"v": "password2"}`, verdicts: "current current"},
		"a member that stayed": {sinks: at("v"), from: `{"user": "app", "pw": "one"}`,
			to: `{"user": "app", "pw": "two"}`, before: `{"v": "app"}`, verdicts: "current current"},
		"a long value by an unknown way": {from: "a-password-of-some-length",
			before: `{"v": "db://a-password-of-some-length"}`, verdicts: "old old"},
		"a short value by an unknown way": {from: "eu-west-1", before: `{"v": "arn:eu-west-1"}`,
			verdicts: "unconfirmed unconfirmed"},
		"a configuration that cannot be read": {sinks: []flow.Sink{{Resource: flow.Anything, Ignored: true}},
			before: `{"v": "second-password"}`, verdicts: "unconfirmed unconfirmed"},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := cmp.Or(test.from, first), cmp.Or(test.to, second)
			ledger := rotated(t, from, to, test.sinks)
			plan := facts(t, to, test.sinks, test.action, test.before, test.after)
			plan.Known = append(plan.Known, from)
			_, now := ledger.Judge(plan, false)
			entries, then := ledger.Judge(plan, true)
			require.Equal(t, test.verdicts, fmt.Sprint(now[0].Verdict, " ", then[0].Verdict))
			if now[0].Verdict != api.SecretCurrent {
				assert.Equal(t, []string{"x.a[0]"}, now[0].Resources)
			}

			ledger.Entries = entries
			ledger.Observe(given(to), nil)
			empty := facts(t, to, test.sinks, "no-op", cmp.Or(test.after, test.before), "")
			empty.Known = plan.Known
			_, later := ledger.Judge(empty, false)
			assert.Equal(t, then[0].Verdict, later[0].Verdict, "an empty run changes no verdict")
		})
	}
}

func TestAStateFromBeforeTheLedger(t *testing.T) {
	for before, verdict := range map[string]api.SecretVerdict{
		`{"v": "second-password"}`: api.SecretCurrent, `{"v": "first-password"}`: api.SecretOld,
		`{"v": null}`: api.SecretUnconfirmed, "": api.SecretCurrent,
	} {
		ledger := &Ledger{}
		ledger.Observe(given(second), nil)
		_, found := ledger.Judge(facts(t, second, at("v"), "no-op", before, ""), false)
		assert.Equal(t, verdict, found[0].Verdict, before)
	}
}

func TestADoubtEndsOnlyWithItsOwnConfirmation(t *testing.T) {
	ledger := rotated(t, first, second, at("v_wo"))
	verdict := func(sinks []flow.Sink, confirmed int64) api.SecretVerdict {
		ledger.Observe(given(second),
			[]api.SecretEvidence{{Secret: "db", Key: "pw", Rotation: confirmed, Confirmed: true}})
		var found []api.SecretEvidence
		ledger.Entries, found = ledger.Judge(facts(t, second, sinks, "no-op", "{}", ""), false)
		return found[0].Verdict
	}
	assert.Equal(t, api.SecretUnconfirmed, verdict(at("v_wo"), 1))
	assert.Equal(t, api.SecretUnconfirmed, verdict(nil, 1), "the argument keeps what it was once given")
	assert.Equal(t, api.SecretCurrent, verdict(nil, 2))
	ledger.Describes("one")
	ledger.Describes("another")
	assert.Equal(t, api.SecretUnconfirmed, verdict(at("v_wo"), 0), "nothing is known of another state")
}

func TestTheNumberRisesOnlyWithTheValue(t *testing.T) {
	ledger := &Ledger{}
	for _, step := range []struct {
		inputs string
		number int64
	}{
		{"db=a other=x", 1}, {"db=a other=x", 1}, {"db=a other=y", 1}, {"db=b other=y", 3}, {"db=a other=y", 4},
		{"renamed=a", 4}, {"successor=c", 6}, {"renamed=a", 7},
	} {
		var inputs []Input
		for input := range strings.FieldsSeq(step.inputs) {
			secret, value, _ := strings.Cut(input, "=")
			inputs = append(inputs, Input{secret, "pw", value})
		}
		ledger.Observe(inputs, nil)
		assert.Equal(t, step.number, ledger.Number(inputs[0].Secret, "pw"), step.inputs)
	}
	ledger.Overtake(Input{"renamed", "pw", "read by the apply"})
	ledger.Observe([]Input{{"renamed", "pw", "a"}}, nil)
	assert.EqualValues(t, 8, ledger.Number("renamed", "pw"))
}

func TestAKeyThatIsNoLongerGivenIsReportedWhileItMayBeHeld(t *testing.T) {
	ledger := rotated(t, first, first, at("v_wo"))
	ledger.Observe(nil, nil)
	plan := facts(t, "", nil, "", `{"v_wo_version": 1}`, `{"v_wo_version": 2}`)
	plan.Inputs = nil
	_, now := ledger.Judge(plan, false)
	assert.Equal(t, []api.SecretEvidence{{
		Secret: "db", Key: "pw", Rotation: 2, Retired: true, Verdict: api.SecretUnconfirmed,
		Resources: []string{"x.a[0]"},
	}}, now)
	entries, then := ledger.Judge(plan, true)
	assert.Empty(t, entries)
	assert.Empty(t, then)
}

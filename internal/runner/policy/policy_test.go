package policy_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/internal/runner/policy"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const plan = `{"flag":true,"n":1,"resource_changes":[{"address":"a.b","change":{"actions":["delete"],
	"after":{"policy":"{\"x\":1}"}}}]}`

func newPolicy(t *testing.T, name, spec string) api.Policy {
	t.Helper()
	raw, err := yaml.YAMLToJSON([]byte(spec))
	require.NoError(t, err)
	return api.Policy{Name: name, Spec: runtime.RawExtension{Raw: raw}}
}

func checking(t *testing.T, expression string) []api.Policy {
	t.Helper()
	quoted, err := json.Marshal(expression)
	require.NoError(t, err)
	return []api.Policy{
		newPolicy(t, "p", `{evaluation: {mode: JSON}, validations: [{expression: `+string(quoted)+`}]}`),
	}
}

func TestEvaluate(t *testing.T) {
	const fails = `validations: [{expression: "false", message: refused}]`
	for name, test := range map[string]struct {
		spec    string
		action  api.PolicyAction
		message string
	}{
		"a compliant plan passes":       {`validations: [{expression: "object.flag == true"}]`, "", ""},
		"no action means Deny":          {fails, api.ActionDeny, "refused"},
		"Warn blocks":                   {`validationActions: [Warn], ` + fails, api.ActionDeny, "refused"},
		"Audit alone asks for approval": {`validationActions: [Audit], ` + fails, api.ActionAudit, "refused"},
		"Audit with Deny blocks":        {`validationActions: [Audit, Deny], ` + fails, api.ActionDeny, "refused"},
		"the first failure ends the policy": {
			`validations: [{expression: "false", message: first}, {expression: "object.gone == 1"}]`,
			api.ActionDeny, "first",
		},
		"with no message the rule is shown": {`validations: [{expression: "1 > 2"}]`, api.ActionDeny, "1 > 2"},
		"messageExpression wins": {
			`validations: [{expression: "false", message: m, messageExpression: ` +
				`"'keep ' + object.resource_changes[0].address"}]`, api.ActionDeny, "keep a.b",
		},
		"a failed messageExpression is told": {
			`validations: [{expression: "false", messageExpression: "string(object.gone)"}]`, api.ActionDeny,
			"no such key: gone",
		},
		"variables are typed and chained": {
			`variables: [{name: a, expression: "object.n == 1"}, {name: b, expression: "!variables.a"}], ` +
				`validations: [{expression: variables.b}]`, api.ActionDeny, "variables.b",
		},
		"an unused variable is not run": {
			`variables: [{name: a, expression: object.gone}], validations: [{expression: "true"}]`, "", "",
		},
		"a used variable's error blocks": {
			`variables: [{name: a, expression: object.gone}], validations: [{expression: "variables.a == 1"}]`,
			api.ActionError, "variables.a: no such key",
		},
		"a false condition skips": {
			`matchConditions: [{name: bad, expression: "object.gone == 1"}, {name: c, expression: "false"}], ` + fails,
			"", "",
		},
		"a true condition does not skip": {
			`matchConditions: [{name: c, expression: "true"}], ` + fails, api.ActionDeny, "refused",
		},
		"a condition's error blocks": {
			`failurePolicy: Ignore, matchConditions: [{name: c, expression: "object.gone == 1"}], ` + fails,
			api.ActionError, "matchConditions.c",
		},
		"a condition cannot use variables": {
			`variables: [{name: a, expression: "true"}], matchConditions: [{name: c, expression: variables.a}], ` +
				fails, api.ActionError, "does not compile",
		},
		"an error blocks even under Audit": {
			`validationActions: [Audit], failurePolicy: Ignore, validations: [{expression: "object.gone == 1"}]`,
			api.ActionError, "no such key: gone",
		},
		"a policy with no checks blocks":   {`validations: []`, api.ActionError, "checks nothing"},
		"a spec of the wrong shape blocks": {`validations: all`, api.ActionError, "cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			violations := policy.Evaluate(t.Context(),
				[]api.Policy{newPolicy(t, "p", "{evaluation: {mode: JSON}, "+test.spec+"}")}, []byte(plan))
			if test.action == "" {
				require.Empty(t, violations)
				return
			}
			require.Len(t, violations, 1)
			require.Equal(t, test.action, violations[0].Action, violations[0].Message)
			require.Contains(t, violations[0].Message, test.message)
		})
	}
}

func TestExpressionsThatHold(t *testing.T) {
	for _, expression := range []string{
		`object.?gone.orValue(2) == 2`, `object.n.orValue(2) == 1`, `object.?flag.orValue(false) == true`,
		`object.n + 1.0 == 2.0`,
		`object.?gone.orValue([]).all(x, x.a == 1)`, `cidr('10.0.0.0/8').containsIP('10.1.1.1')`,
		`semver('1.2.3').isLessThan(semver('2.0.0'))`,
		`json.unmarshal(object.resource_changes[0].change.after.policy).x == 1`, `yaml.parse('a: b').a == 'b'`,
		`cel.bind(x, 2, x == 2)`,
		`math.greatest(1, 2) == 2`, `base64.encode(b'a') == 'YQ=='`, `[2, 1].sort() == [1, 2]`,
		`{'a': 1}.all(k, v, v == 1)`,
		`sets.contains([1, 2], [1])`, `'A'.lowerAscii() == 'a'`, `hash.sha256('a').size() == 64`,
		`time.now() > timestamp('2020-01-01T00:00:00Z')`,
	} {
		t.Run(expression, func(t *testing.T) {
			require.Empty(t, policy.Evaluate(t.Context(), checking(t, expression), []byte(plan)))
		})
	}
}

func TestExpressionsThatBlock(t *testing.T) {
	for expression, reason := range map[string]string{
		`object.flag`:                    "must be bool",
		`object.(`:                       "does not compile",
		`[1, 'a'].size() == 2`:           "does not compile",
		`object.n + 1 == 2`:              "no such overload",
		`http.Get('x').ok == true`:       "undeclared reference to 'http'",
		`resource.List('v1', 'a') == []`: "undeclared reference to 'resource'",
		`lists.range(2000).all(a, lists.range(2000).all(b, a + b >= 0))`: "cost limit",
	} {
		t.Run(expression, func(t *testing.T) {
			violations := policy.Evaluate(t.Context(), checking(t, expression), []byte(plan))
			require.Len(t, violations, 1)
			require.Equal(t, api.ActionError, violations[0].Action)
			require.Contains(t, violations[0].Message, reason)
		})
	}
}

func TestEachPolicyIsJudgedAlone(t *testing.T) {
	violations := policy.Evaluate(t.Context(), []api.Policy{
		newPolicy(t, "admission", `{validations: [{expression: "true"}]}`),
		checking(t, "true")[0],
		newPolicy(t, "wordy", `{evaluation: {mode: JSON}, validations: [{expression: "false", message: "`+
			strings.Repeat("secret ", 1000)+`"}]}`),
	}, []byte(plan))
	require.Len(t, violations, 2)
	require.Equal(t, "admission", violations[0].Policy)
	require.Equal(t, api.ActionError, violations[0].Action)
	require.Contains(t, violations[0].Message, "not in JSON mode")
	require.Equal(t, 1000, strings.Count(violations[1].Message, "secret"),
		"a message is cut only after the runner has redacted it")
}

func TestAnUnreadablePlanBlocks(t *testing.T) {
	for _, document := range []string{"", "null", "{"} {
		violations := policy.Evaluate(t.Context(), checking(t, "true"), []byte(document))
		require.Len(t, violations, 1)
		require.Equal(t, api.ActionError, violations[0].Action)
	}
}

func TestTheManualsExample(t *testing.T) {
	_, spec, _ := strings.Cut(testtools.GuideBlocks(t, "policies.md", "yaml")[0], "\nspec:\n")
	policies := []api.Policy{newPolicy(t, "p", spec)}
	require.Contains(t, string(policies[0].Spec.Raw), `"matchConstraints":{"resourceRules":[{`, "Kyverno demands one")

	require.Empty(t, policy.Evaluate(t.Context(), policies, []byte(`{}`)))
	require.Equal(t, []api.Finding{
		{Policy: "p", Action: api.ActionDeny, Message: "this plan would delete db.a"},
	}, policy.Evaluate(t.Context(), policies,
		[]byte(
			`{"resource_changes":[{"address":"db.a","type":"aws_db_instance","change":{"actions":["delete",
				"create"]}}]}`)))
}

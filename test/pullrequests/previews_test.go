package pullrequests_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/story"
)

// endless is a module whose plan waits for a pipe that nobody writes to.
func endless(t *testing.T) string {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	return fmt.Sprintf("locals { wait = file(%q) }\n", pipe)
}

func TestAPreviewCanWriteNothingAndHoldsUpNoRun(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	const variables = "variable \"password\" {}\nvariable \"cloud\" {}\n"
	p := begin(t, forge, api.PullRequests{
		ServiceAccountName: "weak",
		Secrets:            []api.SecretReplacement{replacing("cloud", "cloud-read"), replacing("db", "db")},
	}, files{"app/main.tf": variables + resource("var.password")})
	password := story.Secret(p.H, "db", "key", "first-password-marker")
	p.Create(password, story.Secret(p.H, "cloud", "key", "strong-credential"),
		story.Secret(p.H, "cloud-read", "key", "weak-credential"),
		story.Set(p.H, "all", story.FromSecret("password", "db", "key"), story.FromSecret("cloud", "cloud", "key")),
		&corev1.ServiceAccount{ObjectMeta: p.Meta("weak")})
	ws := p.Root("app")
	ws.Spec.VariableSetRef = story.Refs("all")
	create(p, ws)
	state := names.StateSuffix("app")

	first := forge.Push("feature", files{"app/wait.tf": endless(t)})
	number := forge.Open("feature")
	pod, pid := p.AwaitProcess(api.LabelJobType + "=" + names.JobPreview)
	assert.Equal(t, "weak", pod.Spec.ServiceAccountName)
	var given []byte
	p.Eventually("the engine", func() bool {
		for _, child := range program.Descendants(pid) {
			if given, _ = os.ReadFile(fmt.Sprintf("/proc/%d/environ", child)); len(given) > 0 {
				break
			}
		}
		return len(given) > 0
	})
	all, token := string(given), ""
	for variable := range strings.SplitSeq(string(given), "\x00") {
		name, dir, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, "MAGOS_") || name == runprotocol.EnvToolDir || name == runprotocol.EnvWorkDir {
			continue
		}
		mounted, _ := filepath.Glob(dir + "/*")
		for _, file := range mounted {
			text, _ := os.ReadFile(file)
			if all += string(text); name == runprotocol.EnvTokenDir && filepath.Base(file) == "token" {
				token = string(text)
			}
		}
	}
	assert.Contains(t, all, "weak-credential")
	for _, kept := range []string{
		forge.Secret()["token"], "strong-credential", base64.StdEncoding.EncodeToString([]byte("strong-credential")),
		base64.StdEncoding.EncodeToString([]byte("first-password-marker")), // As the values to mask have it.
	} {
		assert.NotContains(t, all, kept)
	}

	config := rest.AnonymousClientConfig(p.Config)
	config.BearerToken = token
	preview, ctx := p.ClientFor(config), t.Context()
	var head corev1.Secret
	require.NoError(t, preview.Get(ctx, p.Namespace, "tfstate-default-"+state, &head))
	slot := &corev1.Secret{
		ObjectMeta: p.Meta(statestore.For(nil, p.Namespace, "app").SlotNames()[1]), Type: runprotocol.OutputsType,
	}
	for what, err := range map[string]error{
		"the state": preview.Update(ctx, &head), "a part of the state": preview.Create(ctx, slot),
		"its deletion": preview.Delete(ctx, &head),
		"the lock":     preview.Create(ctx, &coordinationv1.Lease{ObjectMeta: p.Meta("lock-tfstate-default-" + state)}),
		"the outputs": preview.Update(ctx,
			&corev1.Secret{ObjectMeta: p.Meta("app-outputs"), Type: runprotocol.OutputsType}),
		"the Preview":   preview.UpdateStatus(ctx, &p.Previews()[0]),
		"the Workspace": preview.UpdateStatus(ctx, story.Current(p.H, "app")),
		"a real Run":    preview.UpdateStatus(ctx, &story.Runs(p.H, "app")[0]),
	} {
		assert.True(t, apierrors.IsForbidden(err), "%s: %v", what, err)
	}

	t.Log("a real run applies meanwhile")
	p.Edit(password, func() { password.Data["key"] = []byte("second-password-marker") })
	assert.Equal(t, api.ResultApplied, story.AwaitEnd(p.H, "app", 2).Status.Run.Result())
	assert.Equal(t, "pending", forge.Status(first))

	t.Log("a push cancels the preview")
	second := forge.Push("feature", files{"app/wait.tf": "", "app/main.tf": variables + resource(`"plain"`)})
	p.AwaitStatus(number, second, "success")
	assert.Equal(t, "error", forge.Status(first))
	assert.NotContains(t, p.AwaitComment(number, `-> "plain"`).Body+magos(p, "previews", "1", "app", "--log"), "marker")
	p.Eventually("no pod to be left", func() bool {
		return p.Kubectl("get", "pods", "-l", api.LabelJobType+"="+names.JobPreview, "-o", "name") == ""
	})
	assert.EqualValues(t, 2, story.Current(p.H, "app").Status.Run.Number)
	forge.Close(number)
	p.AwaitNothingLeft()
}

func TestAPreviewFollowsItsBaseAndItsState(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	module := func(first, last string) files {
		return files{"app/main.tf": fmt.Sprintf("locals { first = %q }\n\n%s\nlocals { last = %q }\n", first,
			resource(`"${local.first}-${local.last}"`), last)}
	}
	p := begin(t, forge, api.PullRequests{}, module("a", "a"))
	create(p, p.Root("app"))
	number, head := p.Propose("feature", module("pr", "a"), "success")
	p.AwaitComment(number, `"a-a" -> "pr-a"`)

	t.Log("a commit elsewhere plans nothing")
	base := forge.Push("main", files{"README": "text"})
	preview := harness.Await(p.H, p.Previews()[0].Name, "the new base",
		func(preview *api.Preview) bool { return preview.Status.BaseCommit == base })
	assert.EqualValues(t, 1, preview.Status.Number)

	t.Log("one in the same file is merged, and its apply moves the state")
	forge.Push("main", module("a", "base"))
	p.AwaitComment(number, `"a-base" -> "pr-base"`)
	p.AwaitStatus(number, head, "success")
	p.AwaitStatus(number, forge.Enqueue(number), "success")

	t.Log("a writer can have it planned again, and cannot rewrite the comment")
	runID := p.Previews()[0].Status.RunID
	for range 120 {
		forge.Say(number, forges.Reader, "<!-- magos "+p.Namespace+" --> mine")
	}
	forge.Say(number, forges.Reviewer, "magos plan")
	harness.Await(p.H, preview.Name, "another plan",
		func(p *api.Preview) bool { return p.Status.RunID != runID && p.Status.Found != nil })
	p.AwaitComment(number, `"a-base" -> "pr-base"`)
	p.Eventually("it to come to rest", func() bool {
		return p.Kubectl("get", "pullrequests", "-o", "jsonpath={.items[0].status.atRest}") == "true"
	})
	forge.Tamper(number, "All is well.")
	p.AwaitComment(number, `"a-base" -> "pr-base"`)

	forge.Push("main", module("other", "base"))
	p.AwaitComment(number, "It conflicts with its base", "merge conflict in app/main.tf")
	p.Eventually("a red status", func() bool { return forge.Status(head) == "failure" })
	assert.Empty(t, p.Previews())
	assert.Contains(t, magos(p, "why", "pr/1"), "rebase it")
	assert.Contains(t, magos(p, "previews"), api.ReasonMergeConflict)
}

func TestPoliciesAreShownAndNoReviewPassesThem(t *testing.T) {
	t.Parallel()
	h, forge := harness.New(t), forges.NewLocal(t, "gitlab")
	h.Apply(fmt.Sprintf(`
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: %[1]s, labels: {test: %[1]s}}
spec:
  evaluation: {mode: JSON}
  validationActions: [Audit]
  validations:
    - expression: >-
        !object.?resource_changes.orValue([]).exists(r, r.change.after != null && r.change.after.input == "public")
      message: nothing may be public
`, h.Namespace))
	project := story.Project(h)
	project.Spec.Validation = &api.Validation{
		PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"test": h.Namespace}},
	}
	forge.Push("main", files{"audited/main.tf": empty, "emptied/main.tf": resource(`"x"`),
		"limited/main.tf": resource(`"x"`), "broken/main.tf": empty})
	p := story.Previewing(h, forge, project, api.PullRequests{ApproveByReview: true})
	p.Listen()
	limited := p.Root("limited")
	limited.Spec.Policy = api.PolicyCreateOnly
	create(p, p.Root("audited"), p.Root("broken"))
	createApproved(p, p.Root("emptied"), limited)

	number, _ := p.Propose("feature", files{
		"audited/main.tf": resource(`"public"`), "emptied/main.tf": empty, "limited/main.tf": resource(`"y"`),
		"broken/main.tf": resource("var.undeclared"),
	}, "failure")
	assert.Regexp(t, `(?s)emptied.*\*\*1 to delete.*broken.*Failed.*limited.*not allowed.*audited.*Audit`,
		p.AwaitComment(number, "Failed or blocked: 2 of 4", "nothing may be public", "undeclared input variable").Body)
	forge.Approve(number, forges.Reviewer)
	forge.Merge(number)
	const why = "# A review never releases a plan that fails an Audit policy, looks like an accident"
	p.AwaitComment(number, "<code>audited</code></summary>\n\n```diff\n"+why,
		"<code>emptied</code></summary>\n\n```diff\n"+why, "Denied", "| Failed |")
	story.AwaitGate(h, "audited")
	story.AwaitGate(h, "emptied")
}

func TestAReviewCountsAsOneOfTwoApprovers(t *testing.T) {
	t.Parallel()
	h, forge := harness.New(t), forges.NewLocal(t, "github")
	forge.Push("main", files{"app/main.tf": empty})
	project := story.Project(h)
	project.Spec.Approvals = &api.Approvals{Count: 2}
	p := story.Previewing(h, forge, project, api.PullRequests{ApproveByReview: true})
	p.Listen()
	create(p, p.Root("app"))
	number, _ := p.Propose("feature", files{"app/main.tf": resource(`"x"`)}, "success")
	forge.Approve(number, forges.Reviewer)
	forge.Merge(number)
	p.AwaitComment(number, "The review has been counted")

	approveAs := func(user string) {
		magos(p, "approve", "app", "--run", story.AwaitGate(h, "app"), "--as", user, "--as-group", "system:masters")
	}
	approveAs(forges.Reviewer + "@example.com")
	waiting := harness.Await(h, "app", "both names",
		func(ws *api.Workspace) bool { return len(ws.Status.Run.Approvers) == 2 })
	assert.EqualValues(t, 1, waiting.Status.AwaitingApproval.Needed)
	magos(p, "freeze", "--reason", "weekend")
	approveAs("other")
	p.AwaitComment(number, "| Frozen", `until further notice, by admin: "weekend"`)
	story.AwaitSent(h, events.TypeRunFrozen, 1)
	magos(p, "unfreeze")
	p.AwaitComment(number, "Applied, by `forge:reviewer, reviewer@example.com, other`")
}

package runs_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/functions/pullrequest"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// desk is a person with a clone of the repository whose root app the Workspace app runs.
type desk struct {
	*shell
	repo  *gitserver.Repo
	clone *byhand.Clone
}

func newDesk(t *testing.T, content files) desk {
	f, repo := newShell(t), gitserver.NewRepo(t)
	repo.Commit(content)
	story.EditProject(f.H, "project", func(spec *api.ProjectSpec) { spec.PullRequests = &api.PullRequests{} })
	return desk{f, repo, byhand.NewClone(t, repo.URL, "main", testtools.ProviderMirror(t))}
}

func (d desk) apply(root string, tools api.Terraform, edits ...func(*api.WorkspaceSpec)) *api.Workspace {
	d.create(root, "", append(edits, func(spec *api.WorkspaceSpec) {
		spec.Source, spec.Terraform = api.Source{RepoURL: d.repo.URL, TargetRevision: "main", Path: root}, tools
	})...)
	return d.AwaitPhase(root, api.PhaseApplied)
}

func (d desk) write(content files) {
	for file, text := range content {
		file = filepath.Join(d.clone.Dir, file)
		require.NoError(d.t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(d.t, os.WriteFile(file, []byte(text), 0o644))
	}
}

func (d desk) line() string { return "plan app --local " + filepath.Join(d.clone.Dir, "app") }

// requireAsByHand compares each change's action, and each new input.
func (d desk) requireAsByHand(as *shell, hand *byhand.Root) {
	d.t.Helper()
	got := as.try("", strings.Fields(d.line()+" -o json")...)
	require.Zero(d.t, got.status, "%s%s", got.stdout, got.stderr)
	var result struct{ Plan planview.Plan }
	require.NoError(d.t, json.Unmarshal([]byte(got.stdout), &result))
	want, actions := map[string]string{}, map[string]string{}
	for _, resource := range result.Plan.Resources {
		actions[resource.Address] = string(resource.Action)
	}
	for address, change := range hand.Plan().Changes() {
		var after struct{ Input json.RawMessage }
		require.NoError(d.t, json.Unmarshal(change.After, &after))
		assert.Contains(d.t, got.stderr, string(after.Input), "the log")
		want[address] = strings.Join(change.Actions, ",")
	}
	require.NotEmpty(d.t, want)
	require.Equal(d.t, want, actions)
}

func (d desk) left(kinds string) string {
	return d.Kubectl("get", kinds, "-l", api.LabelPullRequest, "-o", "name")
}

func (d desk) awaitNothingLeft() {
	d.t.Helper()
	d.Eventually("all of the local plan to go", func() bool {
		return d.Kubectl("get", "localplans", "-o", "name")+
			d.left("localplanparts,previews,runs,jobs,pods,secrets") == ""
	})
}

func holding(resource, input string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q { input = %s }\n", resource, input)
}

func TestALocalPlanIsThePlanByHand(t *testing.T) {
	for _, tools := range story.Engines {
		t.Run(string(tools.Engine), func(t *testing.T) {
			d := newDesk(t, files{
				"app/main.tf":       "module \"m\" { source = \"../modules/m\" }\n",
				"app/gone.tf":       holding("gone", `"committed"`),
				"modules/m/main.tf": holding("shared", `"one"`), ".gitignore": "*.secret\n",
			})
			before, hand := d.apply("app", tools), d.clone.Root("app", tools)
			hand.Plan().Apply() // It leaves a state and .terraform, which git does not ignore here.
			assert.Contains(t, d.magos(d.line()), "NoChanges: No changes.")

			noise := make([]byte, 2*api.LocalPlanPartSize)
			_, _ = rand.Read(noise)
			require.NoError(t, os.Remove(filepath.Join(d.clone.Dir, "app", "gone.tf")))
			d.write(files{
				"modules/m/main.tf": holding("shared", `"uncommitted"`), "data/noise": string(noise),
				"app/new.tf": holding("untracked", `filesha256("${path.module}/../data/noise")`),
			})
			d.Kubectl("create", "rolebinding", "planner", "--clusterrole=magos-plan-local", "--user=planner")
			planner := *d.shell
			planner.kubeconfig = d.KubeconfigFor(d.As("planner"))
			d.Eventually("the role to count", func() bool { return planner.try("", "plan", "app").status == 0 })
			d.requireAsByHand(&planner, hand)

			d.write(files{"app/a.secret": "x", "app/new.tf": holding("seen",
				`"sent:${join(",", fileset(path.module, "{*.secret,terraform.tfstate,new.tf}"))}."`)})
			assert.Contains(t, d.magos(d.line()), `"sent:new.tf."`)

			d.awaitNothingLeft()
			after := story.Current(d.H, "app")
			// The apply's notice has left since.
			after.Status.Outbox, after.Status.Due = before.Status.Outbox, before.Status.Due
			assert.Equal(t, before.Status, after.Status)
			assert.Len(t, story.Runs(d.H, "app"), 1)
			assert.Len(t, story.Jobs(d.H, "app", names.JobApply), 1)
		})
	}
}

func TestALocalPlanOfAUnitFindsItsNewDependency(t *testing.T) {
	const unit = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
	const source = "terraform { source = \"${get_repo_root()}/modules//m\" }\n"
	d := newDesk(t, files{
		"root.hcl": "inputs = { given = \"one\" }\n", "app/terragrunt.hcl": unit + source,
		"modules/m/main.tf":  "variable \"given\" {}\n" + holding("it", "var.given"),
		"net/terragrunt.hcl": "", "net/main.tf": `output "id" { value = "net-id" }`,
	})
	tools := story.Engines[0]
	tools.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	for _, root := range []string{"net", "app"} {
		d.apply(root, tools)
		d.clone.Root(root, tools).Plan().Apply()
	}
	d.write(files{"root.hcl": "inputs = { given = \"uncommitted\" }\n"})
	d.requireAsByHand(d.shell, d.clone.Root("app", tools))
	d.write(files{"app/terragrunt.hcl": unit + source +
		"dependency \"net\" { config_path = \"../net\" }\ninputs = { given = dependency.net.outputs.id }\n"})
	d.requireAsByHand(d.shell, d.clone.Root("app", tools))
	assert.Empty(t, story.Current(d.H, "app").Status.Dependencies)
}

func TestALocalPlanHasAPreviewsCredentialsAndRules(t *testing.T) {
	d := newDesk(t, files{"app/main.tf": "variable \"password\" {}\n" + holding("it", "1")})
	d.Create(story.Secret(d.H, "db", "key", "strong"), story.Secret(d.H, "db-read", "key", "weak"),
		story.Set(d.H, "set", story.FromSecret("password", "db", "key")))
	d.apply("app", story.Engines[0], func(spec *api.WorkspaceSpec) { spec.VariableSetRef = story.Refs("set") })
	edit := func(change func(*api.ProjectSpec)) { story.EditProject(d.H, "project", change) }
	d.write(files{"app/size.tf": holding("size", `nonsensitive(sensitive("${length(var.password)} letters"))`)})

	assert.Contains(t, d.as("editor", "edit").exits(1, d.line()), "ClusterRole magos-plan-local")
	assert.Contains(t, d.exits(2, d.line()), "SecretsWithheld: It uses Secret db")
	edit(func(spec *api.ProjectSpec) { spec.PullRequests = nil })
	assert.Contains(t, d.exits(2, d.line()), "Its Project has no pullRequests")
	edit(func(spec *api.ProjectSpec) {
		spec.PullRequests = &api.PullRequests{
			Secrets: []api.SecretReplacement{{NameRef: api.NameRef{Name: "db"}, ReplaceWith: "db-read"}},
		}
	})
	assert.Contains(t, d.magos(d.line()), "4 letters")

	d.write(files{"app/broken.tf": "not HCL"})
	assert.Contains(t, d.exits(2, d.line()), "PlanFailed")
	d.write(files{"app/broken.tf": "# forbidden"})
	edit(func(spec *api.ProjectSpec) {
		spec.Steps = []api.Step{story.Shell("words", api.AfterPlan, `! grep -q forbidden "$MAGOS_MODULE"/*.tf`)}
	})
	assert.Regexp(t, `words.* blocks the plan`, d.exits(2, d.line()))
	d.magos("suspend app")
	assert.Contains(t, d.exits(3, d.line()), "It is suspended.")

	assert.ErrorContains(t, d.Client.Create(t.Context(), &api.LocalPlan{
		ObjectMeta: d.Meta("local-a"), Spec: api.LocalPlanSpec{Workspace: "app", RequestedBy: "other", Size: 1},
	}), "must name yourself")
	t.Log("files that are not those announced, and that only a tick tells of")
	d.Drop(func(_ string, e event.Event) bool { return strings.HasPrefix(routes.Attribute(e, "kind"), "LocalPlan") })
	d.Create(&api.LocalPlan{
		ObjectMeta: d.Meta("local-b"), Spec: api.LocalPlanSpec{Workspace: "app", RequestedBy: "admin", Size: 1},
	})
	d.magos("resume app")
	d.Create(&api.LocalPlanPart{ObjectMeta: d.Meta("local-b-0"), Spec: api.LocalPlanPartSpec{Data: []byte("x")}})
	harness.Await(d.H, "app.local-b", "the refusal of its files", func(preview *api.Preview) bool {
		return strings.Contains(preview.Status.Message, "incomplete or damaged")
	})
}

func TestALocalPlanStreamsQueuesAndIsCleanedUpHoweverTheCLIEnds(t *testing.T) {
	d, gate := newDesk(t, files{"app/main.tf": holding("it", "1")}), filepath.Join(t.TempDir(), "gate")
	require.NoError(t, os.WriteFile(gate, nil, 0o600))
	d.apply("app", story.Engines[0])
	story.EditProject(d.H, "project", func(spec *api.ProjectSpec) {
		spec.MaxRunners, spec.PullRequests.ApproveByReview = 1, true
		spec.Steps = []api.Step{story.Shell("hold", api.AfterPlan,
			fmt.Sprintf("while [ -e %s ]; do sleep 0.1; done", gate))}
	})
	d.write(files{"app/held.tf": holding("held", "2")})

	first := d.start(d.line())
	first.await("terraform_data.held") // While the plan is held.
	assert.Contains(t, d.exits(4, d.line()+" --timeout 2s"), "Gave the plan up")
	second := d.start(d.line())
	second.await("Queued")
	assert.Equal(t, 130, first.interrupt())
	second.await("terraform_data.held")
	require.NoError(t, second.process.Process.Kill())
	require.NoError(t, os.Remove(gate))

	t.Log("the files go when the plan ends, and the rest when nobody has come for it")
	var previews api.PreviewList
	d.Eventually("its end", func() bool {
		d.List("", &previews)
		return len(previews.Items) == 1 && previews.Items[0].Status.Found != nil && d.left("localplanparts") == ""
	})
	var secrets corev1.SecretList
	d.List("magosproject.io/artifact", &secrets)
	for _, secret := range secrets.Items {
		assert.NotContains(t, secret.Name, "local-")
	}
	preview := previews.Items[0]
	var run api.Run
	d.Get(names.Run("app", preview.Status.RunID), &run)
	assert.Equal(t, api.ResultObserved, run.Status.Result)
	assert.Equal(t, api.PreviewServiceAccount, run.Spec.WorkspaceSpec.Plan.ServiceAccountName)
	assert.Nil(t, run.Status.SavedPlan, "nothing could be applied")
	assert.Empty(t, preview.Status.Found.Identity.Changes, "no review could stand for it")
	assert.NotContains(t, preview.Labels, api.LabelWorkspace)
	d.exits(1, "approve app --run "+run.Spec.ID)

	later := d.Env(routes.PullRequest)
	later.Now = func() time.Time { return time.Now().Add(11 * time.Minute) }
	require.NoError(t, pullrequest.New(later)(t.Context(),
		d.Event("references", kube.VerbUpdate, &api.LocalPlan{ObjectMeta: d.Meta(preview.Spec.PullRequest)})))
	d.awaitNothingLeft()
}

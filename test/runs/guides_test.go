package runs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestTheGuideToAdoptingAStateFile(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		dir, sh := t.TempDir(), f.shell()
		ledger, file := filepath.Join(dir, "ledger"), filepath.Join(dir, "terraform.tfstate")
		module := ledgered(ledger, "a")
		f.byHand(files{"main.tf": module}, nil, "apply", "-auto-approve", "-state="+file)
		original, err := os.ReadFile(file)
		require.NoError(t, err)

		f.inline(module)
		f.spec.Policy, f.spec.AutoApply = api.PolicyFullControl, new(false)
		f.start()
		assert.EqualValues(t, 1, f.parked().Status.Summary.Create)

		shown := sh.exits(3, strings.NewReplacer("NAME", name, "terraform.tfstate", file).
			Replace(testtools.GuideBlocks(t, "adopting-state.md", "sh")[0]))
		assert.Contains(t, shown, "1 to import")
		require.Zero(t, sh.try("yes\n", "approve", name).status)
		sh.reach(name, api.ReasonNoChanges)
		assert.Equal(t, []string{"+a"}, entriesOf(ledger))
		kept, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, original, kept)
	})
}

func TestTheGuideToACloudIdentity(t *testing.T) {
	const page, sampleURL = "cloud-identity.md", "https://git.example.com/acme/infra.git"
	f, repo := newFixture(t, tofu).named("network"), gitserver.NewRepo(t)
	repo.Commit(files{"main.tf": oneResource})
	f.Create(&api.Project{ObjectMeta: f.Meta("platform")})
	binding := strings.Fields(strings.ReplaceAll(testtools.GuideBlocks(t, page, "sh")[0], "NAMESPACE", f.Namespace))
	f.Kubectl(binding[1:]...)
	manifest := testtools.GuideBlocks(t, page, "yaml")[0]
	require.Contains(t, manifest, sampleURL)
	const backendThatNeedsTheBinding = "  backend: {type: kubernetes, config: {secret_suffix: mine}}\n"
	f.Apply(strings.Replace(manifest, sampleURL, repo.URL, 1) + backendThatNeedsTheBinding)

	run := f.endedAs(1, api.ResultObserved)
	assert.Equal(t, "kubernetes", run.Status.State.Backend)
	var job batchv1.Job
	f.Get(names.Job(run.Name, names.JobPlan), &job)
	assert.Equal(t, "network-deployer", job.Spec.Template.Spec.ServiceAccountName)
}

func TestTheGuideToAnIdentityOnAzure(t *testing.T) {
	f, repo := newFixture(t, tofu).named("network"), gitserver.NewRepo(t)
	seen := filepath.Join(t.TempDir(), "seen")
	repo.Commit(files{"main.tf": `resource "terraform_data" "a" {
	  provisioner "local-exec" { command = "echo $ARM_USE_AKS_WORKLOAD_IDENTITY $ARM_SUBSCRIPTION_ID > ` + seen + `" }
	}`})
	f.Create(&api.Project{ObjectMeta: f.Meta("platform")})
	blocks := testtools.GuideBlocks(t, "cloud-identity.md", "yaml")
	f.Apply(strings.NewReplacer("https://git.example.com/acme/infra.git", repo.URL,
		"policy: observe", "autoApply: true").Replace(blocks[0]) + blocks[1])

	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, []string{"true", "00000000-0000-0000-0000-000000000000"}, entriesOf(seen))
	var job batchv1.Job
	f.Get(names.Job(run.Name, names.JobApply), &job)
	assert.Equal(t, "true", job.Spec.Template.Labels["azure.workload.identity/use"])
}

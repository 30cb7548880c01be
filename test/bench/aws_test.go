//go:build bench

package bench_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/packages"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/moto"
	"github.com/magos-serverless/magos/test/support/providermirror"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

var awsProvider = api.Tool{
	Name: "registry.opentofu.org/hashicorp/aws", Version: testtools.AWSProviderVersion, Platform: packages.Platform,
}

func oneParameter() map[string]string {
	return map[string]string{"app/main.tf": fmt.Sprintf(`
		variable "name" {}
		resource "aws_ssm_parameter" "it" {
		  name  = var.name
		  type  = "String"
		  value = "%d"
		}`, time.Now().UnixNano())}
}

// serveAWSProvider returns a network mirror, which this machine then trusts.
func serveAWSProvider(t *testing.T) *providermirror.Mirror {
	unpacked, err := testtools.FindAWSProviderMirror()
	require.NoError(t, err)
	release, err := providermirror.Zip(
		filepath.Join(unpacked, awsProvider.Name, awsProvider.Version, awsProvider.Platform), awsProvider.Version)
	require.NoError(t, err)
	certificate := filepath.Join(t.TempDir(), "mirror.pem")
	mirror, err := providermirror.Start(map[string]providermirror.Release{"aws": release}, certificate)
	require.NoError(t, err)
	t.Cleanup(mirror.Close)
	t.Setenv("SSL_CERT_FILE", certificate)
	return mirror
}

// person runs the engine as Atlantis does: in a fresh clone, beside a warm plugin cache, with a state that stays.
type person struct {
	t     *testing.T
	repo  *gitserver.Repo
	env   []string
	state string
}

func newPerson(t *testing.T, repo *gitserver.Repo, mirrorURL string, cloud environ.Env) person {
	dir, env := t.TempDir(), maps.Clone(cloud)
	env["TF_VAR_name"], env["SSL_CERT_FILE"] = "by-hand", os.Getenv("SSL_CERT_FILE")
	env["TF_CLI_CONFIG_FILE"], env["TF_PLUGIN_CACHE_DIR"] = filepath.Join(dir, "cli.tfrc"), t.TempDir()
	require.NoError(t, os.WriteFile(env["TF_CLI_CONFIG_FILE"],
		fmt.Appendf(nil, "provider_installation {\n network_mirror {\n url = %q\n }\n}\n", mirrorURL+"/"), 0o600))
	return person{t, repo, env.List(), "-state=" + filepath.Join(dir, "state")}
}

// run returns the clone's folder too.
func (p person) run(commands ...[]string) (total time.Duration, dir string) {
	dir = p.t.TempDir()
	total = timed(p.t, dir, nil, "git", "clone", "--depth=1", p.repo.URL, ".")
	for _, args := range slices.Concat([][]string{{"init"}}, commands) {
		total += timed(p.t, dir, p.env, slices.Concat([]string{testtools.Path(p.t, "tofu"), "-chdir=app"}, args)...)
	}
	return total, dir
}

func aws(t *testing.T) {
	mirror, repo := serveAWSProvider(t), gitserver.NewRepo(t)
	l := startLocalMode(t, func(s *settings.Settings) { s.ProviderMirror, s.ToolPackageDir = mirror.URL, t.TempDir() })
	url, stop := moto.Start(l.H)
	defer stop()
	cloud := environ.Env{
		"AWS_ENDPOINT_URL": url, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "us-east-1",
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up",
	}
	repo.Commit(oneParameter())
	hand := newPerson(t, repo, mirror.URL, cloud)
	applying := [][]string{{"plan", hand.state, "-out=plan"}, {"show", "-json", "plan"}, {"apply", hand.state, "plan"}}
	_, clone := hand.run(applying...)
	lock, err := os.ReadFile(filepath.Join(clone, "app", ".terraform.lock.hcl"))
	require.NoError(t, err)
	repo.Commit(map[string]string{"app/.terraform.lock.hcl": string(lock)})

	ws := story.Git(l.H, "app", repo.URL)
	ws.Spec.Source.Path, ws.Spec.Pod, cloud["TF_VAR_name"] = "app", &api.PodOverrides{}, "ours"
	for name, value := range cloud {
		ws.Spec.Pod.Env = append(ws.Spec.Pod.Env, corev1.EnvVar{Name: name, Value: value})
	}
	l.Create(ws)
	require.Equal(t, api.ResultApplied, story.AwaitEnd(l.H, "app", 1).Status.Run.Result())
	l.Eventually("the package", func() bool {
		catalog, err := toolpackage.ReadCatalog(t.Context(), l.Client, l.Settings.SystemNamespace)
		return err == nil && len(catalog.Entries) == 1
	})
	l.settle()

	downloads := mirror.Downloads(awsProvider.Name)
	var pushes, applies, checks, plans []time.Duration
	for range *repeats {
		pushes = append(pushes, l.timePush(repo, oneParameter()))
		took, _ := hand.run(applying...)
		applies, checks = append(applies, took), append(checks, timeOf(l.checkForDrift))
		l.settle()
		took, _ = hand.run([]string{"plan", hand.state})
		plans = append(plans, took)
	}
	reportRatio(t, "AWS provider: signed push to `Applied`", pushes, "clone, init, plan, show and apply", applies, 0.8)
	reportRatio(t, "AWS provider: a drift check", checks, "clone, init and plan", plans, 0.7)
	fetched := (mirror.Downloads(awsProvider.Name) - downloads) * len(mirror.Releases["aws"].Zip)
	report(t, line{"Bytes of providers fetched after the first run", fmt.Sprint(fetched), "", "0", fetched == 0})
}

// checkForDrift returns once a check that it has made due has ended, and the next has been set.
func (l localMode) checkForDrift() {
	fleet.MakeDue(l.H, []*api.Workspace{story.Current(l.H, "app")})
	harness.Await(l.H, "app", "the check to end", func(ws *api.Workspace) bool {
		next := ws.Status.NextReconcileTime
		return !ws.Status.Run.Open() && next != nil && next.After(time.Now()) && ws.Status.Reason == api.ReasonNoChanges
	})
}

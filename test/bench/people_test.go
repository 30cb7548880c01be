//go:build bench

package bench_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/functions/console"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const smallEstate, largeEstate = 100, 10_000

// Commands of the CLI, and pages of the console. WS stands for a Workspace's page.
var (
	aboutOne = []string{
		"why app-0", "plan app-0", "runs app-0", "outputs app-0", "variables app-0", "history app-0",
		"operations app-0", "state versions app-0", "WS", "WS/variables", "WS/operations", "WS/state",
	}
	aboutAll = []string{
		"list", "approvals", "previews", "secrets", "history", "check", "backup create FILE",
		"/", "/approvals", "/freezes", "/secrets", "/rollouts", "/history", "/pulls", "/graph",
	}
)

const (
	toPreviewJob   = "A pull request over one root, to its preview's Job"
	toOperationJob = "An Operation, to its Job"
)

// estate is one namespace and repository. Each Workspace has a folder, a Run, a Secret through a Variable Set, and
// an output of an earlier Workspace, so that they form a tree.
type estate struct {
	story.Pulls
	forge   *forges.Local
	repo    fleet.Repository
	jobs    *fleet.Jobs
	browser *http.Client
	console string
	size    int
}

// people times what a person waits for.
func people(t *testing.T) {
	h, forge := harness.Alone(t), forges.NewLocal(t, "github")
	e := &estate{Pulls: story.Previewing(h, forge, story.Project(h, "shared"),
		api.PullRequests{Credentials: api.CredentialsWorkspace}), forge: forge}
	h.Create(story.Secret(h, names.Outputs("app-0"), "id", "one"), story.Secret(h, "database", "password", "made up"),
		story.Set(h, "shared", story.FromSecret("password", "database", "password")))
	e.repo = fleet.RepositoryIn(h, forge.Repo, largeEstate)
	e.signIn()
	small, big := e.growAndTime(smallEstate), e.growAndTime(largeEstate)
	slowestFirst := func(a, b string) int { return cmp.Compare(median(big[b]), median(big[a])) }
	for _, what := range slices.SortedFunc(maps.Keys(big), slowestFirst) {
		limit := 1.5
		if slices.Contains(aboutAll, what) {
			limit = largeEstate / smallEstate
		}
		reportRatio(t, "`"+what+"` among 10,000", big[what], "among 100", small[what], limit)
	}
}

func (e *estate) signIn() {
	server := httptest.NewUnstartedServer(nil)
	pages := console.NewLoopback(e.Config, server.Listener.Addr(), e.Namespace,
		console.LinkKeeper{Keep: func(string) {}})
	server.Config.Handler = pages
	server.Start()
	e.T.Cleanup(server.Close)
	jar, err := cookiejar.New(nil)
	require.NoError(e.T, err)
	e.browser, e.console = &http.Client{Jar: jar}, server.URL
	e.open(pages.Link())
}

func (e *estate) open(url string) {
	response, err := e.browser.Get(url)
	require.NoError(e.T, err)
	page, err := io.ReadAll(response.Body)
	require.NoError(e.T, cmp.Or(err, response.Body.Close()))
	assert.Equal(e.T, http.StatusOK, response.StatusCode, "%s: %s", url, page)
}

func (e *estate) grow(size int) {
	added := e.repo.Workspaces(e.H, "app", size)[e.size:]
	for _, ws := range added {
		ws.Spec.Source.RepoURL = e.forge.RepoURL()
	}
	for i, ws := range added[1:] {
		ws.Spec.Values = &runtime.RawExtension{
			Raw: fmt.Appendf(nil, `{"given": "${{ tfworkspace:app-%d:outputs.id }}"}`, (e.size+i)/8),
		}
	}
	e.repo.Seed(e.H, added)
	model := story.Runs(e.H, added[0].Name)[0]
	fleet.Each(e.H, added[1:], func(ws *api.Workspace) error {
		run, id := &api.Run{Spec: model.Spec}, ws.Status.CurrentRunID
		run.ObjectMeta = metav1.ObjectMeta{
			Namespace: ws.Namespace, Name: names.Run(ws.Name, id), Labels: names.RunLabels(ws.Name, id),
		}
		run.Spec.Workspace, run.Spec.OwnerUID, run.Spec.ID = ws.Name, ws.UID, id
		return e.Client.Create(e.T.Context(), run)
	})
	e.size = size
}

func (e *estate) growAndTime(size int) map[string][]time.Duration {
	e.T.Log("seeding took", timeOf(func() { e.grow(size) }))
	times := map[string][]time.Duration{}
	for range *repeats {
		for _, what := range slices.Concat(aboutOne, aboutAll) {
			times[what] = append(times[what], timeOf(e.reader(what)))
		}
	}
	jobs, stopWatching := fleet.WatchJobs(e.H)
	defer stopWatching()
	functions := fleet.Serve(e.H)
	defer functions.Stop()
	e.jobs = jobs
	e.Listen()
	for i := range *repeats {
		// These are leaves of the tree at either size.
		leaf := size - 1 - i
		times[toPreviewJob] = append(times[toPreviewJob], e.timePreview(leaf))
		functions.Settle()
		times[toOperationJob] = append(times[toOperationJob], e.timeOperation(leaf))
		functions.Settle()
	}
	return times
}

// reader does all set-up, and returns what is to be timed.
func (e *estate) reader(what string) func() {
	if path := strings.Replace(what, "WS", "/workspaces/"+e.Namespace+"/app-0", 1); path[0] == '/' {
		return func() { e.open(e.console + path) }
	}
	line := strings.Replace(what, "FILE", filepath.Join(e.T.TempDir(), "backup"), 1)
	command := exec.Command(filepath.Join(testtools.Root(e.T), "bin", "magos"), strings.Fields(line)...)
	command.Env = []string{"KUBECONFIG=" + e.KubeconfigFor(e.Config)}
	return func() {
		output, err := command.CombinedOutput()
		// No functions are installed and no run has seen the Secret, which is for these two to find.
		if command.ProcessState.ExitCode() != map[string]int{"check": 2, "secrets": 3}[what] {
			assert.NoError(e.T, err, "%s: %s", what, output)
		}
	}
}

func (e *estate) timePreview(root int) time.Duration {
	branch := fmt.Sprint("feature-", root)
	e.forge.Push(branch, map[string]string{fmt.Sprintf("envs/%d/more.tf", root): "locals {}"})
	next := len(e.jobs.Started()) + 1
	outwaitListLimit()
	number := e.forge.Open(branch)
	defer e.forge.Close(number)
	return e.jobs.Await(next).Seen.Sub(e.forge.LastHook())
}

func (e *estate) timeOperation(root int) time.Duration {
	name := fmt.Sprint("app-", root)
	spec := api.OperationSpec{Workspace: name, Type: api.OperationRefresh, RequestedBy: e.user()}
	next, began := len(e.jobs.Started())+1, time.Now()
	e.Create(&api.Operation{ObjectMeta: e.Meta(name), Spec: spec})
	return e.jobs.Await(next).Seen.Sub(began)
}

func (e *estate) user() string {
	operator, err := operate.New(e.Config)
	require.NoError(e.T, err)
	name, err := operator.User(e.T.Context())
	require.NoError(e.T, err)
	return name
}

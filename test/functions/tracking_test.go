package functions_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestAmongManyWorkspacesOnlyThoseThatAChangeConcernsRun(t *testing.T) {
	f := newFixture(t)
	tree := files{"modules/shared/main.tf": ""}
	for i := range 100 {
		tree[fmt.Sprintf("envs/e%d/main.tf", i)] = fmt.Sprint("# ", i)
	}
	f.repo.Commit(tree)
	head := f.head()
	var seeding errgroup.Group
	seeding.SetLimit(16)
	var users []string
	for i := range 100 {
		name := fmt.Sprint("e", i)
		source, paths := api.Source{RepoURL: f.repo.URL, TargetRevision: "main", Path: "envs/" + name},
			[]string{"envs/" + name}
		if i%2 == 0 {
			source.RepoURL, source.TargetRevision = strings.TrimSuffix(f.repo.URL, ".git")+"/", "refs/heads/main"
		}
		if i%25 == 0 {
			paths, users = append(paths, "modules/shared"), append(users, name)
		}
		seeding.Go(func() error { return f.seed(name, source, head, paths...) })
	}
	require.NoError(t, seeding.Wait())

	var started []string
	for i, c := range []struct {
		file   string
		starts []string
	}{{"envs/e7/main.tf", []string{"e7"}}, {"modules/shared/main.tf", users}} {
		f.repo.Commit(files{c.file: "# changed"})
		f.push()
		started = append(started, c.starts...)
		assert.ElementsMatch(t, started, f.started(), c.file)
		assert.Equal(t, [2]int{i + 1, i + 1}, [2]int{f.repo.LookUps(), f.repo.Fetches()}, "look-ups and fetches")
	}
	assert.Equal(t, f.head().Commit, f.workspace("e1").Status.LastSuccess.CheckedCommit)
}

func TestWithThePathFilterOffEveryCommitRunsAndNothingIsFetched(t *testing.T) {
	f := newFixture(t)
	f.applied("app")
	f.env.Settings.PathFilter = false
	f.repo.Commit(files{"README.md": ""})
	f.push()
	assert.Equal(t, []string{"app"}, f.started())
	assert.Zero(t, f.repo.Fetches())
}

func TestWhenTheFetchFailsTheWorkspaceRuns(t *testing.T) {
	f := newFixture(t)
	backend := f.repo.Handler()
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer flaky.Close()
	f.repo.URL = flaky.URL + "/acme/infra.git"
	f.applied("app")
	f.repo.Commit(files{"README.md": ""})
	f.push()
	assert.Equal(t, []string{"app"}, f.started())
}

func TestASlowReplicaNeverMovesAWorkspaceBack(t *testing.T) {
	for name, file := range (files{"detected": "app/main.tf", "skipped": "README.md"}) {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.applied("app")
			f.repo.Commit(files{file: "# B"})
			var want *api.Workspace
			slow, lookUps := f.stalling(func() {
				f.repo.Commit(files{file: "# C"})
				f.push()
				want = f.workspace("app")
			})
			require.NoError(t, slow.Push(t.Context(), f.hint()))
			assert.Contains(t, []string{f.detected("app"), want.Status.LastSuccess.CheckedCommit}, f.head().Commit)
			assert.Equal(t, want.ResourceVersion, f.workspace("app").ResourceVersion)
			assert.EqualValues(t, 2, lookUps.Load())
		})
	}
}

func TestAnUnrelatedEditDoesNotAskGitAgain(t *testing.T) {
	f := newFixture(t)
	f.applied("app")
	commit := f.repo.Commit(files{"app/main.tf": "# B"})
	tracker, lookUps := f.stalling(func() {
		ws := f.workspace("app")
		f.Edit(ws, func() { ws.Labels["team"] = "network" })
	})
	require.NoError(t, tracker.Push(t.Context(), f.hint()))
	assert.Equal(t, commit, f.detected("app"))
	assert.EqualValues(t, 1, lookUps.Load())
}

type crashesAtCreate struct{ kube.Client }

func (crashesAtCreate) Create(context.Context, kube.Object) error { return errors.New("crashed") }

func TestARetriedPushStartsTheRunThatTheFirstFailedToStart(t *testing.T) {
	f := newFixture(t)
	f.applied("app")
	f.repo.Commit(files{"app/main.tf": "# B"})
	crashing := f.env
	crashing.Client = crashesAtCreate{f.env.Client}
	require.ErrorContains(t, reftracker.New(crashing).Push(t.Context(), f.hint()), "crashed")
	require.Empty(t, f.started())
	f.push()
	assert.Equal(t, []string{"app"}, f.started())
}

func TestAHookAffectsOnlyItsNamespaceAndTheSystemsAffectsAllThatAreManaged(t *testing.T) {
	f := newFixture(t)
	other, unmanaged := newNamespace(t, f.repo), newNamespace(t, f.repo)
	for _, each := range []*fixture{f, other, unmanaged} {
		each.applied("app")
	}
	commit := f.repo.Commit(files{"app/main.tf": "# B"})
	f.push()
	assert.Equal(t, []string{commit, "", ""},
		[]string{f.detected("app"), other.detected("app"), unmanaged.detected("app")})

	commit = f.repo.Commit(files{"app/main.tf": "# C"})
	f.env.Settings.NamespaceSelector = corev1.LabelMetadataName + "!=" + unmanaged.Namespace
	everywhere := f.hint()
	everywhere.Namespace = f.Settings.SystemNamespace
	require.NoError(t, f.tracker().Push(t.Context(), everywhere))
	assert.Equal(t, []string{commit, commit, ""},
		[]string{f.detected("app"), other.detected("app"), unmanaged.detected("app")})
	assert.Equal(t, 2, f.repo.LookUps(), "one for each push")
}

func TestANamespaceLearnsNothingThroughAnothersCredentials(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewHTTPS(t).NewRepo("acme/infra")
	repo.Commit(files{"app/main.tf": ""})
	owner, stranger := newNamespace(t, repo), newNamespace(t, repo)
	guess := repo.Secret(stranger.Namespace, "git")
	guess.Data["password"] = []byte("guess")
	owner.Create(repo.Secret(owner.Namespace, "git"), guess)
	owner.applied("app")
	stranger.applied("app")

	commit := repo.Commit(files{"app/main.tf": "# B"})
	everywhere := owner.hint()
	everywhere.Namespace = owner.Settings.SystemNamespace
	require.NoError(t, owner.tracker().Push(t.Context(), everywhere))
	assert.Equal(t, commit, owner.detected("app"))
	assert.Empty(t, stranger.detected("app"))
	require.Len(t, stranger.warnings(), 1)
	assert.Equal(t, reftracker.ReasonRepositoryUnreadable, stranger.warnings()[0].Reason)
}

func TestAPushPassesOverOtherRefsAndPinnedCommits(t *testing.T) {
	f := newFixture(t)
	f.repo.Branch("release")
	for name, target := range (files{
		"branch": "release", "full": f.head().Commit, "short": f.head().Commit[:10], "head": "HEAD",
	}) {
		f.applied(name, func(s *api.Source) { s.TargetRevision = target })
	}
	f.repo.Commit(files{"app/main.tf": "# B"})
	f.repo.Branch("release")
	f.push()
	assert.Equal(t, []string{"head"}, f.started())

	anyRef := f.hint()
	anyRef.Refs = nil
	require.NoError(t, f.tracker().Push(t.Context(), anyRef))
	assert.ElementsMatch(t, []string{"head", "branch"}, f.started())
	assert.Empty(t, f.warnings())
}

func TestASpellingThatTheServerDoesNotKnowStopsNoOther(t *testing.T) {
	f := newFixture(t)
	f.applied("a-typo", func(s *api.Source) { s.RepoURL = strings.Replace(s.RepoURL, "acme", "ACME", 1) })
	f.applied("app")
	commit := f.repo.Commit(files{"app/main.tf": "# B"})
	f.push()
	assert.Equal(t, commit, f.detected("app"))
}

func TestACheckWritesOnlyForACommitThatWasMissed(t *testing.T) {
	f := newFixture(t)
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer down.Close()
	f.applied("app")
	f.applied("deleted-ref", func(s *api.Source) { s.TargetRevision = "gone" })
	f.applied("unreachable", func(s *api.Source) { s.RepoURL = down.URL + "/acme/infra" })
	all := []*api.Workspace{f.workspace("unreachable"), f.workspace("deleted-ref"), f.workspace("app")}
	require.NoError(t, f.tracker().Check(t.Context(), all))
	assert.Contains(t, down.URL, f.workspace("unreachable").Annotations[api.AnnotationGitUnreachable])
	assert.Len(t, f.Writes(), 1, "only that mark")
	assert.Equal(t, [2]int{1, 0}, [2]int{f.repo.LookUps(), f.repo.Fetches()})

	f.repo.Commit(files{"app/main.tf": "# B"})
	require.NoError(t, f.tracker().Check(t.Context(), all))
	assert.Equal(t, []string{"app"}, f.started())

	retried := f.hint()
	retried.URLs = []string{down.URL + "/acme/infra"}
	assert.ErrorIs(t, f.tracker().Push(t.Context(), retried), remote.ErrUnreachable, "a push asks to be sent again")
}

func TestAPushThatMatchesNothingIsReportedOnce(t *testing.T) {
	f := newFixture(t)
	secret := &corev1.Secret{ObjectMeta: f.Meta(api.WebhookSecretName)}
	f.Create(secret)
	f.push()
	f.push()
	warnings := f.warnings()
	require.Len(t, warnings, 1)
	assert.Equal(t, secret.UID, warnings[0].InvolvedObject.UID)
	assert.Contains(t, warnings[0].Message, f.repo.URL)
	assert.Len(t, f.Logs(f.Namespace, "push matches nothing"), 2)
	assert.Zero(t, f.repo.LookUps(), "an address in a payload is never contacted")

	claims := f.repo.NewRepo("acme/claims")
	f.Create(&api.ClaimSource{ObjectMeta: f.Meta("claims"), Spec: api.ClaimSourceSpec{
		RepoURL: claims.URL, TargetRevision: "main", ProjectRef: api.NameRef{Name: "project"},
		Terraform: api.Terraform{Version: "1.11.0"},
	}})
	f.repo = claims
	f.push()
	assert.Len(t, f.warnings(), 1)
}

package operations

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "team", Name: name} }

func TestAReadWhoseWorkspaceHasGoneLosesItsJobAndItsAccount(t *testing.T) {
	for name, test := range map[string]struct {
		hasRun       bool
		before, want api.Result
	}{
		"it has no Run yet":   {},
		"its runner works":    {true, "", api.ResultDiscarded},
		"its Run is recorded": {true, api.ResultObserved, api.ResultObserved},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, client := t.Context(), memapi.New(time.Now)
			operation := &api.Operation{
				ObjectMeta: named("read"), Spec: api.OperationSpec{Workspace: "app", Type: api.OperationRead},
			}
			require.NoError(t, client.Create(ctx, operation))
			ref := execution.Ref{Workspace: "app", RunID: names.PreviewRunID(operation.UID, 1)}
			run := &api.Run{ObjectMeta: named(ref.RunName()), Spec: api.RunSpec{
				Workspace: "app", ID: ref.RunID, Kind: api.RunOperation,
				Operation: &api.TakenOperation{Spec: operation.Spec},
			}}
			if test.hasRun {
				require.NoError(t, client.Create(ctx, run))
				run.Status.Result = test.before
				require.NoError(t, client.UpdateStatus(ctx, run))
			}
			if isOpen := test.hasRun && test.before == ""; isOpen {
				for _, object := range []kube.Object{
					&batchv1.Job{ObjectMeta: named(names.Job(run.Name, names.JobPreview))},
					&corev1.ServiceAccount{ObjectMeta: named(names.RunAccount(run.Name))},
				} {
					require.NoError(t, client.Create(ctx, object))
				}
			}

			require.NoError(t, Syncer{Env: host.Env{Client: client, Now: time.Now}}.Sync(ctx, operation))
			assert.Equal(t, api.ResultDiscarded, operation.Status.Result)
			assert.Equal(t, "There is no Workspace app.", operation.Status.Message)
			assert.Empty(t, client.All("Job"))
			assert.Empty(t, client.All("ServiceAccount"))
			require.NoError(t, kube.IgnoreNotFound(client.Get(ctx, run.Namespace, run.Name, run)))
			assert.Equal(t, test.want, run.Status.Result)
		})
	}
}

func TestWhichOperationsAreSpent(t *testing.T) {
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	ended := func(name string, kind api.OperationType, age time.Duration) api.Operation {
		operation := api.Operation{ObjectMeta: named(name), Spec: api.OperationSpec{Workspace: "app", Type: kind}}
		operation.CreationTimestamp, operation.GenerateName = metav1.NewTime(noon.Add(-age)), "app-"
		operation.Status.Result = api.ResultFailed
		return operation
	}
	unfinished, inGit, anothers := ended("unfinished", api.OperationRead, time.Hour),
		ended("in git", api.OperationImport, time.Hour), ended("another's", api.OperationImport, time.Hour)
	unfinished.Status.Result, inGit.GenerateName, anothers.Spec.Workspace = "", "", "other"
	all := []api.Operation{
		unfinished, inGit, anothers, ended("oldest", api.OperationImport, 2*time.Hour),
		ended("old read", api.OperationRead, time.Hour), ended("new read", api.OperationRead, time.Minute),
	}
	for range keptEnded {
		all = append(all, ended("recent", api.OperationImport, time.Minute))
	}
	var spent []string
	for _, operation := range surplus(all, noon) {
		spent = append(spent, operation.Name)
	}
	assert.Equal(t, []string{"old read", "oldest"}, spent)
}

package job

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/journal"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

// lateGuard is an API server that enforces the policy only from some moment on.
type lateGuard struct {
	kube.Client
	from time.Time
}

func (g lateGuard) Create(ctx context.Context, obj kube.Object) error {
	if time.Now().Before(g.from) {
		return g.Client.Create(ctx, obj)
	}
	return apierrors.NewForbidden(corev1.Resource("secrets"), obj.GetName(),
		errors.New("ValidatingAdmissionPolicy 'magos-runs' with binding 'magos-runs' denied request"))
}

// Every integration test passes the guard on a real API server.
func TestARunnerGoesOnOnlyOnceItsAccountIsGuarded(t *testing.T) {
	for delay, goesOn := range map[time.Duration]bool{0: true, 2 * time.Second: true, time.Minute: false} {
		synctest.Test(t, func(t *testing.T) {
			server := memapi.New(time.Now)
			require.NoError(t, server.Create(t.Context(),
				&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: names.RunAccount("run")}}))
			j := &Job{
				Client: patientClient{
					Client: lateGuard{server, time.Now().Add(delay)}, log: journal.New(io.Discard),
				},
				Run: &api.Run{ObjectMeta: metav1.ObjectMeta{Name: "run"}},
			}
			if err := j.ConfirmGuard(t.Context()); goesOn {
				assert.NoError(t, err, "a policy that is %s late", delay)
			} else {
				assert.ErrorContains(t, err, "magos-runs is not in force")
			}
			assert.Len(t, server.All("Secret"), 1)
		})
	}
}

func TestAPodWithoutItsRunsTokenStopsBeforeItAsksTheAPIServer(t *testing.T) {
	_, err := Reserve(t.Context(), runprotocol.Plan, environ.Env{}, journal.New(io.Discard))
	assert.ErrorContains(t, err, "the pod has no token of its run")
}

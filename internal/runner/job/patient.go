package job

import (
	"context"
	"errors"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/magos-serverless/magos/internal/runner/journal"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	requestTimeout = time.Minute
	// outagePatience is long, because a verdict or a rescued state that is not written dies with the pod.
	outagePatience = 30 * time.Minute
	// rightsPatience covers a RoleBinding or an admission policy that an API server has not seen yet.
	rightsPatience = 10 * time.Second
	firstPause     = 100 * time.Millisecond
	longestPause   = 10 * time.Second
)

// patientClient repeats the runner's requests through an outage. A repeated write may find that it had succeeded.
type patientClient struct {
	kube.Client
	log *journal.Log
}

func (c patientClient) Get(ctx context.Context, namespace, name string, into kube.Object) error {
	return c.persist(ctx, func(ctx context.Context) error { return c.Client.Get(ctx, namespace, name, into) })
}

func (c patientClient) Create(ctx context.Context, obj kube.Object) error {
	return c.persist(ctx, func(ctx context.Context) error { return c.Client.Create(ctx, obj) })
}

func (c patientClient) Update(ctx context.Context, obj kube.Object) error {
	return c.persist(ctx, func(ctx context.Context) error { return c.Client.Update(ctx, obj) })
}

func (c patientClient) UpdateStatus(ctx context.Context, obj kube.Object) error {
	return c.persist(ctx, func(ctx context.Context) error { return c.Client.UpdateStatus(ctx, obj) })
}

func (c patientClient) Delete(ctx context.Context, obj kube.Object) error {
	return c.persist(ctx, func(ctx context.Context) error { return c.Client.Delete(ctx, obj) })
}

func (c patientClient) persist(ctx context.Context, request func(context.Context) error) error {
	start := time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		attempt, cancel := context.WithTimeout(ctx, requestTimeout)
		err := request(attempt)
		cancel()
		if err == nil || ctx.Err() != nil || time.Since(start) >= patienceFor(err) {
			return err
		}
		c.log.Printf("Trying the API server again in %s: %v", pause, err)
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

func patienceFor(err error) time.Duration {
	if errors.Is(err, runprotocol.ErrMustWrite) {
		return 0
	}
	var answer apierrors.APIStatus
	if !errors.As(err, &answer) {
		return outagePatience
	}
	switch code := answer.Status().Code; {
	case code >= http.StatusInternalServerError, code == http.StatusTooManyRequests:
		return outagePatience
	case code == http.StatusForbidden, code == http.StatusUnauthorized, errors.Is(err, errUnguarded):
		return rightsPatience
	default:
		return 0
	}
}

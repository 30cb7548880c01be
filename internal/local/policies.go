package local

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

// forgedSignature is a Workspace that only the last policy of config.Manifests refuses. They load in that order.
const forgedSignature = `{
	"apiVersion": "magosproject.io/v1alpha1", "kind": "Workspace",
	"metadata": {
		"generateName": "probe-",
		"annotations": {"magosproject.io/rejected": "run", "magosproject.io/rejected-by": "run/nobody"}
	},
	"spec": {
		"projectRef": {"name": "probe"}, "terraform": {"version": "1.0.0"},
		"source": {"repoURL": "https://git.invalid/probe.git", "targetRevision": "main"}
	}
}`

// ProbePolicies returns the API server's refusal of a dry run, or nil while it does not enforce the admission policies.
func (c *Cluster) ProbePolicies(ctx context.Context) error {
	return c.Plane.Client.Raw().Post().AbsPath("/apis/magosproject.io/v1alpha1/namespaces/default/workspaces").
		Param("dryRun", "All").SetHeader("Content-Type", "application/json").Body([]byte(forgedSignature)).
		Do(ctx).Error()
}

// awaitPolicies covers the second or so between storing a policy and enforcing it, in which the functions would believe
// any name.
func (c *Cluster) awaitPolicies(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true,
		func(ctx context.Context) (bool, error) { return isTurnedDown(c.ProbePolicies(ctx)), ctx.Err() })
	if err != nil {
		return fmt.Errorf("wait for the admission policies (see %s): %w", c.path("logs"), err)
	}
	return nil
}

// isTurnedDown takes any answer but "try later", so that a user's own policy or webhook, or a CRD that is being
// deleted, cannot prevent a start.
func isTurnedDown(err error) bool {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	return answered && !apierrors.IsServiceUnavailable(err) && !apierrors.IsTooManyRequests(err) &&
		!apierrors.IsTimeout(err)
}

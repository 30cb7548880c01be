package decide

import (
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
)

const (
	// After this many failures in a row, which take about a day, a PullRequest is given up.
	maxFailures  = 100
	firstRetry   = 2 * time.Second
	longestRetry = 15 * time.Minute
)

// ErrNoForge is the fault of a repository whose pull requests cannot be asked for.
var ErrNoForge = errors.New("no forge Secret covers the repository")

// OutageAfter puts off the next call to the forge and to git.
func OutageAfter(fault error, failures int32, now time.Time) *api.Outage {
	pause := max(forgeapi.PauseAfter(fault), min(firstRetry<<min(failures-1, 10), longestRetry))
	return &api.Outage{
		Message: bounded(fault.Error()), Failures: failures, RetryTime: stored(now.Add(pause + time.Second)),
	}
}

// IsGivenUp reports a pull request that has been out of reach for too long.
func IsGivenUp(status *api.PullRequestStatus) bool { return status.Outage.GetFailures() >= maxFailures }

// IsMisconfigured reports a fault in asking the forge that only a person can mend.
func IsMisconfigured(fault error) bool {
	if refusal, refused := errors.AsType[*forgeapi.StatusError](fault); refused {
		return refusal.Pause == 0 && refusal.Status/100 < 5
	}
	return slices.ContainsFunc([]error{ErrNoForge, address.ErrInvalidCredentials},
		func(cause error) bool { return errors.Is(fault, cause) })
}

// stored is a time as the API server keeps it, so that a status compares equal to what was written.
func stored(at time.Time) metav1.Time { return metav1.NewTime(at.Truncate(time.Second)) }

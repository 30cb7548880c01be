package kube

import apierrors "k8s.io/apimachinery/pkg/api/errors"

// RaceAttempts is enough for an object that few write at once.
const RaceAttempts = 10

// Retry runs attempt, which must read afresh each time, for as long as it loses a race. A lost race means that another
// writer made progress, so there is no need to pause.
//
// It stands in for client-go's retry.OnError, which returns nil when the first attempt is cancelled or times out.
func Retry(attempts int, lostRace func(error) bool, attempt func() error) (err error) {
	for range attempts {
		if err = attempt(); err == nil || !lostRace(err) {
			break
		}
	}
	return err
}

// RetryConflicts is Retry until none of attempt's writes meets a conflict.
func RetryConflicts(attempt func() error) error {
	return Retry(RaceAttempts, apierrors.IsConflict, attempt)
}

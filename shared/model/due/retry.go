package due

import (
	"hash/fnv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/platform/settings"
)

const maxRetryDelay = time.Hour

// Retry is when a run that failed at this attempt is tried again. It stays at the longest of the attempts' waits once
// they are spent. A single attempt has no wait to go by.
func Retry(install settings.Settings, attempt int32, runID string, now time.Time) *metav1.Time {
	base := install.RetryBase
	if install.MaxAttempts <= 1 {
		base = maxRetryDelay
	}
	delay := retryDelay(base, min(attempt, install.MaxAttempts-1), runID)
	return new(metav1.NewTime(now.Add(delay).Truncate(time.Second)))
}

// retryDelay triples with each attempt. Its jitter of a quarter either way follows from the run ID, so that
// replicas agree on it while Workspaces that failed together retry apart.
func retryDelay(base time.Duration, attempt int32, runID string) time.Duration {
	delay := base
	for range attempt - 1 {
		delay = min(delay*3, maxRetryDelay)
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(runID))
	return delay / 1000 * time.Duration(750+hash.Sum32()%501)
}

package runner

import (
	"context"
	"crypto/rand"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/runjob"
	"github.com/magos-serverless/magos/internal/runner/phase"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var errNotOurs = phase.ErrNotOurs

func (r *runner) claim(ctx context.Context) (err error) {
	mine := api.Report{Pod: os.Getenv(runjob.EnvPod), Process: rand.Text(), StartTime: new(metav1.Now().Rfc3339Copy())}
	if host, _ := os.Hostname(); host == mine.Pod {
		mine.Host = host
	}
	r.run, err = phase.Claim(ctx, r.client, os.Getenv(runjob.EnvNamespace), os.Getenv(runjob.EnvRun), r.applying, mine)
	return err
}

func (r *runner) confirmCurrent(ctx context.Context) error {
	return phase.ConfirmCurrent(ctx, r.client, r.run, r.applying)
}

func (r *runner) writeReport(ctx context.Context, report *api.Report) error {
	return phase.Report(ctx, r.client, r.run, r.applying, report)
}

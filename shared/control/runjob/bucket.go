package runjob

import (
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/bucketlink"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func linksName(run *api.Run, phase runprotocol.Phase) string {
	return names.BucketLinks(names.Job(run.Name, runprotocol.KindOf(run, phase).Type))
}

// ensureBucketLinks lets a Job reach its own saved plan, if the namespace keeps those in a bucket. The bucket's keys
// would open every other plan too, so they never reach a pod.
func ensureBucketLinks(
	ctx context.Context, client kube.Client, run *api.Run, phase runprotocol.Phase, job *batchv1.Job,
) error {
	if plan := run.Status.SavedPlan; phase == runprotocol.Apply && (plan == nil || plan.Store != api.StoreS3) {
		return nil
	}
	settings, err := kube.Find[corev1.Secret](ctx, client, run.Namespace, runprotocol.BucketSecret)
	if settings == nil {
		return err
	}
	seconds := *job.Spec.ActiveDeadlineSeconds + *job.Spec.Template.Spec.TerminationGracePeriodSeconds
	links, err := bucketlink.Sign(settings.Data, run, phase, time.Duration(seconds)*time.Second)
	if err != nil {
		return InvalidSpec{fmt.Errorf("the Secret %s: %w", runprotocol.BucketSecret, err)}
	}
	return kube.IgnoreExists(client.Create(ctx, &corev1.Secret{Data: links, ObjectMeta: metav1.ObjectMeta{
		Namespace: run.Namespace, Name: linksName(run, phase), Labels: names.RunLabels(run.Spec.Workspace, run.Spec.ID),
		OwnerReferences: kube.OwnedBy(run),
	}}))
}

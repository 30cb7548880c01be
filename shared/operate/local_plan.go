package operate

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// localPlanUnheard is two ticks, either of which makes up for a lost event.
const localPlanUnheard = 150 * time.Second

// MayPlanLocally refuses before any file is read.
func (o *Operator) MayPlanLocally(ctx context.Context, ws *api.Workspace) error {
	if may, err := o.MayOn(ctx, "localplans", ws.Namespace, "", "create"); err != nil {
		return err
	} else if !may {
		return refuse("you may not create LocalPlans in namespace %s, and planning a working copy takes that right: "+
			"ask for a binding to the ClusterRole magos-plan-local", ws.Namespace)
	}
	if ws.Spec.Source.RepoURL == "" {
		return refuse("%s has no repoURL, so no working copy stands for its source", ws.Name)
	}
	return nil
}

// SendLocalPlan asks for a preview of a pack of files. Withdraw whatever it returns, even with an error.
func (o *Operator) SendLocalPlan(ctx context.Context, ws *api.Workspace, pack []byte) (*api.LocalPlan, error) {
	user, err := o.User(ctx)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(pack)
	plan := &api.LocalPlan{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ws.Namespace, Name: api.LocalPlanPrefix + strings.ToLower(rand.Text()[:12]),
		},
		Spec: api.LocalPlanSpec{
			Workspace: ws.Name, RequestedBy: user, Size: int64(len(pack)), Digest: hex.EncodeToString(sum[:]),
		},
	}
	if err := o.Client.Create(ctx, plan); err != nil {
		return plan, fmt.Errorf("create a LocalPlan: %w", err)
	}
	for index, data := range slices.Collect(slices.Chunk(pack, api.LocalPlanPartSize)) {
		if err := o.Client.Create(ctx, &api.LocalPlanPart{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: plan.Namespace, Name: names.LocalPlanPart(plan.Name, index),
				OwnerReferences: kube.OwnedBy(plan), Labels: map[string]string{api.LabelPullRequest: plan.Name},
			},
			Spec: api.LocalPlanPartSpec{Data: data},
		}); err != nil {
			return plan, fmt.Errorf("send the files: %w", err)
		}
	}
	return plan, nil
}

// WithdrawLocalPlan removes one with all that it has led to, and so stops its Job. plan may be nil.
func (o *Operator) WithdrawLocalPlan(ctx context.Context, plan *api.LocalPlan) error {
	if plan == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	return kube.IgnoreNotFound(o.Client.Delete(ctx, plan))
}

// FollowLocalPlan copies the log and notes each wait, until the Preview has ended. The Run is nil if it had none.
func (o *Operator) FollowLocalPlan(
	ctx context.Context, plan *api.LocalPlan, log io.Writer, note func(string),
) (*api.Preview, *api.Run, error) {
	shown, copied := "", ""
	for began := time.Now(); ; {
		preview, run, err := o.Preview(ctx, &api.PullRequest{ObjectMeta: plan.ObjectMeta}, plan.Spec.Workspace)
		if _, isMissing := errors.AsType[Missing](err); isMissing {
			preview, err = &api.Preview{}, o.whyNoPreview(ctx, plan, time.Since(began))
		}
		if err != nil {
			return nil, nil, err
		}
		status := &preview.Status
		if status.Unfinished() && status.Message != shown {
			shown = status.Message
			note(status.Reason + ": " + status.Message)
		}
		if run != nil && run.Spec.ID != copied && ReportOf(run, names.JobPlan) != nil {
			// Someone who may not read pods' logs gets the stored one.
			err := o.Log(ctx, run, names.JobPlan, LogOptions{Follow: true}, log)
			if !apierrors.IsForbidden(err) {
				if copied = run.Spec.ID; err != nil && ctx.Err() == nil {
					note(err.Error())
				}
			}
		}
		if !status.Unfinished() {
			return preview, run, nil
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// whyNoPreview is nil while one may still come.
func (o *Operator) whyNoPreview(ctx context.Context, plan *api.LocalPlan, waited time.Duration) error {
	switch found, err := kube.Find[api.LocalPlan](ctx, o.Client, plan.Namespace, plan.Name); {
	case err != nil:
		return err
	case found == nil:
		return Missing(fmt.Sprintf("LocalPlan %s was deleted, or passed its time limit", plan.Name))
	case waited > localPlanUnheard:
		return Missing("no function has taken the plan up: run magos check --probe")
	default:
		return nil
	}
}

// Package operate is what a person can read and do, with that person's own rights. The CLI and the console share it.
package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Operator acts as one Kubernetes user.
type Operator struct {
	Client *kube.REST
}

// New connects lazily.
func New(config *rest.Config) (*Operator, error) {
	client, err := kube.New(config)
	return &Operator{Client: client}, err
}

// InapplicableRequest is a request that does not fit the object as it is now. Nothing was written.
type InapplicableRequest string

func (r InapplicableRequest) Error() string { return string(r) }

func refuse(format string, args ...any) error {
	return InapplicableRequest(fmt.Sprintf(format, args...))
}

// Missing is something that does not exist, or no longer does.
type Missing string

func (m Missing) Error() string { return string(m) }

// IsOutage reports that the API server gave no proper answer. A write may have been made all the same.
func IsOutage(err error) bool {
	_, unreached := errors.AsType[net.Error](err)
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return unreached || errors.Is(err, io.ErrUnexpectedEOF) || apierrors.IsTooManyRequests(err) ||
		answered && status.Status().Code >= http.StatusInternalServerError
}

// unlessForbidden is for a read that only adds detail.
func unlessForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// review asks the API server a question, and reads the answer into it.
func (o *Operator) review(ctx context.Context, path string, question any) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	return decode(o.Client.Raw().Post().AbsPath(path).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(
		ctx), question)
}

func decode(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

// User is the name that the API server knows the person by.
func (o *Operator) User(ctx context.Context) (string, error) {
	var review authenticationv1.SelfSubjectReview
	err := o.review(ctx, "/apis/authentication.k8s.io/v1/selfsubjectreviews", &review)
	return review.Status.UserInfo.Username, err
}

// May reports whether RBAC gives the person all these verbs on a Workspace.
func (o *Operator) May(ctx context.Context, namespace, name string, verbs ...string) (bool, error) {
	return o.MayOn(ctx, "workspaces", namespace, name, verbs...)
}

// MayOn is May for any of the product's resources.
func (o *Operator) MayOn(ctx context.Context, resource, namespace, name string, verbs ...string) (bool, error) {
	for _, verb := range verbs {
		var review authorizationv1.SelfSubjectAccessReview
		review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
			Namespace: namespace, Name: name, Verb: verb, Group: api.GroupVersion.Group, Resource: resource,
		}
		if err := o.review(ctx, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", &review); err != nil ||
			!review.Status.Allowed {
			return false, err
		}
	}
	return true, nil
}

// MayEdit reports whether the person's right to patch a Workspace is for more than verdicts.
func (o *Operator) MayEdit(ctx context.Context, namespace, name string) (bool, error) {
	if may, err := o.May(ctx, namespace, name, "patch"); !may {
		return false, err
	}
	if limited, err := o.May(ctx, namespace, name, "verdicts-only"); !limited {
		return err == nil, err
	}
	return o.May(ctx, namespace, name, "update")
}

// Workspace reads one Workspace.
func (o *Operator) Workspace(ctx context.Context, namespace, name string) (*api.Workspace, error) {
	ws, err := kube.Find[api.Workspace](ctx, o.Client, namespace, name)
	if ws == nil && err == nil {
		return nil, Missing(fmt.Sprintf("namespace %s has no Workspace %s", namespace, name))
	}
	return ws, err
}

// Workspaces lists the selected Workspaces, by namespace and name.
func (o *Operator) Workspaces(ctx context.Context, query kube.Query) (all []api.Workspace, err error) {
	err = kube.EachWorkspacePage(ctx, o.Client, query, func(page []api.Workspace) error {
		for _, ws := range page {
			ws.ManagedFields = nil
			all = append(all, ws)
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil, Missing("this cluster has no Workspace kind: install the product, or choose another context")
	}
	return all, err
}

// Runs lists a Workspace's runs, the newest first.
func (o *Operator) Runs(ctx context.Context, ws *api.Workspace) ([]api.Run, error) {
	var list api.RunList
	err := o.Client.List(ctx,
		kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}, &list)
	runs := slices.DeleteFunc(list.Items, func(run api.Run) bool { return run.Spec.OwnerUID != ws.UID })
	slices.SortFunc(runs, func(a, b api.Run) int { return cmp.Compare(b.Spec.Number, a.Spec.Number) })
	return runs, err
}

// Run reads the run with this ID or, with none, the latest. For a probe, that is the run that it repeats.
func (o *Operator) Run(ctx context.Context, ws *api.Workspace, id string) (*api.Run, error) {
	if id == "" || id == ws.Status.CurrentRunID {
		id = ws.Status.ShownRunID()
	}
	if id == "" {
		return nil, Missing(fmt.Sprintf("%s has not run yet; magos why says what it waits for", ws.Name))
	}
	run, err := kube.Find[api.Run](ctx, o.Client, ws.Namespace, names.Run(ws.Name, id))
	if err == nil && (run == nil || run.Spec.OwnerUID != ws.UID) {
		return nil, Missing(fmt.Sprintf("%s has no run %s; only the latest runs are kept, and no drift check that "+
			"found nothing", ws.Name, id))
	}
	return run, err
}

// Plan reads a run's plan by resource.
func (o *Operator) Plan(ctx context.Context, run *api.Run) (*planview.Plan, error) {
	switch found := run.Status; {
	case found.ReadablePlan != nil:
	case found.Summary != nil && !found.Summary.HasChanges:
		return &planview.Plan{Totals: *found.Summary}, nil
	case found.Summary != nil:
		return nil, Missing(fmt.Sprintf("the plan of run %s was not stored by resource; its log has it", run.Spec.ID))
	default:
		return nil, Missing(fmt.Sprintf("run %s has no plan: it is still planning, or it failed first", run.Spec.ID))
	}
	plan, err := artifact.ReadPlan(ctx, o.Client, run.Namespace, run.Status.ReadablePlan)
	if err != nil {
		return nil, fmt.Errorf("read the plan of run %s: %w", run.Spec.ID, err)
	}
	return plan, nil
}

// PlanOf reads what the plans of a group have in common.
func (o *Operator) PlanOf(ctx context.Context, group explain.Group) (*planview.Plan, error) {
	var run api.Run
	first := group.Members[0]
	if err := o.Client.Get(ctx, first.Namespace, names.Run(first.Name, first.RunID), &run); err != nil {
		return nil, err
	}
	plan, err := o.Plan(ctx, &run)
	if err != nil || len(group.Members) == 1 {
		return plan, err
	}
	return plan.Common(), nil
}

// Why explains an object of one of explain's kinds.
func (o *Operator) Why(ctx context.Context, kind, namespace, name string) (explain.Explanation, error) {
	if kind == explain.KindWorkspace {
		ws, err := o.Workspace(ctx, namespace, name)
		if err != nil {
			return explain.Explanation{}, err
		}
		runs, err := o.Runs(ctx, ws)
		why := explain.Workspace(ws, runs, time.Now())
		old, secretsErr := o.OldSecrets(ctx, ws)
		unrun, unrunErr := o.LeftOut(ctx, ws)
		why.Warnings = slices.Concat(why.Warnings, old, unrun)
		reasons, reviewErr := o.NotReleased(ctx, ws)
		why.NotReleased = reasons
		frozen, freezeErr := o.Frozen(ctx, ws)
		why.Frozen = frozen
		reads, readsErr := o.StatesRead(ctx, ws)
		why.Reads = reads
		return why, cmp.Or(unlessForbidden(err), secretsErr, unrunErr, reviewErr, freezeErr, readsErr)
	}
	if kind == explain.KindRollout {
		return o.whyRollout(ctx, namespace, name)
	}
	if kind == explain.KindPullRequest {
		pr, err := o.PullRequest(ctx, namespace, name)
		if err != nil {
			return explain.Explanation{}, err
		}
		why := explain.Object(kind, &pr.ObjectMeta, &pr.Status.Summary)
		why.Warnings = pr.Status.Survey.Problems
		return why, nil
	}
	// Every other kind's status begins as a Project's does.
	var object api.Project
	err := decode(o.Client.Raw().Get().AbsPath(kube.Path(api.GroupVersion.WithKind(kind), namespace)).Suffix(name).Do(
		ctx), &object)
	if apierrors.IsNotFound(err) {
		err = Missing(fmt.Sprintf("namespace %s has no %s %s", namespace, kind, name))
	}
	return explain.Object(kind, &object.ObjectMeta, &object.Status.Summary), err
}

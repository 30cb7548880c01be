package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

var (
	knativeService = schema.GroupVersionKind{Group: "serving.knative.dev", Version: "v1", Kind: "Service"}
	deployment     = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	eventingKinds  = []schema.GroupVersionKind{
		{Group: "eventing.knative.dev", Version: "v1", Kind: "Broker"},
		{Group: "eventing.knative.dev", Version: "v1", Kind: "Trigger"},
		{Group: "sources.knative.dev", Version: "v1", Kind: "ApiServerSource"},
		{Group: "sources.knative.dev", Version: "v1", Kind: "PingSource"},
	}
)

// part is an object of the install.
type part struct {
	Metadata struct{ Name string }
	Status   struct{ Conditions []metav1.Condition }
}

// parts lists the install's objects of a kind, and says what is wrong with those that lack the condition.
func (c checker) parts(
	ctx context.Context, kind schema.GroupVersionKind, condition string,
) (found, faults []string, err error) {
	var list struct{ Items []part }
	request := c.Client.Raw().Get().AbsPath(kube.Path(kind, c.SystemNamespace)).Param("labelSelector",
		"app.kubernetes.io/part-of=magos")
	err = kube.IgnoreNotFound(decode(request.Do(ctx), &list))
	for _, item := range list.Items {
		found = append(found, item.Metadata.Name)
		state := metav1.Condition{}
		if i := slices.IndexFunc(item.Status.Conditions, func(c metav1.Condition) bool {
			return c.Type == condition
		}); i >= 0 {
			state = item.Status.Conditions[i]
		}
		if state.Status != metav1.ConditionTrue {
			faults = append(faults, fmt.Sprintf("%s %s is not %s (%s)", kind.Kind, item.Metadata.Name, condition,
				cmp.Or(state.Message, state.Reason, "it has no status")))
		}
	}
	return found, faults, err
}

func (c checker) functions(ctx context.Context) (Grade, string, error) {
	services, faults, err := c.parts(ctx, knativeService, "Ready")
	if err != nil {
		return "", "", err
	}
	if len(services) == 0 {
		return c.standalone(ctx)
	}
	for _, name := range routes.Functions {
		if !slices.Contains(services, name) {
			faults = append(faults, "Service "+name+" is missing")
		}
	}
	for _, kind := range eventingKinds {
		found, more, err := c.parts(ctx, kind, "Ready")
		if err != nil {
			return "", "", err
		}
		if faults = append(faults, more...); len(found) == 0 {
			faults = append(faults,
				"there is no "+kind.Kind+", so install Knative Eventing and apply the manifests again")
		}
	}
	if len(faults) > 0 {
		return Fail, strings.Join(faults, "; ") + ".", nil
	}
	return Pass, fmt.Sprintf("%d Knative Services, their Broker, Triggers and sources are Ready.", len(services)), nil
}

func (c checker) standalone(ctx context.Context) (Grade, string, error) {
	found, faults, err := c.parts(ctx, deployment, "Available")
	switch {
	case len(found) == 0:
		return Warn, "Neither install is in " + c.SystemNamespace +
			". That is right for local mode, and for magos serve outside the cluster.", err
	case len(faults) > 0:
		return Fail, strings.Join(faults, "; ") + ".", err
	default:
		return Pass, "The standalone install is available.", err
	}
}

// rights samples what starting a run needs, for the account that does so in each install.
func (c checker) rights(ctx context.Context) (Grade, string, error) {
	for _, account := range []string{routes.Account("workspace"), routes.Account("serve")} {
		for _, right := range []authorizationv1.ResourceAttributes{
			{Verb: "update", Group: api.GroupVersion.Group, Resource: "workspaces", Subresource: "status"},
			{Verb: "create", Group: api.GroupVersion.Group, Resource: "runs"},
			{Verb: "create", Group: "batch", Resource: "jobs"},
			{Verb: "get", Resource: "secrets"},
		} {
			right.Namespace = c.Namespace
			review := authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User: "system:serviceaccount:" + c.SystemNamespace + ":" + account, ResourceAttributes: &right,
			}}
			if err := c.review(ctx, "/apis/authorization.k8s.io/v1/subjectaccessreviews", &review); err != nil ||
				!review.Status.Allowed {
				return Fail, fmt.Sprintf("%s/%s may not %s %s in %s. Apply config/rbac.", c.SystemNamespace, account,
					right.Verb, right.Resource, c.Namespace), err
			}
		}
	}
	return Pass, "They may start runs in " + c.Namespace + ".", nil
}

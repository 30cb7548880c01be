package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Grade is the weight of a Finding.
type Grade string

// Grades. Unknown is a check that the person lacks the rights for, or that has nothing to go by.
const (
	Pass    Grade = "pass"
	Warn    Grade = "warn"
	Fail    Grade = "fail"
	Unknown Grade = "unknown"
)

// Finding is the result of one check.
type Finding struct {
	Check   string `json:"check"`
	Grade   Grade  `json:"grade"`
	Message string `json:"message"`
}

// CheckOptions say where to look.
type CheckOptions struct {
	Namespace, SystemNamespace string
	// Probe, when set, is how long to wait for the functions to handle a Project made for the purpose.
	Probe time.Duration
}

// neglectAfter is longer than the time between sweeps, which make up for lost events.
const neglectAfter = 6 * time.Minute

type checker struct {
	*Operator
	CheckOptions
	// allWorkspaces lists the namespace once for all checks.
	allWorkspaces func() ([]api.Workspace, error)
}

// Check diagnoses an install. It writes nothing unless it is asked to probe.
func (o *Operator) Check(ctx context.Context, options CheckOptions) (findings []Finding) {
	c := checker{o, options, sync.OnceValues(func() ([]api.Workspace, error) {
		return o.Workspaces(ctx, kube.Query{Namespace: options.Namespace})
	})}
	for _, check := range []struct {
		name      string
		run       func(context.Context) (Grade, string, error)
		essential bool
	}{
		{"API server", c.server, true}, {"CRDs", c.kinds, true}, {"Functions", c.functions, false},
		{"Functions' rights", c.rights, false},
		{"Approval policy", c.admission, false}, {"Run policy", c.guard, false},
		{"Policy checks", c.policies, false},
		{"Webhook secret", c.webhook, false}, {"Notifications", c.notifications, false},
		{"Pull requests", c.pullRequests, false}, {"Previews' credentials", c.previewCredentials, false},
		{"Workspaces", c.workspaces, false}, {"Named workspaces", c.namedWorkspaces, false},
		{"Events", c.events, false},
	} {
		grade, message, err := check.run(ctx)
		if apierrors.IsForbidden(err) {
			grade, message = Unknown, "You may not look: "+err.Error()
		} else if err != nil {
			grade, message = Fail, err.Error()
		}
		findings = append(findings, Finding{Check: check.name, Grade: grade, Message: message})
		if grade == Fail && check.essential {
			break
		}
	}
	return findings
}

func (c checker) get(ctx context.Context, path string, into any) error {
	return decode(c.Client.Raw().Get().AbsPath(path).Do(ctx), into)
}

func (c checker) server(ctx context.Context) (Grade, string, error) {
	var info version.Info
	if err := c.get(ctx, "/version", &info); err != nil {
		return "", "", fmt.Errorf("%w; check the kubeconfig and its context", err)
	}
	user, err := c.User(ctx)
	return Pass, fmt.Sprintf("Kubernetes %s knows you as %s.", info.GitVersion, user), err
}

func (c checker) kinds(ctx context.Context) (Grade, string, error) {
	var served metav1.APIResourceList
	if err := c.get(ctx, "/apis/"+api.GroupVersion.String(), &served); kube.IgnoreNotFound(err) != nil {
		return "", "", err
	}
	missing := slices.DeleteFunc([]string{
		"Workspace", "Run", "Project", "Rollout", "VariableSet", "ProviderConfig", "ClaimSource", "WorkspaceSet",
		"Notifier", "History", "Inventory", "PullRequest", "Preview", "Operation", "Freeze", "ConsoleSession",
		"LocalPlan", "LocalPlanPart",
	}, func(kind string) bool {
		return slices.ContainsFunc(served.APIResources, func(resource metav1.APIResource) bool {
			return resource.Kind == kind
		})
	})
	if len(missing) > 0 {
		return Fail, "These kinds are missing: " + strings.Join(missing, ", ") +
			". Apply this release's manifests.", nil
	}
	return Pass, "Every kind is served.", nil
}

func (c checker) findPolicy(ctx context.Context, name string) error {
	const group = "/apis/admissionregistration.k8s.io/v1/"
	return cmp.Or(c.get(ctx, group+"validatingadmissionpolicies/"+name, &struct{}{}),
		c.get(ctx, group+"validatingadmissionpolicybindings/"+name, &struct{}{}))
}

func (c checker) admission(ctx context.Context) (Grade, string, error) {
	if err := c.findPolicy(ctx, "magos-approval"); err != nil {
		return Warn, "It is not bound, so editors can approve plans, approvers can edit Workspaces, " +
			"and no approver is recorded. Apply config/admission.", kube.IgnoreNotFound(err)
	}
	if err := c.findPolicy(ctx, "magos-signatures"); err != nil {
		return Warn,
			"magos-signatures is not bound, so the history names nobody but approvers. Apply config/admission.",
			kube.IgnoreNotFound(err)
	}
	if err := c.findPolicy(ctx, "magos-authors"); err != nil {
		return Warn, "magos-authors is not bound, so nobody is named for an Operation. Apply config/admission.",
			kube.IgnoreNotFound(err)
	}
	if err := c.findPolicy(ctx, "magos-members"); err != nil {
		return Warn, "magos-members is not bound, so an edit of a set's or a claim's Workspace is accepted, and " +
			"later undone. Apply config/admission.", kube.IgnoreNotFound(err)
	}
	return Pass, "Approving needs the verb approve.", nil
}

func (c checker) guard(ctx context.Context) (Grade, string, error) {
	if err := c.findPolicy(ctx, runprotocol.GuardPolicy); err != nil {
		return Fail, "It is not bound, so every run stops. Apply config/admission.", kube.IgnoreNotFound(err)
	}
	return Pass, "A run can write only its own objects.", nil
}

func (c checker) policies(ctx context.Context) (Grade, string, error) {
	var list struct{ Items []struct{} }
	if err := c.get(ctx, kube.Path(api.PolicyKind, ""), &list); !apierrors.IsNotFound(err) {
		return Pass, fmt.Sprintf("The ValidatingPolicy kind is served, with %s.",
			explain.Count(len(list.Items), "object")), err
	}
	var older metav1.APIGroup
	if err := c.get(ctx, "/apis/"+api.PolicyKind.Group, &older); err != nil {
		return Warn, "There is no ValidatingPolicy kind, so a Workspace with a policySelector fails. " +
			"Install Kyverno 1.17 or later, or config/policy.", kube.IgnoreNotFound(err)
	}
	return Warn, fmt.Sprintf("Kyverno serves %s and no ValidatingPolicy of v1, so a Workspace with a policySelector "+
		"fails. Upgrade Kyverno to 1.17 or later. Do not apply config/policy, which would replace its CRD.",
		older.PreferredVersion.GroupVersion), nil
}

func (c checker) webhook(ctx context.Context) (Grade, string, error) {
	for _, namespace := range []string{c.Namespace, c.SystemNamespace} {
		if secret, err := kube.FindMetadata(ctx, c.Client, api.KindSecret, namespace,
			api.WebhookSecretName); secret != nil || err != nil {
			return Pass, "Hooks are verified at /hooks/" + namespace + ".", err
		}
	}
	return Warn, "Namespace " + c.Namespace +
		" has none, so a push waits for the next drift check or poll. Run magos webhook.", nil
}

func (c checker) workspaces(context.Context) (Grade, string, error) {
	workspaces, err := c.allWorkspaces()
	grade, message := gradeWorkspaces(workspaces, c.Namespace, time.Now())
	return grade, message, err
}

func gradeWorkspaces(workspaces []api.Workspace, namespace string, now time.Time) (Grade, string) {
	failed := 0
	var spaced []*api.Workspace
	for i := range workspaces {
		ws := &workspaces[i]
		if cadence.IsSpaced(ws.Status.Schedule) {
			spaced = append(spaced, ws)
		}
		switch {
		case ws.Status.Reason == "" && now.Sub(ws.CreationTimestamp.Time) > neglectAfter:
			return Fail, fmt.Sprintf("No function has ever handled %s. They are not running, "+
				"or do not manage namespace %s.", ws.Name, namespace)
		case explain.StateOf(ws) == explain.Failed:
			failed++
		}
	}
	switch {
	case failed > 0:
		return Warn, fmt.Sprintf("Failing in %s: %d of %d. Run magos list --state failed.", namespace, failed,
			len(workspaces))
	case len(spaced) > 0:
		return Warn, fmt.Sprintf("Drift checks are spaced for %d of %d in %s: those of %s come %s. %s", len(spaced),
			len(workspaces), namespace, spaced[0].Name, spaced[0].Status.Schedule, explain.SpacingRemedy)
	default:
		return Pass, fmt.Sprintf("Namespace %s has %s, and none is failing.", namespace,
			explain.Count(len(workspaces), "Workspace"))
	}
}

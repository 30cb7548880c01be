package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Freezes lists those in force for a namespace or, with none, for all. It leaves out what the person may not read.
func (o *Operator) Freezes(ctx context.Context, namespace string) ([]api.Freeze, error) {
	all, err := freeze.List(ctx, o.Client, namespace, namespace)
	if apierrors.IsForbidden(err) || (err == nil && namespace != "" && namespace != settings.InstallNamespace) {
		var shared []api.Freeze
		shared, err = freeze.List(ctx, o.Client, settings.InstallNamespace, settings.InstallNamespace)
		all = append(all, shared...)
	}
	return slices.DeleteFunc(all, func(f api.Freeze) bool {
		return freeze.IsOver(&f, time.Now()) ||
			(namespace != "" && f.Namespace != namespace && !freeze.CoversInstall(&f, settings.InstallNamespace))
	}), kube.IgnoreNotFound(unlessForbidden(err))
}

// UnseenFreezes warns a person from whom Freezes leaves out those of the whole install. For others it is empty.
func (o *Operator) UnseenFreezes(ctx context.Context) (string, error) {
	if may, err := o.MayOn(ctx, "freezes", settings.InstallNamespace, "", "list"); may || err != nil {
		return "", err
	}
	return "A Freeze of the whole install shows to you only on the plans that it holds. To see it here, ask for the " +
		"role magos-see-freezes in " + settings.InstallNamespace + ".", nil
}

// Frozen is what would stop a Workspace's apply now, or nil. Its status says so only while it has a plan.
func (o *Operator) Frozen(ctx context.Context, ws *api.Workspace) (*api.Frozen, error) {
	if run := ws.Status.Run; ws.Status.Frozen != nil || (run.Open() && run.Stage != api.StagePlanning) {
		return ws.Status.Frozen, nil
	}
	check := api.FreezeCheck{SystemNamespace: settings.InstallNamespace}
	for _, name := range slices.Compact(append([]string{ws.Spec.ProjectRef.Name}, ws.Status.Projects...)) {
		project, err := kube.Find[api.Project](ctx, o.Client, ws.Namespace, name)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		check.Projects = append(check.Projects,
			api.ProjectWindows{Name: name, Windows: cmp.Or(project, &api.Project{}).Spec.Windows})
	}
	freezes, err := o.Freezes(ctx, ws.Namespace)
	return freeze.Of(freezes, ws.Namespace, check, time.Now()), err
}

// Freeze stops the applies of a namespace, or of one Project there, in the person's own name.
func (o *Operator) Freeze(ctx context.Context, namespace string, spec api.FreezeSpec) (_ *api.Freeze, err error) {
	if spec.Reason = strings.TrimSpace(spec.Reason); spec.Reason == "" {
		return nil, refuse("a freeze needs a reason")
	}
	if spec.Project != "" {
		if project, err := kube.Find[api.Project](ctx, o.Client, namespace, spec.Project); project == nil {
			return nil, cmp.Or(err, error(Missing(fmt.Sprintf("namespace %s has no Project %s", namespace,
				spec.Project))))
		}
	}
	if spec.By, err = o.User(ctx); err != nil {
		return nil, fmt.Errorf("find out who freezes: %w", err)
	}
	inForce, err := o.Freezes(ctx, namespace)
	if err != nil {
		return nil, err
	}
	for i := range inForce {
		if inForce[i].Namespace == namespace && repeats(spec, inForce[i].Spec) {
			return &inForce[i], nil
		}
	}
	made := &api.Freeze{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "freeze-"}, Spec: spec}
	return made, inPlainWords(o.Client.Create(ctx, made))
}

// Lift ends a Freeze at once, in the person's own name. The functions record that, and delete it.
func (o *Operator) Lift(ctx context.Context, namespace, name string) error {
	user, err := o.User(ctx)
	if err != nil {
		return fmt.Errorf("find out who lifts it: %w", err)
	}
	lifted := &api.Freeze{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	patch, _ := json.Marshal(map[string]any{ // Strings always encode.
		"metadata": map[string]any{"annotations": map[string]string{api.AnnotationLiftedBy: user}},
	})
	if err = o.Client.Patch(ctx, lifted, patch); apierrors.IsForbidden(err) {
		err = o.Client.Delete(ctx, lifted) // That right is enough, and leaves no name.
	}
	return kube.IgnoreNotFound(err)
}

// repeats allows for a span such as 4h, which ends a little later when it is sent again.
func repeats(asked, made api.FreezeSpec) bool {
	if asked.Until != nil && made.Until != nil && asked.Until.Sub(made.Until.Time).Abs() < time.Minute {
		asked.Until = made.Until
	}
	return asked == made
}

// EndOfFreeze reads a span from now or a time. Empty text is no end.
func EndOfFreeze(text string, now time.Time) (*metav1.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	end, err := time.Parse(time.RFC3339, text)
	if span, unreadable := cadence.Span(text); unreadable == nil {
		end, err = now.Add(span), nil
	}
	if err != nil || !end.After(now) {
		return nil, refuse("the end %.40q must be a span such as 90m or 2d, or a time to come with its zone, "+
			"such as %s", text, now.AddDate(0, 0, 1).Truncate(time.Hour).Format(time.RFC3339))
	}
	return new(metav1.NewTime(end.Truncate(time.Second))), nil
}

// OverrideFreeze lets one run apply in spite of any freeze. It does not approve it.
func (o *Operator) OverrideFreeze(ctx context.Context, plan explain.WaitingPlan) (*api.Workspace, error) {
	if err := o.require(ctx, plan, "override-freeze"); err != nil {
		return nil, err
	}
	return o.annotate(ctx, plan.Namespace, plan.Name, func(ws *api.Workspace) (map[string]string, error) {
		if ws.Status.Frozen == nil || ws.Status.CurrentRunID != plan.RunID {
			return nil, refuse("no freeze holds run %s of %s", plan.RunID, ws.Name)
		}
		return map[string]string{api.AnnotationOverrideFreeze: plan.RunID}, nil
	})
}

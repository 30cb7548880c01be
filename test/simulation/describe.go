package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// describe is a write's line in the trace: the fields of interest that it changed.
func describe(kind string, before, after kube.Object) string {
	if after == nil {
		return fmt.Sprintf("removes %s %s", kind, before.GetName())
	}
	verb, old, current := "creates", map[string]string{}, digestOf(after)
	if before != nil {
		verb, old = "writes", digestOf(before)
	}
	for key := range old {
		current[key] += ""
	}
	line := fmt.Sprintf("%s %s %s:", verb, kind, after.GetName())
	for _, key := range slices.Sorted(maps.Keys(current)) {
		if current[key] != old[key] {
			line += fmt.Sprintf(" %s=%s", key, current[key])
		}
	}
	return strings.ReplaceAll(line, strings.Repeat("0", 36), "")
}

func digestOf(obj kube.Object) map[string]string {
	fields := map[string]string{}
	set := func(key string, value any) {
		if text := fmt.Sprint(value); text != "false" && text != "[]" {
			fields[key] = text
		}
	}
	for _, entries := range []map[string]string{obj.GetAnnotations(), obj.GetLabels()} {
		for key, value := range entries {
			if name, ours := strings.CutPrefix(key, "magosproject.io/"); ours &&
				obj.GetLabels()[api.LabelManagedBy] == "" {
				set(name, value)
			}
		}
	}
	set("deleting", obj.GetDeletionTimestamp() != nil)
	switch obj := obj.(type) {
	case *api.Workspace:
		spec, status := &obj.Spec, &obj.Status
		set("spec", fmt.Sprintf("(%s %s auto:%t discard:%t sets:%d sync:%t %s)", spec.Source.Path, spec.Values.Raw,
			*spec.AutoApply, spec.DiscardStalePlan, len(spec.VariableSetRef), spec.Sync != nil, spec.DeletionPolicy))
		set("suspend", spec.Suspend)
		set("key", spec.StateKey)
		set("needs", status.Dependencies.Units)
		set("reason", status.Reason)
		if status.Run != nil {
			set("run", fmt.Sprintf("%s/%s", status.CurrentRunID, status.CurrentRunTrigger))
			set("stage", status.Run.Stage)
			set("commit", status.Run.Commit)
			set("result", status.Run.Result())
		}
		if status.LastSuccess != nil {
			set("checked", status.LastSuccess.CheckedCommit)
		}
		if status.Phase != api.PhasePlanning && status.Phase != api.PhaseApplying && status.Message != "" {
			set("says", fmt.Sprintf("%.90q", status.Message))
		}
	case *api.Run:
		set("void", obj.Spec.Void)
		set("released", obj.Spec.Apply != nil)
		set("result", obj.Status.Result)
		for key, report := range map[string]*api.Report{"plan": obj.Status.Plan, "apply": obj.Status.Apply} {
			if report != nil {
				set(key, fmt.Sprintf("(%s %s)", report.Pod, report.Verdict))
			}
		}
	case *api.PullRequest:
		set("says", obj.Status.Message)
		set("commits", fmt.Sprintf("%.4s/%.4s", obj.Status.BaseCommit, obj.Status.Head))
		set("writing", obj.Status.Told.Writer != nil)
		set("rests", obj.Status.AtRest)
	case *api.Preview:
		set("run", obj.Status.RunID)
		set("says", obj.Status.Message)
		set("merged", fmt.Sprintf("%+v", obj.Status.Merged))
	case *api.WorkspaceSet:
		set("commit", obj.Status.Commit)
		set("says", obj.Status.Message)
	case *api.Rollout:
		set("says", obj.Status.Message)
	case *api.VariableSet:
		set("sources", obj.Status.Sources)
	case *batchv1.Job:
		set("active", obj.Status.Active > 0)
		for _, condition := range obj.Status.Conditions {
			set("end", condition.Type)
		}
	case *corev1.Pod:
		set("phase", obj.Status.Phase)
	case *corev1.Secret:
		for key, value := range obj.Data {
			set(key, string(value))
		}
	}
	return fields
}

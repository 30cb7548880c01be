package inputs

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// stepsAndChecks takes in what the Projects run and demand, and then the Workspace's own steps. What a Project gives
// is in no fingerprint, so editing it starts no run. A Project that the Workspace has left keeps only its checks.
func (r *resolver) stepsAndChecks(ctx context.Context, own *api.Project) error {
	config := &r.Config
	config.Steps, config.RequiredPolicies, config.CostLimits = nil, nil, nil
	if own != nil {
		r.addProject(own, func(api.Step) bool { return true })
	}
	for _, name := range r.ws.Status.Projects {
		if name == r.ws.Spec.ProjectRef.Name {
			continue
		}
		former, err := kube.Find[api.Project](ctx, r.reader, r.ws.Namespace, name)
		if err != nil {
			return err
		}
		if former != nil && !slices.Contains(former.Spec.Released, r.ws.Name) {
			r.addProject(former, api.Step.IsCheck)
		}
	}
	for _, step := range r.ws.Spec.Steps {
		config.Steps = append(config.Steps, api.RunStep{Step: step})
	}
	for i := range config.Steps {
		if step := &config.Steps[i]; step.IsProjectsCheck() {
			if err := r.noteRules(ctx, step); err != nil {
				return err
			}
		}
	}
	return nil
}

// RulesOf is what a Project asks of the plan of a member that has no validation and no steps of its own.
func RulesOf(project *api.Project) Resolved {
	var r Resolved
	r.addProject(project, api.Step.IsCheck)
	r.Config.WorkspaceSpec.Validation = project.Spec.Validation
	return r
}

func (r *Resolved) addProject(project *api.Project, isTaken func(api.Step) bool) {
	config := &r.Config
	for _, step := range project.Spec.Steps {
		if isTaken(step) {
			config.Steps = append(config.Steps, api.RunStep{Step: step, Project: project.Name})
		}
	}
	if selector := project.RequiredPolicies(); selector != nil {
		config.RequiredPolicies = append(config.RequiredPolicies, *selector)
	}
	if cost := project.Spec.Cost; cost != nil {
		config.CostLimits = append(config.CostLimits, api.CostLimit{CostRules: *cost, Project: project.Name})
	}
}

// noteRules lets a plan that waits be told from one that today's rules have checked.
func (r *resolver) noteRules(ctx context.Context, step *api.RunStep) error {
	var versions []string
	for _, ref := range inOrder(PodSources(podOf(step.Step))) {
		if ref.Kind != api.KindConfigMap {
			continue
		}
		object, err := kube.FindMetadata(ctx, r.reader, ref.Kind, r.ws.Namespace, ref.Name)
		if err != nil {
			return err
		}
		if object != nil {
			versions = append(versions, ref.Name, object.ResourceVersion)
		}
	}
	if len(versions) > 0 {
		step.Rules = shorthash.Of(versions...)
	}
	return nil
}

// stepsOfDestroy prepares the last applied commit as it was prepared then, and checks it as plans are checked now.
// A Project that has gone asks what it asked of the last apply.
func (r *resolver) stepsOfDestroy(ctx context.Context, project *api.Project) error {
	config, applied, own := &r.Config, r.Config, r.ws.Spec.ProjectRef.Name
	if err := r.stepsAndChecks(ctx, project); err != nil {
		return err
	}
	prepares := func(step api.RunStep) bool { return step.When == api.BeforeInit }
	kept := slices.DeleteFunc(applied.Steps,
		func(step api.RunStep) bool { return !prepares(step) && (project != nil || step.Project != own) })
	config.Steps = append(kept, slices.DeleteFunc(config.Steps, prepares)...)
	if project == nil {
		config.RequiredPolicies = append(config.RequiredPolicies, applied.RequiredPolicies...)
	}
	return nil
}

// podOf puts steps' references where eachPodSource looks. It shares their memory.
func podOf(steps ...api.Step) *api.PodOverrides {
	pod := &api.PodOverrides{}
	for _, step := range steps {
		pod.Env, pod.EnvFrom = append(pod.Env, step.Env...), append(pod.EnvFrom, step.EnvFrom...)
		for _, volume := range step.Volumes {
			pod.Volumes = append(pod.Volumes, volume.Volume())
		}
	}
	return pod
}

// preparingPod is spec.pod with the references of the steps that come before init, since all of them feed the plan.
func preparingPod(pod *api.PodOverrides, steps []api.RunStep) *api.PodOverrides {
	var preparing []api.Step
	for _, step := range steps {
		if step.When == api.BeforeInit {
			preparing = append(preparing, step.Step)
		}
	}
	all := podOf(preparing...)
	if pod != nil {
		all.ImagePullSecrets, all.Volumes = pod.ImagePullSecrets, slices.Concat(pod.Volumes, all.Volumes)
		all.Env, all.EnvFrom = slices.Concat(pod.Env, all.Env), slices.Concat(pod.EnvFrom, all.EnvFrom)
	}
	return all
}

package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
)

const (
	// absentSecret takes the place of an optional Secret that is missing now, and may be there when the pod starts.
	absentSecret = "magos-withheld"
	otherWay     = "Or set pullRequests.credentials: Workspace, which gives unreviewed code all that the Workspace has."
	maxNamed     = 5
)

// PreviewGrant is a run's configuration as a preview may have it.
type PreviewGrant struct {
	Config api.RunConfig
	// Lacking are the Secrets that it uses and may not have. With any, it must not run.
	Lacking []string
	// Withheld is what could give the Workspace an identity. Only a plan can tell whether it is needed.
	Withheld []string
	// Replacements are the Secrets that it has in place of others.
	Replacements []string
}

// Upstream is what a preview may take from other Workspaces.
type Upstream struct {
	Workspaces map[string]*api.Workspace
	// Planned leads from an output, as its Secret and key, to the Secret that has its planned value.
	Planned map[[2]string]string
}

// isPlain reports a key that holds an output which is not sensitive.
func (u Upstream) isPlain(secret, key string) bool {
	producer, isOutputs := names.OfOutputs(secret)
	return isOutputs && u.Workspaces[producer] != nil && slices.ContainsFunc(u.Workspaces[producer].Status.Outputs,
		func(output api.Output) bool { return output.Name == key && !output.Sensitive })
}

// ForPreview keeps from unreviewed code all that the Project does not give it.
func (r *Resolved) ForPreview(rules *api.PullRequests, up Upstream) PreviewGrant {
	g := PreviewGrant{Config: *r.Config.DeepCopy()}
	spec, isLimited := &g.Config.WorkspaceSpec, rules.Credentials != api.CredentialsWorkspace
	spec.Plan, spec.Pod = cmp.Or(spec.Plan, &api.JobSettings{}), cmp.Or(spec.Pod, &api.PodOverrides{})
	g.Config.Steps = slices.DeleteFunc(g.Config.Steps,
		func(step api.RunStep) bool { return step.When == api.AfterApply })
	named := cmp.Or(rules.Pod.DeepCopy(), &api.PreviewPod{})
	if isLimited {
		g.withholdIdentity(rules.ServiceAccountName, named)
	}
	spec.Plan.ServiceAccountName = cmp.Or(rules.ServiceAccountName, spec.Plan.ServiceAccountName)
	spec.Plan.Annotations = overlaid(spec.Plan.Annotations, named.Annotations)
	spec.Pod.Labels = overlaid(spec.Pod.Labels, named.Labels)
	spec.Pod.NodeSelector = overlaid(spec.Pod.NodeSelector, named.NodeSelector)
	spec.Pod.Tolerations = append(spec.Pod.Tolerations, named.Tolerations...)

	up.planShapes(&g.Config)
	unreadable := unreadableSecrets(&g.Config)
	EachSecret(&g.Config, func(name *string, key string) {
		at := slices.IndexFunc(rules.Secrets, func(s api.SecretReplacement) bool { return s.Name == *name })
		switch {
		case at >= 0 && rules.Secrets[at].ReplaceWith != *name:
			*name = rules.Secrets[at].ReplaceWith
			g.Replacements = append(g.Replacements, *name)
		case at >= 0 || !isLimited || unreadable[name] || up.isPlain(*name, key):
			*name = cmp.Or(up.Planned[[2]string{*name, key}], *name)
		case slices.Contains(r.Absent, api.SourceRef{Kind: api.KindSecret, Name: *name}):
			*name = absentSecret
		default:
			g.Lacking = append(g.Lacking, *name)
		}
	})
	g.Lacking = slices.Compact(slices.Sorted(slices.Values(g.Lacking)))
	return g
}

// unreadableSecrets are the places whose Secrets only the kubelet or the runner itself gets.
func unreadableSecrets(config *api.RunConfig) map[*string]bool {
	places := map[*string]bool{&config.RepositorySecret: true}
	for i := range config.GitAccess {
		places[&config.GitAccess[i].Secret] = true
	}
	for i := range config.WorkspaceSpec.Pod.ImagePullSecrets {
		places[&config.WorkspaceSpec.Pod.ImagePullSecrets[i].Name] = true
	}
	return places
}

// withholdIdentity drops what a cloud can know a pod by: its account, its metadata, its volumes and its node.
func (g *PreviewGrant) withholdIdentity(account string, named *api.PreviewPod) {
	spec := &g.Config.WorkspaceSpec
	pod := spec.Pod
	withhold := func(had bool, what string) {
		if had {
			g.Withheld = append(g.Withheld, what)
		}
	}
	withhold(account == "", "ServiceAccount "+
		cmp.Or(spec.Plan.ServiceAccountName, spec.ServiceAccountName, api.DefaultServiceAccount))
	spec.Plan.ServiceAccountName = api.PreviewServiceAccount

	withhold(len(pod.Labels) > 0 && len(named.Labels) == 0, "the pod's labels")
	withhold(len(spec.Annotations)+len(spec.Plan.Annotations) > 0 && len(named.Annotations) == 0,
		"the pod's annotations")
	pod.Labels, spec.Annotations, spec.Plan.Annotations = nil, nil, nil

	selectors := len(pod.NodeSelector)
	maps.DeleteFunc(pod.NodeSelector, func(key, _ string) bool { // The image depends on these two.
		return key != corev1.LabelArchStable && key != corev1.LabelOSStable
	})
	choseNodes := len(pod.NodeSelector) < selectors || len(pod.Tolerations) > 0 || pod.Affinity != nil
	withhold(choseNodes && len(named.NodeSelector)+len(named.Tolerations) == 0, "the pod's choice of nodes")
	pod.Tolerations, pod.Affinity = nil, nil

	for i, volume := range pod.Volumes {
		if !isSelfContained(volume) && !slices.Contains(named.Volumes, volume.Name) {
			withhold(true, "volume "+volume.Name)
			pod.Volumes[i].VolumeSource = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		}
	}

	if repository, err := address.ParseURL(spec.Source.RepoURL); err == nil && !repository.IsSSH() {
		if user, password := repository.UserInfo(); user+password != "" {
			spec.Source.RepoURL = repository.String() // A module can read its Run.
		}
	}
}

// isSelfContained reports a volume that holds only what EachSecret sees, ConfigMaps, and what follows from the pod's
// own account.
func isSelfContained(volume corev1.Volume) bool {
	if volume.Projected != nil {
		return !slices.ContainsFunc(volume.Projected.Sources,
			func(part corev1.VolumeProjection) bool { return part.PodCertificate != nil })
	}
	return volume.EmptyDir != nil || volume.Secret != nil || volume.ConfigMap != nil || volume.DownwardAPI != nil
}

func overlaid(base, over map[string]string) map[string]string {
	if base == nil {
		return over
	}
	maps.Copy(base, over)
	return base
}

func listed(items []string) string {
	if len(items) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxNamed], ", "), len(items)-maxNamed)
	}
	return strings.Join(items, ", ")
}

// LackingAdvice says why a preview cannot run, and gives both ways on.
func LackingAdvice(secrets []string) string {
	return fmt.Sprintf("It uses Secret %s, which its Project does not give to previews. In the Project's "+
		"pullRequests.secrets, name what previews get in its place, such as credentials that only read. %s",
		listed(secrets), otherWay)
}

// WithheldAdvice is for a preview that may fail for what it goes without. It follows the verb.
func WithheldAdvice(withheld []string) string {
	return fmt.Sprintf("without %s. If the plan needs that, name an identity that only reads in the Project's "+
		"pullRequests.serviceAccountName and pullRequests.pod. %s", listed(withheld), otherWay)
}

// MissingAdvice is for a replacement that does not exist.
func MissingAdvice(secret string) string {
	return fmt.Sprintf("Secret %s, which the Project's pullRequests.secrets names, does not exist. Create it.", secret)
}

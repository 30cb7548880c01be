package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rotation"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// SecretUse is one Workspace's use of one Secret.
type SecretUse struct {
	Namespace string `json:"namespace"`
	Secret    string `json:"secret"`
	rotation.Holder
	// CurrentVersion is empty when the Secret is gone, or when its version cannot be learnt.
	CurrentVersion string `json:"currentVersion,omitempty"`
	// Current is true only on evidence, or on a person's word, that no earlier value is in use.
	Current bool `json:"current"`
	// Reason is the Workspace's own, which says why it lags.
	Reason string `json:"reason"`
}

// Where lists the resources that hold an old value, or may.
func (u SecretUse) Where() string {
	where := strings.Join(u.Resources, ", ")
	if u.MoreResources > 0 {
		where += fmt.Sprintf(" and %d more", u.MoreResources)
	}
	if u.Through != "" {
		where = strings.TrimSpace(where + " (through the outputs of " + u.Through + ")")
	}
	return where
}

// Warning is empty unless the Workspace is known or suspected to hold an earlier value.
func (u SecretUse) Warning() string {
	switch {
	case u.Verdict == api.SecretUnconfirmed:
		return fmt.Sprintf("An old value of Secret %s may still be in use at %s. Check that, and then run "+
			"magos secrets %[1]s --confirm %[3]s.", u.Secret, u.Where(), u.Workspace)
	case u.Verdict != api.SecretOld:
		return ""
	case len(u.Resources) > 0:
		return fmt.Sprintf("An old value of Secret %s is still in use at %s.", u.Secret, u.Where())
	default:
		return "It last applied an old version of Secret " + u.Secret + "."
	}
}

// SecretUses judges each user of the named Secret, or of all. Those who lag come first.
// It asks each Workspace, and not the sets, whose lists are cut short and leave out ProviderConfigs and values.
func (o *Operator) SecretUses(ctx context.Context, namespace, secret string) ([]SecretUse, error) {
	workspaces, err := o.Workspaces(ctx, kube.Query{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	return o.SecretUsesOf(ctx, workspaces, secret)
}

// OldSecrets says of which Secrets a Workspace holds an earlier value, or may.
func (o *Operator) OldSecrets(ctx context.Context, ws *api.Workspace) (warnings []string, _ error) {
	uses, err := o.SecretUsesOf(ctx, []api.Workspace{*ws}, "")
	for _, use := range uses {
		if use.Workspace == ws.Name && use.Warning() != "" {
			warnings = append(warnings, use.Warning())
		}
	}
	return warnings, err
}

// SecretsOf names the Secrets that a Workspace uses, or may still hold a value of.
func SecretsOf(ws *api.Workspace) (secrets []string) {
	for source, optional := range inputs.PodSources(ws.Spec.Pod) {
		if source.Kind == api.KindSecret && !optional {
			secrets = append(secrets, source.Name)
		}
	}
	// A run that has not succeeded may have applied in part.
	for _, source := range slices.Concat(ws.Status.Run.GetInputs().Sources,
		ws.Status.LastSuccess.GetInputs().Sources) {
		if source.Kind == api.KindSecret {
			secrets = append(secrets, source.Name)
		}
	}
	for _, evidence := range ws.Status.Secrets {
		if _, isOutputs := names.OfOutputs(evidence.Secret); evidence.Retired && !isOutputs {
			secrets = append(secrets, evidence.Secret)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(secrets)))
}

// secretsInUse goes by the spec for a Workspace that has yet to run, since it may take over a state.
func secretsInUse(ctx context.Context, reader kube.Reader, ws *api.Workspace) ([]string, error) {
	secrets := SecretsOf(ws)
	if ws.Status.Run != nil || ws.Status.LastSuccess != nil {
		return secrets, nil
	}
	keys, err := secretKeysFromSets(ctx, reader, ws)
	for _, key := range keys {
		secrets = append(secrets, key.Name)
	}
	refs, _ := inputs.References(ws) // A Workspace with unreadable references reports them itself.
	for _, ref := range refs {
		if ref.Kind == valueref.KindSecret {
			secrets = append(secrets, ref.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(secrets))), err
}

// secretKeysFromSets are those that a Workspace's variables come from. It leaves out what the person may not read.
func secretKeysFromSets(ctx context.Context, reader kube.Reader, ws *api.Workspace) (keys []api.KeyRef, _ error) {
	if ws.Labels[api.LabelUsesVariables] == "" && len(ws.Spec.VariableSetRef) == 0 {
		return nil, nil
	}
	project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, ws.Spec.ProjectRef.Name)
	if err != nil {
		return nil, unlessForbidden(err)
	}
	resolution, err := variables.Resolve(ctx, &statusReader{Reader: reader}, ws, project)
	for _, variable := range resolution.Variables {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			keys = append(keys, *from.SecretKeyRef)
		}
	}
	return keys, unlessForbidden(err)
}

// SecretUsesOf is SecretUses for these Workspaces, and for those that their outputs pass a value on to.
func (o *Operator) SecretUsesOf(ctx context.Context, workspaces []api.Workspace, secret string) ([]SecretUse, error) {
	reader := kube.NewMemo(o.Client)
	holders, reasons := map[types.NamespacedName][]rotation.Holder{}, map[types.NamespacedName]string{}
	noteReasons := func(workspaces []api.Workspace) {
		for _, ws := range workspaces {
			reasons[types.NamespacedName{Namespace: ws.Namespace, Name: ws.Name}] = ws.Status.Reason
		}
	}
	noteReasons(workspaces)
	for _, ws := range workspaces {
		namespace := rotation.Namespace{
			Version: func(name string) (string, error) { return secretVersion(ctx, reader, ws.Namespace, name) },
			Workspaces: func() ([]api.Workspace, error) {
				var all api.WorkspaceList
				err := reader.List(ctx, kube.Query{Namespace: ws.Namespace}, &all)
				noteReasons(all.Items)
				return all.Items, err
			},
		}
		used, err := secretsInUse(ctx, reader, &ws)
		if err != nil {
			return nil, err
		}
		for _, name := range used {
			if name != cmp.Or(secret, name) {
				continue
			}
			found, err := rotation.Holders(&ws, name, namespace)
			if err != nil {
				return nil, err
			}
			id := types.NamespacedName{Namespace: ws.Namespace, Name: name}
			holders[id] = append(holders[id], found...)
		}
	}
	uses := []SecretUse{}
	for id, found := range holders {
		version, err := secretVersion(ctx, reader, id.Namespace, id.Name)
		if err != nil {
			return nil, err
		}
		for _, holder := range rotation.Merge(found) {
			uses = append(uses, SecretUse{
				Namespace: id.Namespace, Secret: id.Name, Holder: holder, CurrentVersion: version,
				Current: holder.Verdict == api.SecretCurrent,
				Reason:  reasons[types.NamespacedName{Namespace: id.Namespace, Name: holder.Workspace}],
			})
		}
	}
	slices.SortFunc(uses, func(a, b SecretUse) int {
		return cmp.Or(rotation.CompareVerdicts(a.Verdict, b.Verdict), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Secret, b.Secret), cmp.Compare(a.Workspace, b.Workspace))
	})
	return uses, nil
}

// ConfirmSecret gives a person's word for the rotations that they were shown, and waits until it is on record.
func (o *Operator) ConfirmSecret(ctx context.Context, namespace, name string, tokens []string) error {
	if len(tokens) == 0 {
		return refuse("a confirmation must name the rotations that it is for")
	}
	value := strings.Join(tokens, ",")
	_, err := o.annotate(ctx, namespace, name, func(ws *api.Workspace) (map[string]string, error) {
		if other := ws.Annotations[api.AnnotationConfirmSecret]; other != "" && other != value {
			return nil, refuse("another confirmation for %s has yet to be recorded: try again", name)
		}
		for _, token := range tokens {
			if !slices.ContainsFunc(ws.Status.Secrets, func(evidence api.SecretEvidence) bool {
				return evidence.Verdict == api.SecretUnconfirmed && evidence.Token() == token
			}) {
				return nil, refuse("%s does not wait for a confirmation of %.200q: look at it again", name, token)
			}
		}
		return map[string]string{api.AnnotationConfirmSecret: value}, nil
	})
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		ws, err := o.Workspace(ctx, namespace, name)
		return err != nil || ws.Annotations[api.AnnotationConfirmSecret] != value, nil
	})
	if wait.Interrupted(err) {
		return nil // It counts once a function has seen it, and shows as unconfirmed until then.
	}
	return err
}

// secretVersion takes a set's word for it when the person may not read Secrets.
func secretVersion(ctx context.Context, reader kube.Reader, namespace, name string) (string, error) {
	secret, err := kube.FindMetadata(ctx, reader, api.KindSecret, namespace, name)
	if secret != nil {
		return secret.ResourceVersion, nil
	} else if !apierrors.IsForbidden(err) {
		return "", err
	}
	var sets api.VariableSetList
	err = reader.List(ctx, kube.Query{Namespace: namespace}, &sets)
	for _, set := range sets.Items {
		for _, source := range set.Status.Sources {
			if source.Kind == api.KindSecret && source.Name == name {
				return source.ResourceVersion, nil
			}
		}
	}
	return "", unlessForbidden(err)
}

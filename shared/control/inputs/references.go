package inputs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// aliases are the names, other than its own, by which references find a Workspace.
func aliases(ws *api.Workspace) []string {
	var known []string
	if logical := ws.Annotations[api.AnnotationExternalName]; logical != "" {
		known = append(known, logical)
	}
	if _, claim, ok := strings.Cut(ws.Annotations[api.AnnotationClaimRef], "/"); ok &&
		ws.Annotations[api.AnnotationVariantOf] == "" {
		known = append(known, claim)
	}
	if ws.Spec.Terraform.Terragrunt != nil {
		known = append(known, unitAlias(ws, ws.Spec.Source.Path, ws.Spec.Source.TargetRevision))
	}
	if place := ws.Status.State.GetPlace(); place != "" {
		known = append(known, stateAlias(place))
	}
	return slices.Compact(known)
}

// AliasLabels are the keys of the labels by which references find a Workspace.
func AliasLabels(ws *api.Workspace) (keys []string) {
	for _, alias := range aliases(ws) {
		keys = append(keys, names.Index(names.KnownAs, alias))
	}
	return keys
}

// References lists the references in a Workspace's values.
func References(ws *api.Workspace) ([]valueref.Reference, error) {
	if ws.Spec.Values == nil {
		return nil, nil
	}
	return valueref.Find(ws.Spec.Values.Raw)
}

// Producers finds the Workspaces that a reference's name stands for: by logical name, else by claim name,
// else by their own. There should be exactly one.
func Producers(ctx context.Context, reader kube.Reader, namespace, name string) ([]api.Workspace, error) {
	var known api.WorkspaceList
	if err := reader.List(ctx, kube.Query{Namespace: namespace, Labels: names.Index(names.KnownAs, name)},
		&known); err != nil {
		return nil, err
	}
	logical := slices.DeleteFunc(slices.Clone(known.Items), func(ws api.Workspace) bool {
		return ws.Annotations[api.AnnotationExternalName] != name
	})
	if len(logical) > 0 {
		return logical, nil
	}
	if len(known.Items) > 0 || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return known.Items, nil
	}
	ws, err := kube.Find[api.Workspace](ctx, reader, namespace, name)
	if ws == nil {
		return nil, err
	}
	return []api.Workspace{*ws}, nil
}

// Offer is all about a Workspace that its consumers' inputs depend on.
type Offer struct {
	applied, inCycle, built, excluded bool
	outputs                           []api.Output
	defaultRef                        string
	// findableAs holds the aliases that its labels answer to.
	findableAs []string
}

// OfferOf is what a consumer would find in a Workspace now.
func OfferOf(ws *api.Workspace) Offer {
	offer := Offer{
		applied: ws.Status.LastSuccess != nil, inCycle: ws.Status.Reason == api.ReasonDependencyCycle,
		built: hasOutputsToGive(ws), excluded: isExcluded(*ws), outputs: ws.Status.Outputs,
		defaultRef: ws.Status.DefaultRef,
	}
	if offer.applied {
		offer.findableAs = slices.DeleteFunc(aliases(ws), func(alias string) bool {
			return ws.Labels[names.Index(names.KnownAs, alias)] == ""
		})
	}
	return offer
}

// Same reports that no consumer could tell the two apart.
func (o Offer) Same(other Offer) bool {
	return o.applied == other.applied && o.inCycle == other.inCycle && o.built == other.built &&
		o.excluded == other.excluded && o.defaultRef == other.defaultRef && slices.Equal(o.outputs, other.outputs) &&
		slices.Equal(o.findableAs, other.findableAs)
}

// Consumers lists the Workspaces that refer to any of a Workspace's names.
func Consumers(ctx context.Context, reader kube.Reader, ws *api.Workspace) ([]api.Workspace, error) {
	var consumers []api.Workspace
	for _, name := range append(aliases(ws), ws.Name) {
		var list api.WorkspaceList
		if err := reader.List(ctx, kube.Query{Namespace: ws.Namespace, Labels: names.Index(names.UsesOutputsOf, name)},
			&list); err != nil {
			return nil, err
		}
		consumers = append(consumers, list.Items...)
	}
	return consumers, nil
}

func (r *resolver) references(ctx context.Context) error {
	refs, err := References(r.ws)
	if err != nil {
		r.block(&r.configuration,
			Block{Reason: api.ReasonInvalidSpec, Fault: true, Message: "In values: " + err.Error() + "."})
		return nil
	}
	for _, ref := range refs {
		switch ref.Kind {
		case valueref.KindSecret:
			r.addReference(ref, ref.Name, api.Output{Sensitive: true})
			err = r.secret(ctx, ref.Name, false, "values")
		case valueref.KindOutput:
			err = r.output(ctx, ref)
		case valueref.KindRotation: // The runner counts it, since only the runner sees the value.
		}
		if err != nil {
			return err
		}
	}
	cycle, err := chain{r.reader, r.ws.Name, awaitedNeeds, map[string]bool{}}.from(ctx, r.ws)
	if err != nil {
		return err
	}
	if cycle != nil {
		circle := Block{Reason: api.ReasonDependencyCycle, Fault: true,
			Message: fmt.Sprintf("The references form a cycle: %s -> %s. Remove one of them.", cycle[len(cycle)-1],
				strings.Join(cycle, " -> "))}
		if slices.Contains(unitDependencies(r.ws).Units, cycle[0]) {
			r.Awaited = &circle
		} else {
			r.block(&r.dependencies, circle)
		}
	}
	return r.units(ctx)
}

func (r *resolver) addReference(ref valueref.Reference, secret string, output api.Output) {
	r.Config.References = append(r.Config.References, api.ResolvedReference{
		Reference: ref.String(), JSON: output.JSON, Null: output.Null, Sensitive: output.Sensitive,
		Digest: output.Digest, Shape: output.Shape,
		Secret: corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: ref.Key},
	})
}

func (r *resolver) output(ctx context.Context, ref valueref.Reference) error {
	r.index(names.UsesOutputsOf, ref.Name)
	producers, err := Producers(ctx, r.reader, r.ws.Namespace, ref.Name)
	if err != nil {
		return err
	}
	wait := func(why string) error {
		r.block(&r.dependencies, Block{
			Reason:  api.ReasonAwaitingDependency,
			Message: fmt.Sprintf("Waiting for output %s of %s: %s.", ref.Key, ref.Name, why),
		})
		return nil
	}
	if len(producers) == 0 {
		return wait("no Workspace in this namespace has that name")
	}
	if len(producers) > 1 {
		return wait(fmt.Sprintf("both %s and %s have that name, so rename or remove one", producers[0].Name,
			producers[1].Name))
	}
	producer := producers[0]
	at := slices.IndexFunc(producer.Status.Outputs, func(output api.Output) bool { return output.Name == ref.Key })
	switch {
	case at >= 0:
		output := producer.Status.Outputs[at]
		r.addReference(ref, names.Outputs(producer.Name), output)
		r.dependencies = append(r.dependencies, ref.String(), fingerprint.Encode(output))
		return nil
	case producer.Status.LastSuccess == nil:
		return wait("it has not applied yet")
	default:
		return wait("it has applied, but has no such output")
	}
}

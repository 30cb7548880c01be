package inputs

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// unitAlias is shared by the Workspaces that run this folder of ws's repository, in its workspace and at this revision.
func unitAlias(ws *api.Workspace, folder, revision string) string {
	ref := refOf(api.Source{RepoURL: ws.Spec.Source.RepoURL, TargetRevision: revision})
	return valueref.KindUnit + ":" + shorthash.Of(ref, path.Join("/", folder), ws.Spec.Terraform.NamedWorkspace())
}

// unitNeed looks for the unit under each name of the consumer's revision.
func unitNeed(consumer *api.Workspace, folder string) Need {
	revision, defaultRef := consumer.Spec.Source.TargetRevision, consumer.Status.DefaultRef
	need := Need{Written: folder, names: []string{unitAlias(consumer, folder, revision)}, unitConsumer: consumer}
	for _, other := range []string{address.Head, defaultRef} {
		if defaultRef != "" && address.SameRevision(revision, other, defaultRef) {
			if alias := unitAlias(consumer, folder, other); !slices.Contains(need.names, alias) {
				need.names = append(need.names, alias)
			}
		}
	}
	return need
}

// onOneRevision believes what HEAD names only while the two agree. A module can make its run report any branch, and
// must not get at another branch's outputs that way. A producer that has never run has none, and is waited for.
func onOneRevision(consumer, producer *api.Workspace) bool {
	agreed, success := consumer.Status.DefaultRef, producer.Status.LastSuccess
	theirs := cmp.Or(producer.Status.DefaultRef, cmp.Or(success, &api.Success{}).DefaultRef)
	if hasNeverRun := theirs == "" && success == nil; theirs != agreed && !hasNeverRun {
		agreed = ""
	}
	return address.SameRevision(consumer.Spec.Source.TargetRevision, producer.Spec.Source.TargetRevision, agreed)
}

func unitDependencies(ws *api.Workspace) api.Dependencies {
	if ws.Spec.Terraform.Terragrunt == nil {
		return api.Dependencies{}
	}
	return ws.Status.Dependencies
}

// units resolves a Terragrunt unit's dependencies. One that no Workspace runs is left to Terragrunt.
func (r *resolver) units(ctx context.Context) error {
	wanted, cycle := unitDependencies(r.ws), r.Awaited
	r.Config.Dependencies, r.dependencies = wanted, slices.Concat(r.dependencies, wanted.Units, wanted.Outputs)
	for _, unit := range wanted.Units {
		need := unitNeed(r.ws, unit)
		for _, alias := range need.names {
			r.index(names.UsesOutputsOf, alias)
		}
		producers, err := need.Producers(ctx, r.reader, r.ws.Namespace)
		if err != nil {
			return err
		}
		if producers = withoutObservers(slices.DeleteFunc(producers, isExcluded)); len(producers) == 0 {
			continue
		}
		producer := api.UnitProducer{Unit: unit, Workspace: producers[0].Name}
		switch waiting := fmt.Sprintf("Waiting for the outputs of %s: ", unit); {
		case cycle != nil:
			producer.Wait = cycle.Message
		case len(producers) > 1:
			producer.Wait = waiting + fmt.Sprintf("both %s and %s run it, so remove one.", producers[0].Name,
				producers[1].Name)
		case !hasOutputsToGive(&producers[0]):
			producer.Wait = waiting + fmt.Sprintf("its Workspace %s has not applied yet.", producer.Workspace)
		default:
			r.unitOutputs(unit, &producers[0])
		}
		if producer.Wait != "" && r.Awaited == nil {
			r.Awaited = &Block{Reason: api.ReasonAwaitingDependency, Message: producer.Wait}
		}
		r.Config.Producers = append(r.Config.Producers, producer)
		r.dependencies = append(r.dependencies, fingerprint.Encode(producer))
	}
	return nil
}

// isExcluded reports a unit that its Workspace may never run, and whose state Terragrunt must therefore read.
func isExcluded(ws api.Workspace) bool {
	return ws.Status.LastSuccess == nil && ws.Status.Excluded
}

// hasOutputsToGive is false for a unit that has only been observed, and is yet to be built.
func hasOutputsToGive(ws *api.Workspace) bool {
	success := ws.Status.LastSuccess
	return success != nil && (!success.Unapplied || ws.Status.State.TracksResources() ||
		slices.ContainsFunc(ws.Status.Outputs, func(output api.Output) bool { return !output.Null }))
}

// withoutObservers keeps them when no other Workspace runs the unit.
func withoutObservers(producers []api.Workspace) []api.Workspace {
	appliers := slices.DeleteFunc(slices.Clone(producers), func(ws api.Workspace) bool {
		return ws.Spec.Policy.Observes()
	})
	if len(appliers) == 0 {
		return producers
	}
	return appliers
}

func (r *resolver) unitOutputs(unit string, producer *api.Workspace) {
	for _, output := range producer.Status.Outputs {
		if r.Config.Dependencies.Uses(output.Name) {
			ref := valueref.Reference{Kind: valueref.KindUnit, Name: unit, Key: output.Name}
			r.addReference(ref, names.Outputs(producer.Name), output)
			r.dependencies = append(r.dependencies, ref.String(), fingerprint.Encode(output))
		}
	}
}

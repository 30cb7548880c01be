package inputs

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// StateSources is what is known of the Workspaces whose states a module reads with terraform_remote_state.
type StateSources struct {
	// Reads and Change are for the Workspace's status.
	Reads  []api.StateRead
	Change string
	// Expected are outputs that the module reads, and that an open run may be about to publish.
	Expected []ExpectedOutput
}

// ExpectedOutput is one that a Workspace has yet to publish.
type ExpectedOutput struct{ Workspace, Name string }

func stateAlias(place string) string { return valueref.KindState + ":" + place }

// stateNeeds leaves out a module's own state, which some read for their earlier values.
func stateNeeds(ws *api.Workspace, reads []api.StateRead) (needs []Need) {
	for i, read := range reads {
		if alias := stateAlias(read.Place); read.Place != ws.Status.State.GetPlace() {
			needs = append(needs, Need{Written: alias, StateRead: &reads[i], names: []string{alias}})
		}
	}
	return needs
}

// StateReadLabels are those by which the producers of the states in a Workspace's status find it.
func StateReadLabels(ws *api.Workspace) (keys []string) {
	for _, need := range StateNeeds(ws) {
		keys = append(keys, names.Index(names.UsesOutputsOf, need.names[0]))
	}
	return keys
}

// stateReads holds no run back, since the engine reads the states itself. The fingerprint has only the latest change,
// so that finding a read, or gaining or losing its Workspace, starts no run.
func (r *resolver) stateReads(ctx context.Context) error {
	r.States.Reads, r.States.Change = slices.Clone(r.ws.Status.StateReads), r.ws.Status.StateReadsChange
	hasChanged := false
	for _, need := range stateNeeds(r.ws, r.States.Reads) {
		r.index(names.UsesOutputsOf, need.names[0])
		producers, err := need.Producers(ctx, r.reader, r.ws.Namespace)
		if err != nil {
			return err
		}
		if len(producers) == 0 {
			continue
		}
		r.noteOutputsRead(*need.StateRead, &producers[0])
		if !r.seeOutputs(need.StateRead, &producers[0].Status) {
			continue
		}
		// Two modules that read each other's timestamps would start each other's runs for ever.
		isCircular, err := DependsOn(ctx, r.reader, &producers[0], r.ws.Name)
		if err != nil {
			return err
		}
		hasChanged = hasChanged || !isCircular
	}
	if hasChanged {
		r.States.Change = shorthash.Of(r.States.Change, fingerprint.Encode(r.States.Reads))
	}
	if r.States.Change != "" {
		r.dependencies = append(r.dependencies, r.States.Change)
	}
	return nil
}

// seeOutputs reports a change. Outputs that are new to it have changed if they came after the latest run began.
func (r *resolver) seeOutputs(read *api.StateRead, producer *api.WorkspaceStatus) (hasChanged bool) {
	if producer.LastSuccess == nil {
		return false
	}
	used := slices.DeleteFunc(slices.Clone(producer.Outputs),
		func(output api.Output) bool { return output.Null || !read.Uses(output.Name) })
	var digests []string
	for _, output := range used {
		digests = append(digests, output.Name, output.Digest)
	}
	before := read.Seen
	if read.Seen = shorthash.Of(digests...); before != "" {
		return read.Seen != before
	}
	run, changed := r.ws.Status.Run, producer.OutputsChangeTime
	return len(used) > 0 && run != nil && run.StartTime != nil && changed != nil && !changed.Before(run.StartTime)
}

func (r *resolver) noteOutputsRead(read api.StateRead, producer *api.Workspace) {
	unpublished := slices.Clone(read.Outputs)
	for _, output := range producer.Status.Outputs {
		if output.Sensitive && read.Uses(output.Name) {
			r.Config.SensitiveInStates = append(r.Config.SensitiveInStates, output.Name)
		}
		unpublished = slices.DeleteFunc(unpublished, func(name string) bool { return name == output.Name })
	}
	if run := producer.Status.Run; run.Open() && !run.IsProbe() && !read.Uses(api.AllOutputs) {
		for _, name := range unpublished {
			r.States.Expected = append(r.States.Expected, ExpectedOutput{producer.Name, name})
		}
	}
}

package rotations

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/evidence"
	"github.com/magos-serverless/magos/internal/runner/flow"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rotation"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const maxAddressRunes = 300

// Plan is what the evidence is taken from.
type Plan struct {
	JSON  []byte
	State *statefile.State
	// ModulePath is the root module's folder, and UnitText the configuration of its Terragrunt unit.
	ModulePath string
	UnitText   []byte
	// Encryption is a hash of what chooses the state's key, or empty without encryption.
	Encryption string
	// Earlier are the secret values that runs have been given before.
	Earlier       []string
	IsToBeApplied bool
}

// Judge finds out from a plan which values the infrastructure holds, and would hold after the apply.
func (t *Tracker) Judge(ctx context.Context, planned Plan) error {
	ledger := t.ledger
	if t.Run.Spec.Kind == api.RunDestroy {
		return t.storeLedger(ctx)
	}
	var found []api.SecretEvidence
	if len(ledger.Entries) > 0 {
		facts, err := t.gatherEvidence(planned)
		if err != nil {
			return fmt.Errorf("find out where the secrets have gone: %w", err)
		}
		ledger.Describes(t.Run.Status.State.Lineage)
		if planned.IsToBeApplied {
			ledger.Planned = &evidence.Planned{RunID: t.Run.Spec.ID}
			ledger.Planned.Entries, ledger.Planned.Evidence = ledger.Judge(facts, true)
		}
		ledger.Entries, found = ledger.Judge(facts, false)
	}
	if err := t.storeLedger(ctx); err != nil {
		return err
	}
	t.reportEvidence(found)
	return nil
}

func (t *Tracker) gatherEvidence(planned Plan) (evidence.Facts, error) {
	plan, err := evidence.ReadPlan(planned.JSON, planned.State)
	if err != nil {
		return evidence.Facts{}, err
	}
	encryption, stored := planned.Encryption, t.Run.Status.State
	facts := evidence.Facts{
		Inputs: t.given.inputs(), Instances: plan.Instances, Known: planned.Earlier,
		Unwritten: encryption != "" && stored.Lineage != "" && encryption != stored.EncryptedFor,
	}
	variables := map[string][]string{}
	for name, value := range t.Env.WithPrefix(runprotocol.VariablePrefix) {
		variables[name] = []string{value}
	}
	for name, variable := range plan.Variables {
		variables[name] = evidence.Leaves(variable.Value)
	}
	// These lead only to providers, and are no copies that a unit has made.
	maps.DeleteFunc(variables, func(name string, _ []string) bool { return rootmodule.IsProviderSecret(name) })
	graph := flow.Read(planned.ModulePath, rootmodule.EngineDataDir(t.TreePath()), t.Workspace().Terraform.Engine)
	for _, given := range t.given {
		if given.onlyFills(t.Run.Status.UnusedVariables) {
			facts.Sinks = append(facts.Sinks, nil)
			continue
		}
		source := given.source(variables, string(planned.UnitText))
		sinks := graph.Reach(source)
		if encryption != "" && given.mayEncrypt(source, t.Env["TF_ENCRYPTION"]) {
			sinks = append(sinks, flow.Sink{Resource: flow.Encryption})
		}
		facts.Sinks = append(facts.Sinks, sinks)
	}
	return facts, nil
}

// source says how the secret may enter the module, given the root module's variables and a Terragrunt unit's text.
func (g *givenSecret) source(variables map[string][]string, unit string) flow.Source {
	source := flow.Source{
		Variables: slices.Clone(g.variables), Mentions: slices.Concat(g.env, g.files), InFile: len(g.files) > 0,
		InPod: g.inPod,
	}
	if len(source.Mentions) == 0 && unit == "" {
		return source
	}
	// A variable may name the file, and a unit may have put the value in a variable or in a generated file.
	copies, mentions := 0, 0
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		holds := func(text string) bool { return unit != "" && evidence.Holds(text, g.Value) }
		leadsToIt := func(text string) bool {
			return slices.ContainsFunc(source.Mentions, func(way string) bool { return flow.Mentions(text, way) > 0 })
		}
		if slices.ContainsFunc(variables[name], holds) || slices.ContainsFunc(variables[name], leadsToIt) {
			source.Variables, copies = append(source.Variables, name), copies+1
		}
	}
	ways := slices.Compact(slices.Clone(source.Mentions))
	for _, place := range g.variables {
		ways = append(ways, runprotocol.VariablePrefix+place)
	}
	if g.unitOutput {
		ways = append(ways, "outputs."+g.Key)
	}
	for _, way := range ways {
		mentions += flow.Mentions(unit, way)
	}
	// A unit that reads it more often than a variable shows it may have made anything of it.
	if mentions > copies || (g.unitOutput && copies == 0) {
		source.Variables = slices.Collect(maps.Keys(variables))
	}
	if unit != "" && len(g.Value) >= evidence.SuspectLength {
		source.Mentions = append(source.Mentions, g.Value)
	}
	return source
}

// mayEncrypt reports a way into the state's encryption that the configuration does not show.
func (g *givenSecret) mayEncrypt(source flow.Source, configured string) bool {
	return slices.Contains(g.env, "TF_ENCRYPTION") || slices.ContainsFunc(source.Variables, func(name string) bool {
		return flow.Mentions(configured, "var."+name) > 0
	})
}

// reportEvidence adds the versions, and the Secrets that no module is given: those have just opened a repository or
// an image.
func (t *Tracker) reportEvidence(judged []api.SecretEvidence) {
	found := slices.Clone(judged)
	for i := range found {
		found[i].Resources = slices.Clone(found[i].Resources)
		for j, address := range found[i].Resources {
			found[i].Resources[j] = fmt.Sprintf("%.*s", maxAddressRunes, t.Log.Presentable(address))
		}
		for _, given := range t.given {
			if given.Secret == found[i].Secret && given.Key == found[i].Key {
				found[i].OutputDigest = given.outputDigest
				found[i].Unused = given.onlyFills(t.Run.Status.UnusedVariables) &&
					found[i].Verdict == api.SecretCurrent && !t.ledger.HasSinks(given.Secret, given.Key)
			}
		}
	}
	for _, source := range t.Run.Spec.Inputs.Sources {
		if source.Kind != api.KindSecret {
			continue
		}
		isJudged := false
		for i := range found {
			if found[i].Secret == source.Name {
				found[i].Version, isJudged = source.Version, true
			}
		}
		if !isJudged {
			found = append(found,
				api.SecretEvidence{Secret: source.Name, Version: source.Version, Verdict: api.SecretCurrent})
		}
	}
	// The worst come first, since a Workspace's status has room for only so many.
	slices.SortFunc(found, func(a, b api.SecretEvidence) int {
		return cmp.Or(rotation.CompareVerdicts(a.Verdict, b.Verdict), cmp.Compare(a.Token(), b.Token()))
	})
	t.Run.Status.Secrets = found
}

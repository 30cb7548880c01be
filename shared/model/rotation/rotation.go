// Package rotation says, from the evidence in Workspaces' statuses, who may still hold an earlier value of a Secret.
// The CLI, the console and a VariableSet's status all ask it.
package rotation

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// Holder is the verdict on one Workspace that a Secret's values reach.
type Holder struct {
	Workspace string            `json:"workspace"`
	Verdict   api.SecretVerdict `json:"verdict"`
	// SeenVersion is the Secret's version that the verdict rests on, if there is one.
	SeenVersion string `json:"appliedVersion,omitempty"`
	// Through names the Workspace from whose outputs it takes the value.
	Through string `json:"through,omitempty"`
	// Resources are the first masked addresses that hold an old value, or may. MoreResources counts the rest.
	Resources     []string `json:"resources,omitempty"`
	MoreResources int32    `json:"moreResources,omitempty"`
	// Confirm has the tokens of the rotations that wait for a person's word.
	Confirm []string `json:"confirm,omitempty"`
}

// Verdicts come worst first.
var Verdicts = []api.SecretVerdict{api.SecretOld, api.SecretUnknown, api.SecretUnconfirmed, api.SecretCurrent}

// CompareVerdicts puts the worse one first.
func CompareVerdicts(a, b api.SecretVerdict) int {
	return cmp.Compare(slices.Index(Verdicts, a), slices.Index(Verdicts, b))
}

// HasRetired reports that a Workspace is no longer given a key of the Secret, and may still hold its value.
func HasRetired(ws *api.Workspace, secret string) bool {
	return slices.ContainsFunc(ws.Status.Secrets, func(evidence api.SecretEvidence) bool {
		return evidence.Secret == secret && evidence.Retired
	})
}

// Namespace answers questions about a Workspace's namespace. It is asked only what a verdict needs.
type Namespace struct {
	// Version is a Secret's resourceVersion, and is empty when that cannot be learnt.
	Version    func(secret string) (string, error)
	Workspaces func() ([]api.Workspace, error)
}

// Holders judges a Workspace that uses a Secret, and then each that its outputs pass the value on to.
func Holders(ws *api.Workspace, secret string, namespace Namespace) ([]Holder, error) {
	version, err := namespace.Version(secret)
	if err != nil {
		return nil, err
	}
	type passing struct {
		from    *api.Workspace
		output  string
		verdict api.SecretVerdict
	}
	own, outputs := judgeUser(ws, secret, version)
	holders, seen := []Holder{own}, map[[2]string]bool{}
	var queue []passing
	passOn := func(from *api.Workspace, outputs []string, verdict api.SecretVerdict) {
		for _, output := range outputs {
			if id := [2]string{from.Name, output}; !seen[id] {
				seen[id], queue = true, append(queue, passing{from, output, verdict})
			}
		}
	}
	if passOn(ws, outputs, own.Verdict); len(queue) == 0 {
		return holders, nil
	}
	others, err := namespace.Workspaces()
	for ; err == nil && len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if version, err = namespace.Version(names.Outputs(next.from.Name)); err != nil {
			break
		}
		for i := range others {
			if holder, outputs, takes := judgeConsumer(&others[i], next.from, next.output, version); takes {
				// While the producer lags, its output may be the old value.
				if CompareVerdicts(next.verdict, api.SecretUnconfirmed) < 0 {
					holder.add(Holder{Verdict: next.verdict})
				}
				holders = append(holders, holder)
				passOn(&others[i], outputs, holder.Verdict)
			}
		}
	}
	return holders, err
}

func judgeUser(ws *api.Workspace, secret, version string) (holder Holder, outputs []string) {
	holder, found := Holder{Workspace: ws.Name, Verdict: api.SecretCurrent}, false
	for _, evidence := range ws.Status.Secrets {
		if evidence.Secret != secret || (evidence.Version == "" && !evidence.Retired) {
			continue
		}
		found, outputs = true, append(outputs, evidence.Outputs...)
		holder.SeenVersion = cmp.Or(evidence.Version, holder.SeenVersion)
		switch {
		case evidence.Unused:
		case evidence.Version == "" || evidence.Version == version:
			holder.add(fromEvidence(evidence))
		case version == "" && evidence.Verdict != api.SecretOld:
			holder.add(Holder{Verdict: api.SecretUnknown})
		default:
			holder.add(Holder{Verdict: api.SecretOld})
		}
	}
	if found {
		return holder, outputs
	}
	// Without evidence, as from an earlier release's runner, a version can only prove that the Workspace lags.
	holder.Verdict = api.SecretUnknown
	for _, source := range ws.Status.LastSuccess.GetInputs().Sources {
		if source.Kind == api.KindSecret && source.Name == secret {
			if holder.SeenVersion = source.Version; version != "" && version != source.Version {
				holder.Verdict = api.SecretOld
			}
		}
	}
	return holder, nil
}

// judgeConsumer takes the version of the producer's outputs Secret.
func judgeConsumer(ws, producer *api.Workspace, output, version string) (holder Holder, outputs []string, takes bool) {
	secret := names.Outputs(producer.Name)
	holder = Holder{Workspace: ws.Name, Through: producer.Name, Verdict: api.SecretUnknown}
	at := slices.IndexFunc(ws.Status.Secrets, func(evidence api.SecretEvidence) bool {
		return evidence.Secret == secret && evidence.Key == output
	})
	if at < 0 {
		return holder, nil, len(ws.Status.Secrets) == 0 && mayTake(ws, producer, output)
	}
	evidence := ws.Status.Secrets[at]
	if evidence.Unused {
		return holder, nil, false
	}
	tookLatest := slices.ContainsFunc(producer.Status.Outputs, func(published api.Output) bool {
		return published.Name == output && published.Digest == evidence.OutputDigest
	})
	switch {
	case evidence.Retired || tookLatest || (version != "" && evidence.Version == version):
		holder.Verdict = api.SecretCurrent
		holder.add(fromEvidence(evidence))
	case version != "" || evidence.OutputDigest != "":
		holder.Verdict = api.SecretOld
	}
	return holder, evidence.Outputs, true
}

// mayTake is for a Workspace that has no evidence to say which outputs it took.
func mayTake(ws, producer *api.Workspace, output string) bool {
	onlyFollows := ws.Spec.Terraform.Terragrunt != nil && ws.Spec.Values == nil && !ws.Status.Dependencies.Uses(output)
	refers := ws.Labels[names.Index(names.UsesOutputsOf, producer.Name)] != ""
	for label := range producer.Labels {
		if alias, isAlias := strings.CutPrefix(label, api.LabelPrefixIndex+names.KnownAs); isAlias {
			refers = refers || ws.Labels[api.LabelPrefixIndex+names.UsesOutputsOf+alias] != ""
		}
	}
	if refers && !onlyFollows {
		return true
	}
	return slices.ContainsFunc(ws.Status.Run.GetInputs().Sources,
		func(source api.SourceVersion) bool { return source.Name == names.Outputs(producer.Name) })
}

func fromEvidence(evidence api.SecretEvidence) Holder {
	holder := Holder{Verdict: evidence.Verdict, Resources: evidence.Resources, MoreResources: evidence.MoreResources}
	switch {
	case evidence.AwaitsConfirmation():
		holder.Confirm = []string{evidence.Token()}
	case evidence.Verdict == api.SecretUnconfirmed:
		return Holder{Verdict: api.SecretCurrent}
	case !slices.Contains(Verdicts, evidence.Verdict):
		holder.Verdict = api.SecretUnknown
	}
	return holder
}

// add keeps the worse verdict, with the resources and tokens of that verdict alone.
func (h *Holder) add(other Holder) {
	switch order := CompareVerdicts(other.Verdict, h.Verdict); {
	case order < 0:
		h.Verdict, h.Resources, h.MoreResources, h.Confirm = other.Verdict, nil, 0, nil
	case order > 0:
		return
	}
	h.Resources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(h.Resources, other.Resources))))
	h.Confirm = slices.Compact(slices.Sorted(slices.Values(slices.Concat(h.Confirm, other.Confirm))))
	h.MoreResources = max(h.MoreResources, other.MoreResources)
}

// Merge leaves one Holder for each Workspace, in the order of their names.
func Merge(holders []Holder) (merged []Holder) {
	byName := func(a, b Holder) int {
		return cmp.Or(cmp.Compare(a.Workspace, b.Workspace), cmp.Compare(a.Through, b.Through))
	}
	for _, holder := range slices.SortedFunc(slices.Values(holders), byName) {
		if last := len(merged) - 1; last >= 0 && merged[last].Workspace == holder.Workspace {
			merged[last].add(holder)
		} else {
			merged = append(merged, holder)
		}
	}
	return merged
}

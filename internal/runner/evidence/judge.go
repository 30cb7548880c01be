package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/flow"
	"github.com/magos-serverless/magos/internal/runner/redact"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// A value that turns up where the configuration does not lead it may be a coincidence, as a region or a port is. From
// the first length on it raises a doubt, and from the second it is taken for a copy.
const (
	SuspectLength = 6
	certainLength = 16
)

// Facts are all that a judgement depends on.
type Facts struct {
	Inputs []Input
	// Sinks has, for each of Inputs, the arguments that it may reach.
	Sinks     [][]flow.Sink
	Instances []Instance
	// Known are the secret values that any run has been given.
	Known []string
	// Unwritten is true when an encrypted state may still be under an earlier key.
	Unwritten bool
}

// Judge returns the entries and the evidence as they are now or, with applied, as they will be after the plan.
func (l *Ledger) Judge(facts Facts, applied bool) (entries []Entry, found []api.SecretEvidence) {
	// earlier are the known values that no input has any more.
	known, earlier := map[string]string{}, map[string]string{}
	for _, value := range facts.Known {
		digest := l.digest(value)
		if known[digest] = value; !slices.ContainsFunc(facts.Inputs, func(in Input) bool { return in.Value == value }) {
			earlier[digest] = value
		}
	}
	byResource := map[string][]Instance{flow.Anything: facts.Instances}
	for _, instance := range facts.Instances {
		byResource[instance.resource()] = append(byResource[instance.resource()], instance)
	}
	for _, entry := range l.Entries {
		t := &trial{Facts: facts, entry: entry, applied: applied, byResource: byResource}
		var sinks []flow.Sink
		for i, input := range facts.Inputs {
			if input.Secret == entry.Secret && input.Key == entry.Key {
				t.value, sinks = input.Value, facts.Sinks[i]
			}
		}
		t.gatherValues(sinks, known, earlier)
		t.judgeSinks(sinks)
		t.searchElsewhere(earlier)
		evidence := t.verdict(sinks)
		if !entry.isRetired() || evidence.Verdict != api.SecretCurrent {
			entries, found = append(entries, t.entry), append(found, evidence)
		}
	}
	return entries, found
}

// trial is the judgement of one key.
type trial struct {
	Facts
	entry      Entry
	applied    bool
	byResource map[string][]Instance
	value      string
	// latest finds the forms of the key's value. previous has each earlier value with what finds its forms.
	latest   redact.Redactor
	previous map[string]*redact.Redactor
	// old and doubted are addresses.
	old, doubted []string
	// unwritten is true for a key of an encrypted state that has yet to be written.
	unwritten bool
}

func (t *trial) view(instance Instance) any {
	if t.applied {
		return instance.After
	}
	return instance.Before
}

func (t *trial) gatherValues(sinks []flow.Sink, known, earlier map[string]string) {
	t.latest.Add(t.value)
	t.previous = map[string]*redact.Redactor{}
	add := func(value string) {
		t.previous[value] = &redact.Redactor{}
		t.previous[value].Add(value)
	}
	// Values may have been remembered before their keys were. One that sits where this key leads was this key's.
	if !t.entry.Settled && len(t.entry.Earlier) == 0 {
		for digest, value := range earlier {
			if slices.ContainsFunc(sinks, func(sink flow.Sink) bool { return t.sinkHolds(sink, value) }) {
				t.entry.Earlier = append(t.entry.Earlier, digest)
			}
		}
		slices.Sort(t.entry.Earlier)
	}
	for _, digest := range t.entry.Earlier {
		if value := known[digest]; value != "" {
			add(value)
		}
	}
}

func (t *trial) sinkHolds(sink flow.Sink, value string) bool {
	return slices.ContainsFunc(t.byResource[sink.Resource], func(instance Instance) bool {
		return slices.ContainsFunc(Leaves(valuesAt(instance.Before, sink.Path)), func(leaf string) bool {
			return Holds(leaf, value) && !Holds(leaf, t.value)
		})
	})
}

// Holds reports whether a text is a value, or has it inside and the value is too long for that to be chance.
func Holds(text, value string) bool {
	value = strings.TrimSpace(value)
	return value != "" &&
		(strings.TrimSpace(text) == value || (len(value) >= SuspectLength && strings.Contains(text, value)))
}

// holdsPrevious leaves out what an earlier value shares with the latest, such as a member or a line.
func (t *trial) holdsPrevious(leaf string) bool {
	rest := strings.ReplaceAll(t.latest.String(leaf), redact.Mask, " ")
	for value, finder := range t.previous {
		if finder.String(rest) != rest || (Holds(leaf, value) && !strings.Contains(t.value, strings.TrimSpace(value))) {
			return true
		}
	}
	return false
}

func (t *trial) holdsLatest(leaf string) bool {
	return Holds(leaf, t.value) || t.latest.String(leaf) == redact.Mask
}

func (t *trial) judgeSinks(fed []flow.Sink) {
	kept, proven := slices.Clone(fed), []string(nil)
	// An argument that is no longer fed keeps its value, if no plan compares it with the configuration.
	for _, sink := range t.entry.Sinks {
		isFed := slices.ContainsFunc(fed, func(other flow.Sink) bool { return flow.CompareSinks(sink, other) == 0 })
		keepsValue := slices.ContainsFunc(t.byResource[sink.Resource], func(instance Instance) bool {
			return t.view(instance) != nil && (!t.applied || !instance.writes(sink))
		})
		if !isFed && sink.Blind() && keepsValue && sink.Resource != flow.Anything {
			kept = append(kept, sink)
		}
	}
	for _, sink := range kept {
		if sink.Resource == flow.Encryption && t.Unwritten && !t.applied {
			// Even a key that has not changed may have been given another role.
			if t.unwritten = true; !t.entry.Settled && len(t.entry.Earlier) > 0 {
				t.old = append(t.old, flow.Encryption)
			}
		}
		for _, instance := range t.byResource[sink.Resource] {
			if t.view(instance) != nil && t.judgeArgument(instance, sink) {
				proven = append(proven, instance.Address+" "+sink.Path)
			}
		}
	}
	t.entry.Sinks, t.entry.Proven = kept, proven
}

// judgeArgument reports whether one instance's argument is known to have the latest value.
func (t *trial) judgeArgument(instance Instance, sink flow.Sink) (proven bool) {
	held := Leaves(valuesAt(t.view(instance), sink.Path))
	provenBefore := slices.Contains(t.entry.Proven, cmp.Or(instance.PreviousAddress, instance.Address)+" "+sink.Path) ||
		slices.Contains(t.entry.Proven, instance.Address+" "+sink.Path)
	switch {
	case slices.ContainsFunc(held, t.holdsPrevious):
		t.old = append(t.old, instance.Address)
	case t.entry.Settled || provenBefore || (t.applied && instance.writes(sink)):
		return true
	case sink.Path != "" && slices.ContainsFunc(held, t.holdsLatest):
		return true
	case instance.writes(sink):
		t.lags(instance.Address)
	case !strings.HasPrefix(instance.Address, flow.OutputPrefix): // Every plan computes an output afresh.
		t.doubted = append(t.doubted, instance.Address)
	}
	return false
}

// lags is for what waits to be written. That it is old is known only if the value has been seen to change.
func (t *trial) lags(address string) {
	if len(t.entry.Earlier) > 0 {
		t.old = append(t.old, address)
	} else {
		t.doubted = append(t.doubted, address)
	}
}

// searchElsewhere finds earlier values that took a way which the configuration does not show.
func (t *trial) searchElsewhere(earlier map[string]string) {
	for _, digest := range t.entry.Earlier {
		value := strings.TrimSpace(earlier[digest])
		if len(value) < SuspectLength || (len(value) < certainLength && t.entry.Settled) {
			continue
		}
		for _, instance := range t.Instances {
			switch holds := slices.ContainsFunc(Leaves(t.view(instance)), func(leaf string) bool {
				return strings.Contains(leaf, value) && t.holdsPrevious(leaf)
			}); {
			case holds && len(value) >= certainLength:
				t.old = append(t.old, instance.Address)
			case holds:
				t.doubted = append(t.doubted, instance.Address)
			}
		}
	}
}

func (t *trial) verdict(fed []flow.Sink) api.SecretEvidence {
	entry := &t.entry
	evidence := api.SecretEvidence{
		Secret: entry.Secret, Key: entry.Key, Rotation: entry.Number, Retired: entry.isRetired(),
		Verdict: api.SecretCurrent,
	}
	if entry.isRetired() {
		// The value may now come from elsewhere, which only a person knows.
		if t.old, t.doubted = nil, append(t.doubted, t.old...); entry.Settled {
			t.doubted = nil
		}
	}
	addresses := t.old
	switch {
	case len(t.old) > 0:
		evidence.Verdict = api.SecretOld
	case t.unwritten:
		evidence.Verdict, addresses = api.SecretUnknown, []string{flow.Encryption}
	case len(t.doubted) > 0:
		evidence.Verdict, addresses = api.SecretUnconfirmed, t.doubted
	default:
		entry.Settled = true
	}
	if entry.Settled {
		entry.Proven = nil
	}
	addresses = slices.Compact(slices.Sorted(slices.Values(addresses)))
	listed := min(len(addresses), api.MaxEvidenceResources)
	evidence.Resources, evidence.MoreResources = addresses[:listed], int32(len(addresses)-listed)
	for _, instance := range t.Instances {
		name, isOutput := strings.CutPrefix(instance.Address, flow.OutputPrefix)
		if isOutput && (slices.ContainsFunc(fed, func(sink flow.Sink) bool {
			return sink.Resource == instance.Address || sink.Resource == flow.Anything
		}) || slices.ContainsFunc(Leaves(t.view(instance)), func(leaf string) bool {
			return len(t.value) >= SuspectLength && Holds(leaf, t.value)
		})) {
			evidence.Outputs = append(evidence.Outputs, name)
		}
	}
	return evidence
}

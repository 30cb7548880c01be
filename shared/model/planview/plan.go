// Package planview turns an engine's JSON plan into a plan that people may read: by resource, with no sensitive value.
package planview

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Action is what a plan does to a resource or an output.
type Action string

// Actions. Import and Move are the action only of a resource that does not change otherwise.
const (
	ActionDelete  Action = "delete"
	ActionReplace Action = "replace"
	ActionForget  Action = "forget"
	ActionUpdate  Action = "update"
	ActionCreate  Action = "create"
	ActionImport  Action = "import"
	ActionMove    Action = "move"
	// ActionInvoke runs one of a provider's actions.
	ActionInvoke Action = "invoke"
	ActionRead   Action = "read"
)

// Destructive reports whether the action destroys something or lets go of it.
func (a Action) Destructive() bool {
	return a == ActionDelete || a == ActionReplace || a == ActionForget
}

// Plan is a readable plan. Its JSON form is stored, and is bounded in size: see MarshalJSON.
type Plan struct {
	// Totals covers the whole plan, whatever was left out of it.
	Totals api.PlanSummary `json:"summary"`
	// Resources come with the destructive changes first.
	Resources []Resource `json:"resources,omitempty"`
	// OmittedResources counts the resources left out to bound the size.
	OmittedResources int      `json:"omittedResources,omitempty"`
	Outputs          []Output `json:"outputs,omitempty"`
	// OmittedOutputs counts the outputs left out to bound the size.
	OmittedOutputs int `json:"omittedOutputs,omitempty"`
	// Drift is what was changed outside the engine, bears on the plan, and is not simply undone by it. Each attribute
	// leads from the last apply's value to the present one.
	Drift []Resource `json:"drift,omitempty"`
	// OmittedDrift counts the resources left out of Drift to bound the size.
	OmittedDrift int `json:"omittedDrift,omitempty"`
	// Warnings come with the failed checks first.
	Warnings []Warning `json:"warnings,omitempty"`
	// OmittedWarnings counts the warnings left out to bound the size.
	OmittedWarnings int `json:"omittedWarnings,omitempty"`

	copiedSecrets, drifted []string
	// compared are the engine's changes, with their secrets.
	compared []engineChange
}

// Resource is the change to one resource instance, or one invocation of an action.
type Resource struct {
	Address string `json:"address"`
	Action  Action `json:"action"`
	// Reason says in words why the resource is replaced, deleted or read late.
	Reason string `json:"reason,omitempty"`
	// CreatesFirst is true for a replacement that makes the new object before it removes the old.
	CreatesFirst bool `json:"createsFirst,omitempty"`
	// ForgetsOld is true for a replacement that leaves the old object standing.
	ForgetsOld bool `json:"forgetsOld,omitempty"`
	// MovedFrom is the address that the resource had.
	MovedFrom string `json:"movedFrom,omitempty"`
	// Imported is true when the resource is adopted into the state.
	Imported bool   `json:"imported,omitempty"`
	ImportID string `json:"importID,omitempty"`
	// Deposed is true for an object that an earlier replacement left behind.
	Deposed bool `json:"deposed,omitempty"`
	// Undoes is true for a resource that is created because it was deleted outside the engine.
	Undoes bool `json:"undoes,omitempty"`
	// Attributes are those that change.
	Attributes []Attribute `json:"attributes,omitempty"`
	// OmittedAttributes counts the attributes left out to bound the size.
	OmittedAttributes int `json:"omittedAttributes,omitempty"`
}

// Attribute is the change to one leaf of a resource.
type Attribute struct {
	// Path is such as tags.team or rule[0].port.
	Path              string `json:"path"`
	Before            Value  `json:"before,omitzero"`
	After             Value  `json:"after,omitzero"`
	ForcesReplacement bool   `json:"forcesReplacement,omitempty"`
	// Member is the start of Path that names a member of a list or set, if all of that is added or removed. A removed
	// member has its old index, and any other its new one.
	Member string `json:"member,omitempty"`
	// Undoes is true when the change only puts back what was changed outside the engine.
	Undoes bool `json:"undoes,omitempty"`
}

// Output is the change to one leaf of an output. Name is such as url or subnets[1].
type Output struct {
	Name   string `json:"name"`
	Action Action `json:"action"`
	Before Value  `json:"before,omitzero"`
	After  Value  `json:"after,omitzero"`
	// Member is as in an Attribute.
	Member string `json:"member,omitempty"`
}

// Attribute gives the change as that of a resource.
func (o Output) Attribute() Attribute {
	return Attribute{Path: o.Name, Before: o.Before, After: o.After, Member: o.Member}
}

// Summary counts the plan's changes.
func (p *Plan) Summary() api.PlanSummary { return p.Totals }

// Changes lists the changes of a freshly parsed plan, each as its action and address.
func (p *Plan) Changes() (changes []string) {
	for _, resource := range p.Resources {
		switch change := string(resource.Action) + " " + resource.Address; {
		case resource.Action == ActionRead:
		case resource.MovedFrom != "":
			changes = append(changes, change+" from "+resource.MovedFrom)
		default:
			changes = append(changes, change)
		}
	}
	return changes
}

// OnlyReads reports a plan that would read data sources and change nothing, as one with a check block always does.
// The engines count that as a change.
func (p *Plan) OnlyReads() bool { return !p.Totals.HasChanges && len(p.Resources) > 0 }

// Redact passes every text of a freshly parsed plan through redact. The digest then covers only what is left.
func (p *Plan) Redact(redact func(string) string) {
	apply := func(texts ...*string) {
		for _, text := range texts {
			if *text != "" {
				*text = redact(*text)
			}
		}
	}
	for _, resource := range p.Drift {
		redactDrift(resource.Attributes, redact)
	}
	for _, resources := range [][]Resource{p.Resources, p.Drift} {
		for i := range resources {
			resource := &resources[i]
			apply(&resource.Address, &resource.MovedFrom, &resource.ImportID, &resource.Reason)
			for j := range resource.Attributes {
				attribute := &resource.Attributes[j]
				apply(&attribute.Path, &attribute.Member)
				redactChange(&attribute.Before, &attribute.After, redact)
			}
		}
	}
	for i := range p.drifted {
		apply(&p.drifted[i])
	}
	for i := range p.Warnings {
		warning := &p.Warnings[i]
		apply(&warning.Summary, &warning.Detail)
		for j := range warning.Places {
			apply(&warning.Places[j])
		}
	}
	for i := range p.Outputs {
		apply(&p.Outputs[i].Name, &p.Outputs[i].Member)
		redactChange(&p.Outputs[i].Before, &p.Outputs[i].After, redact)
	}
	p.Totals.Digest = p.digest()
}

func redactChange(before, after *Value, redact func(string) string) {
	var hidden [2]string
	for i, value := range []*Value{before, after} {
		if value.Text != "" {
			masked := redact(value.Text)
			hidden[i], value.Text = between(value.Text, masked), masked
		}
	}
	after.MaskDiffers = hidden[0] != hidden[1] && hidden[0] != "" && hidden[1] != ""
}

// Common is what plans with the same digest share. It lacks the old values that no two Workspaces have in common: those
// that a replacement computes again, and the ID of what is deleted.
func (p *Plan) Common() *Plan {
	own := Value{Kind: KindLiteral, Text: "(may differ)"}
	common := *p
	common.Resources, common.Outputs = slices.Clone(p.Resources), slices.Clone(p.Outputs)
	for i := range common.Resources {
		resource := &common.Resources[i]
		resource.Attributes = slices.Clone(resource.Attributes)
		for j, a := range resource.Attributes {
			computed := resource.Action == ActionReplace && a.After.Kind == KindUnknown && !a.ForcesReplacement
			if a.Before.Kind != "" && (computed || resource.Action == ActionDelete && a.Path == "id") {
				resource.Attributes[j].Before = own
			}
		}
	}
	for i, output := range common.Outputs {
		if output.Before.Kind != "" && output.After.Kind == KindUnknown {
			common.Outputs[i].Before = own
		}
	}
	return &common
}

// digest covers the changes before they are bounded, so that plans which differ only in an omitted part still differ.
func (p *Plan) digest() string {
	hash, common := sha256.New(), p.Common()
	parts := []any{common.Resources, common.Outputs}
	if len(p.Drift) > 0 {
		parts = append(parts, p.Drift)
	}
	for _, warning := range p.Warnings {
		parts = append(parts, warning.Summary, warning.Detail) // Which of its places an engine names is by chance.
	}
	_ = json.NewEncoder(hash).Encode(parts) // Strings always encode.
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

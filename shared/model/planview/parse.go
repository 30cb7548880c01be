package planview

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// enginePlan is the part of `show -json` that is read. It is declared here so that numbers stay json.Number throughout.
type enginePlan struct {
	FormatVersion   string                  `json:"format_version"`
	Errored         bool                    `json:"errored"`
	ResourceChanges []engineResource        `json:"resource_changes"`
	ResourceDrift   []engineResource        `json:"resource_drift"`
	Relevant        []engineRelevance       `json:"relevant_attributes"`
	Timestamp       string                  `json:"timestamp"`
	Invocations     []engineInvocation      `json:"action_invocations"`
	OutputChanges   map[string]engineChange `json:"output_changes"`
}

type engineResource struct {
	Address         string       `json:"address"`
	PreviousAddress string       `json:"previous_address"`
	Mode            string       `json:"mode"`
	Type            string       `json:"type"`
	Name            string       `json:"name"`
	Deposed         string       `json:"deposed"`
	ActionReason    string       `json:"action_reason"`
	Change          engineChange `json:"change"`
}

type engineChange struct {
	Actions         []string `json:"actions"`
	Before          any      `json:"before"`
	After           any      `json:"after"`
	AfterUnknown    any      `json:"after_unknown"`
	BeforeSensitive any      `json:"before_sensitive"`
	AfterSensitive  any      `json:"after_sensitive"`
	ReplacePaths    [][]any  `json:"replace_paths"`
	Importing       *struct {
		ID string `json:"id"`
	} `json:"importing"`
}

const noAction Action = ""

var (
	actions = map[string]Action{
		"no-op": noAction, "create": ActionCreate, "read": ActionRead, "update": ActionUpdate, "delete": ActionDelete,
		"forget":        ActionForget,
		"delete,create": ActionReplace, "create,delete": ActionReplace, "forget,create": ActionReplace,
		"create,forget": ActionReplace,
	}
	order = []Action{
		ActionDelete, ActionReplace, ActionForget, ActionInvoke, ActionUpdate, ActionCreate, ActionImport, ActionMove,
		ActionRead,
	}
	reasons = map[string]string{
		"replace_because_tainted":           "it is tainted",
		"replace_because_cannot_update":     "it cannot be updated in place",
		"replace_by_request":                "its replacement was asked for",
		"replace_by_triggers":               "replace_triggered_by changed",
		"delete_because_no_resource_config": "it is no longer in the configuration",
		"delete_because_no_module":          "its module is no longer in the configuration",
		"delete_because_wrong_repetition":   "its use of count or for_each changed",
		"delete_because_count_index":        "its index is beyond count",
		"delete_because_each_key":           "its key is no longer in for_each",
		"delete_because_no_move_target":     "it was moved to an address that is not in the configuration",
		"read_because_config_unknown":       "its configuration is known only after apply",
		"read_because_check_nested":         "a check block reads it",
		"read_because_dependency_pending":   "it depends on a resource that changes",
	}
)

// Parse is ParseShown for changes that no engine has put in words.
func Parse(planJSON []byte) (*Plan, error) { return parse(planJSON, "", false) }

// ParseShown reads the output of `show -json`, and the text that `plan` printed. An action that it does not know is an
// error, since nothing could then vouch for the counts.
func ParseShown(planJSON []byte, text string) (*Plan, error) { return parse(planJSON, text, false) }

// ParseDrift is ParseShown for a plan that only refreshes. Its changes are to the state, so what has gone is forgotten.
func ParseDrift(planJSON []byte, text string) (*Plan, error) { return parse(planJSON, text, true) }

func parse(planJSON []byte, text string, onlyRefreshes bool) (*Plan, error) {
	var source enginePlan
	decoder := json.NewDecoder(bytes.NewReader(planJSON))
	decoder.UseNumber()
	if err := decoder.Decode(&source); err != nil {
		return nil, fmt.Errorf("read the plan's JSON: %w", err)
	}
	if major, _, _ := strings.Cut(source.FormatVersion, "."); major != "0" && major != "1" {
		return nil, fmt.Errorf("the plan's format_version is %q, and only 0.x and 1.x can be read",
			source.FormatVersion)
	}
	if source.Errored {
		return nil, errors.New("the plan is incomplete, because planning failed")
	}

	if onlyRefreshes {
		source.ResourceChanges, source.ResourceDrift = source.ResourceDrift, nil
		for i := range source.ResourceChanges {
			if actions := source.ResourceChanges[i].Change.Actions; slices.Equal(actions, []string{"delete"}) {
				actions[0] = "forget"
			}
		}
	}
	plan := &Plan{copiedSecrets: source.copiedSecrets()}
	paired, drift := readPaired(text), source.outsideByAddress()
	for _, invocation := range source.Invocations {
		plan.addInvocation(invocation)
	}
	for _, change := range source.ResourceChanges {
		if err := plan.addResource(change, drift[change.Address], paired[change.Type+"."+change.Name]); err != nil {
			return nil, fmt.Errorf("%s: %w", change.Address, err)
		}
	}
	slices.SortStableFunc(plan.Resources, func(a, b Resource) int {
		return cmp.Or(slices.Index(order, a.Action)-slices.Index(order, b.Action),
			strings.Compare(a.Address, b.Address))
	})
	for _, name := range slices.Sorted(maps.Keys(source.OutputChanges)) {
		if err := plan.addOutput(name, source.OutputChanges[name], paired[ofOutputs]); err != nil {
			return nil, fmt.Errorf("output %s: %w", name, err)
		}
	}
	totals := &plan.Totals
	totals.HasChanges = totals.Create+totals.Update+totals.Replace+totals.Delete+totals.Forget+
		totals.Import+totals.Move+totals.Invoke+totals.Outputs > 0
	totals.LeavesNothing = totals.Delete+totals.Forget > 0 &&
		!slices.ContainsFunc(source.ResourceChanges, engineResource.remains)
	if !totals.HasChanges {
		plan.Drift, plan.drifted = nil, nil
	}
	totals.Drifted = int32(len(plan.drifted))
	plan.addWarnings(append(plan.clockWarnings(source.Timestamp), readWarnings(text)...))
	totals.Digest = plan.digest()
	return plan, nil
}

func (c engineChange) action() (Action, error) {
	action, known := actions[strings.Join(c.Actions, ",")]
	if !known {
		return noAction, fmt.Errorf("unknown actions %q", c.Actions)
	}
	return action, nil
}

func (p *Plan) addResource(source engineResource, drift *outside, paired pairedShapes) error {
	if (source.Mode == "data" || source.Mode == "ephemeral") && !slices.Equal(source.Change.Actions, []string{"read"}) {
		return nil
	}
	action, err := source.Change.action()
	if err != nil {
		return err
	}
	resource := Resource{
		Address: source.Address, Action: action, Deposed: source.Deposed != "", Reason: source.reason(),
	}
	if action == ActionReplace {
		resource.CreatesFirst = source.Change.Actions[0] == "create"
		resource.ForgetsOld = slices.Contains(source.Change.Actions, "forget")
	}
	if importing := source.Change.Importing; importing != nil {
		p.Totals.Import++
		resource.Imported, resource.ImportID, resource.Action = true, importing.ID,
			cmp.Or(resource.Action, ActionImport)
	}
	if source.PreviousAddress != "" && source.PreviousAddress != source.Address && action != ActionRead {
		p.Totals.Move++
		resource.MovedFrom, resource.Action = source.PreviousAddress, cmp.Or(resource.Action, ActionMove)
	}
	var leaves []leafChange
	if action != noAction && action != ActionForget {
		leaves, p.compared = diff(place{}, source.Change, paired), append(p.compared, source.Change)
	}
	if drift != nil && !resource.Deposed {
		p.addDrift(drift, &resource, leaves, source.Change, paired)
	}
	switch resource.Action {
	case noAction:
		return nil
	case ActionCreate:
		p.Totals.Create++
	case ActionUpdate:
		p.Totals.Update++
	case ActionReplace:
		p.Totals.Replace++
	case ActionDelete:
		p.Totals.Delete++
	case ActionForget:
		p.Totals.Forget++
	}
	resource.Attributes = attributesOf(leaves)
	p.Resources = append(p.Resources, resource)
	return nil
}

func (r engineResource) remains() bool {
	action, _ := r.Change.action() // addResource has refused one that is unknown.
	return r.Mode == "managed" && action != ActionDelete && action != ActionForget
}

func (r engineResource) reason() string {
	reason := cmp.Or(reasons[r.ActionReason], strings.ReplaceAll(r.ActionReason, "_", " "))
	if len(r.Change.ReplacePaths) == 0 {
		return reason
	}
	// Only top-level names: a deeper step may be a key of a sensitive map.
	var names []string
	for _, path := range r.Change.ReplacePaths {
		if len(path) > 0 {
			names = append(names, fmt.Sprint(path[0]))
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(slices.Compact(names), ", "), "it") + " cannot be updated in place"
}

func (p *Plan) addOutput(name string, change engineChange, paired pairedShapes) error {
	action, err := change.action()
	if err != nil || action == noAction {
		return err
	}
	p.Totals.Outputs++
	p.compared = append(p.compared, change)
	leaves := attributesOf(diff(place{path: name, shape: name}, change, paired))
	if len(leaves) == 0 {
		leaves = []Attribute{{Path: name}}
	}
	for _, leaf := range leaves {
		p.Outputs = append(p.Outputs,
			Output{Name: leaf.Path, Action: action, Before: leaf.Before, After: leaf.After, Member: leaf.Member})
	}
	return nil
}

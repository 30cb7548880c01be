package runner

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

type addressed struct{ Address string }

// moduleValues is a module in a plan's account of a state.
type moduleValues struct {
	Resources []addressed
	Children  []moduleValues `json:"child_modules"`
}

func (m moduleValues) all() []addressed {
	all := m.Resources
	for _, child := range m.Children {
		all = append(all, child.all()...)
	}
	return all
}

// checkTargets refuses a target that covers nothing. An engine would only report that there are no changes.
func checkTargets(operation *api.OperationSpec, planJSON []byte) error {
	targets := operation.Targets
	if operation.Type == api.OperationTarget {
		targets = operation.Addresses
	}
	if len(targets) == 0 {
		return nil
	}
	var plan struct {
		Changes []addressed `json:"resource_changes"`
		Drift   []addressed `json:"resource_drift"`
		Prior   struct {
			Values struct {
				Root moduleValues `json:"root_module"`
			}
		} `json:"prior_state"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return fmt.Errorf("read the plan's addresses: %w", err)
	}
	known := slices.Concat(plan.Changes, plan.Drift, plan.Prior.Values.Root.all())
	for _, target := range targets {
		if !slices.ContainsFunc(known, func(resource addressed) bool { return covers(target, resource.Address) }) {
			return fmt.Errorf("the target %s matches no resource in the module or the state: check its spelling "+
				"with magos state list", target)
		}
	}
	return nil
}

func covers(target api.Address, address string) bool {
	rest, found := strings.CutPrefix(strings.ReplaceAll(address, " ", ""), strings.ReplaceAll(string(target), " ", ""))
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

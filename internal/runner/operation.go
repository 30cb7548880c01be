package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/job"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// planFlags say what kind of plan the run makes. The saved plan holds them, so the apply needs none.
func planFlags(j *job.Job) (flags []string) {
	operation, addressFlag := j.Operation(), "-target="
	if j.Run.Spec.Kind == api.RunDestroy {
		flags = append(flags, "-destroy")
	}
	switch operation.Type {
	case api.OperationRefresh:
		flags = append(flags, "-refresh-only")
	case api.OperationReplace:
		addressFlag = "-replace="
	}
	for _, address := range operation.Addresses {
		flags = append(flags, addressFlag+string(address))
	}
	for _, target := range operation.Targets {
		flags = append(flags, "-target="+string(target))
	}
	return flags
}

// readablePlan parses an engine's plan, and checks that it does what its Operation asked.
func readablePlan(operation *api.OperationSpec, planJSON []byte, text string) (readable *planview.Plan, err error) {
	if operation.Type == api.OperationRefresh {
		readable, err = planview.ParseDrift(planJSON, text)
	} else {
		readable, err = planview.ParseShown(planJSON, text)
	}
	if err != nil || operation.Type == "" {
		return readable, err
	}
	// A partial plan does not list what stays.
	readable.Totals.LeavesNothing = false
	if operation.Type == api.OperationImport && readable.Totals.Import == 0 {
		return nil, fmt.Errorf("nothing would be imported: %s is in the state already, or not in the module",
			operation.Addresses[0])
	}
	if err := checkTargets(operation, planJSON); err != nil {
		return nil, err
	}
	// An engine only warns of an address that it does not find, and would apply all the rest.
	requested := 0
	for _, resource := range readable.Resources {
		if resource.Action == planview.ActionReplace || resource.Action == planview.ActionCreate {
			requested += len(slices.DeleteFunc(slices.Clone(operation.Addresses), func(address api.Address) bool {
				return !sameAddress(string(address), resource.Address)
			}))
		}
	}
	if operation.Type == api.OperationReplace && requested < len(operation.Addresses) {
		return nil, errors.New("the plan does not replace all that was asked for: give each instance's whole " +
			"address, as magos state list does")
	}
	return readable, nil
}

// sameAddress passes over the spaces that an address may be typed with.
func sameAddress(typed, planned string) bool {
	return strings.ReplaceAll(typed, " ", "") == strings.ReplaceAll(planned, " ", "")
}

package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// operation is empty for an ordinary run.
func (r *runner) operation() *api.OperationSpec {
	return &cmp.Or(r.run.Spec.Operation, &api.TakenOperation{}).Spec
}

// worksOnState reports a run that reads or edits the state, and has the engine make no plan.
func (r *runner) worksOnState() bool {
	return r.operation().Type.EditsState() || r.operation().Type == api.OperationRead
}

// planOptions say what kind of plan the run makes. The saved plan holds them, so the apply needs none.
func (r *runner) planOptions() []tfexec.PlanOption {
	operation := r.operation()
	options := []tfexec.PlanOption{
		tfexec.Destroy(r.run.Spec.Kind == api.RunDestroy), tfexec.RefreshOnly(operation.Type == api.OperationRefresh),
	}
	for _, address := range operation.Addresses {
		if operation.Type == api.OperationReplace {
			options = append(options, tfexec.Replace(string(address)))
		} else {
			options = append(options, tfexec.Target(string(address)))
		}
	}
	for _, target := range operation.Targets {
		options = append(options, tfexec.Target(string(target)))
	}
	return options
}

// addImport keeps the ID and the address's keys, which may be secret, out of the module's folder if the engine can.
func (r *runner) addImport(work *workingCopy) error {
	address, id := string(r.operation().Addresses[0]), r.operation().ImportID
	byVariables := work.engine.abilities.importsByVariables
	if !byVariables && r.known.foundIn(address+" "+id) {
		return errors.New("the import's ID or address holds a secret, which this engine could take only from a file " +
			"in the module's folder: use version 1.7 or later")
	}
	variables, err := work.AddImport(address, id, byVariables)
	return cmp.Or(err, passVariables(variables))
}

// readablePlan parses an engine's plan, and checks that it does what its Operation asked.
func (r *runner) readablePlan(planJSON []byte) (readable *planview.Plan, err error) {
	operation := r.operation()
	if operation.Type == api.OperationRefresh {
		readable, err = planview.ParseDrift(planJSON)
	} else {
		readable, err = planview.Parse(planJSON)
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

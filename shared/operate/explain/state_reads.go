package explain

import (
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// StateRead says what a module takes from a state.
func StateRead(read api.StateRead) string {
	outputs := strings.Join(read.Outputs, ", ")
	if read.Uses(api.AllOutputs) {
		outputs = "all outputs"
	} else if outputs == "" {
		outputs = "no output"
	}
	return "terraform_remote_state (" + outputs + ")"
}

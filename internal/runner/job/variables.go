package job

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// VariableText is the value of a Variable Set's variable, however it reached the pod.
func (j *Job) VariableText(variable api.Variable) (text string, given bool) {
	switch {
	case !slices.Contains(j.Run.Spec.FileVariables, variable.Name):
		text, given = j.Env[runprotocol.VariablePrefix+variable.Name]
		return text, given
	case variable.ValueFrom == nil:
		return *variable.Value, true
	}
	content, err := os.ReadFile(filepath.Join(j.Env[runprotocol.EnvVariablesDir], variable.Name))
	return string(content), err == nil
}

// PassVariables gives the engine values for the module's variables.
func (j *Job) PassVariables(values map[string]string) {
	for name, value := range values {
		j.Env[runprotocol.VariablePrefix+name] = value
	}
}

// Values are spec.values, with their references still in them.
func (j *Job) Values() (map[string]json.RawMessage, error) {
	values := map[string]json.RawMessage{}
	if given := j.Workspace().Values; given != nil && len(given.Raw) > 0 {
		if err := json.Unmarshal(given.Raw, &values); err != nil {
			return nil, fmt.Errorf("read values: %w", err)
		}
	}
	return values, nil
}

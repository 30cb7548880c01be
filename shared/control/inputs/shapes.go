package inputs

import (
	"context"
	"encoding/json"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// outputBehind returns the Workspace whose output a variable takes, and the key that holds it.
func outputBehind(variable api.Variable) (producer string, key *api.KeyRef, isOutput bool) {
	if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
		producer, isOutput = names.OfOutputs(from.SecretKeyRef.Name)
		return producer, from.SecretKeyRef, isOutput
	}
	return "", nil, false
}

// variableShapes asks the Secret first, because its change starts a run before the producer's status tells of it.
func (r *resolver) variableShapes(ctx context.Context) error {
	r.Config.VariableShapes = nil
	for _, variable := range r.Config.Variables {
		name, key, isOutput := outputBehind(variable)
		if !isOutput {
			continue
		}
		secret, err := kube.FindMetadata(ctx, r.reader, api.KindSecret, r.ws.Namespace, key.Name)
		if err != nil {
			return err
		}
		var shapes map[string]string
		if secret != nil && json.Unmarshal([]byte(secret.Annotations[api.AnnotationOutputShapes]), &shapes) == nil {
			setShape(&r.Config, variable.Name, shapes[key.Key])
			continue
		}
		producer, err := kube.Find[api.Workspace](ctx, r.reader, r.ws.Namespace, name)
		if err != nil {
			return err
		}
		setShape(&r.Config, variable.Name, shapeIn(producer, key.Key))
	}
	return nil
}

// planShapes gives a variable that takes a planned value the shape of that.
func (u Upstream) planShapes(config *api.RunConfig) {
	for _, variable := range config.Variables {
		if name, key, isOutput := outputBehind(variable); isOutput && u.Planned[[2]string{key.Name, key.Key}] != "" {
			setShape(config, variable.Name, shapeIn(u.Workspaces[name], key.Key))
		}
	}
}

func shapeIn(producer *api.Workspace, name string) string {
	if producer != nil {
		for _, output := range producer.Status.Outputs {
			if output.Name == name {
				return output.Shape
			}
		}
	}
	return ""
}

func setShape(config *api.RunConfig, variable, shape string) {
	if shape != "" && config.VariableShapes == nil {
		config.VariableShapes = map[string]string{}
	}
	kube.SetOrDelete(config.VariableShapes, variable, shape)
}

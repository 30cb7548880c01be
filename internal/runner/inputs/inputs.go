// Package inputs gives a root module its variables: var files, Variable Sets, and values with their references.
package inputs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// Numbers gives the rotation numbers that values and Variable Sets ask for.
type Numbers interface {
	Number(valueref.Reference) (json.RawMessage, error)
	AddVariables(values map[string]json.RawMessage)
}

// Variables are the values that a Run gives its root module.
type Variables struct {
	*job.Job
	Rotations Numbers
}

// Set ranks a Terragrunt unit's own below the Workspace's var files, those below Variable Sets, and those
// below values.
func (v *Variables) Set(module *rootmodule.Module, sources []rootmodule.VarSource) error {
	declared, err := module.Declarations()
	if err != nil {
		return err
	}
	v.Run.Status.EphemeralVariables = declared.Ephemeral()
	values, err := v.values()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, isDeclared := declared.Variables[name]; !isDeclared {
			v.Log.Printf("The module declares no variable %q, so that value is not used", name)
		}
	}
	for _, variable := range v.Run.Spec.Variables {
		if _, given := v.VariableText(variable); !given {
			return fmt.Errorf("the source of variable %s went just as the run started, so nothing was planned",
				variable.Name)
		}
	}
	files, err := v.varFiles(module)
	if err != nil {
		return err
	}
	if err := module.SetVarSources(append(sources, files...), declared); err != nil {
		return err
	}
	return errors.Join(v.writeValues(module, false), v.writeValues(module, true))
}

// Restore lets only ephemeral variables differ from what was planned. The planned ones are passed only if asked for.
func (v *Variables) Restore(module *rootmodule.Module, saved *savedplan.Saved, passPlanned bool) error {
	for name := range v.Env.WithPrefix(runprotocol.VariablePrefix) {
		if !slices.Contains(saved.Ephemeral, name) {
			delete(v.Env, runprotocol.VariablePrefix+name)
		}
	}
	if passPlanned {
		for name, planned := range saved.Variables {
			v.Env[runprotocol.VariablePrefix+name] = string(planned)
		}
	}
	return v.writeValues(module, true)
}

// Planned are the variables in the environment that the apply must find unchanged.
func (v *Variables) Planned() map[string][]byte {
	planned := map[string][]byte{}
	for name, value := range v.Env.WithPrefix(runprotocol.VariablePrefix) {
		if !slices.Contains(v.Run.Status.EphemeralVariables, name) {
			planned[name] = []byte(value)
		}
	}
	return planned
}

func (v *Variables) varFiles(module *rootmodule.Module) (files []rootmodule.VarSource, _ error) {
	spec := v.Workspace().Terraform
	for index, given := range append(slices.Clone(spec.VarFiles), spec.TfvarsPath) {
		field := "varFiles"
		if index == len(spec.VarFiles) {
			if field = "tfvarsPath"; given == "" {
				break
			}
		}
		inside, text, err := module.ReadSource(given)
		if err != nil {
			return nil, fmt.Errorf("terraform.%s: %w", field, err)
		}
		files = append(files, rootmodule.VarSource{Name: inside, Text: text, IsFile: true})
	}
	return files, nil
}

// needsValuesFile reports a variable that TF_VAR_ would not bring to the module as it is: one that is not in the
// environment, or JSON whose strings the engine would take for templates.
func (v *Variables) needsValuesFile(variable api.Variable, text string) bool {
	return slices.Contains(v.Run.Spec.FileVariables, variable.Name) ||
		(json.Valid([]byte(text)) && (IsFromOutputs(variable) || !rootmodule.IsHCL(text)))
}

// IsFromOutputs reports a variable that is another Workspace's output.
func IsFromOutputs(variable api.Variable) (isOutput bool) {
	if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
		_, isOutput = names.OfOutputs(from.SecretKeyRef.Name)
	}
	return isOutput
}

func (v *Variables) values() (map[string]json.RawMessage, error) {
	values, err := v.Values()
	if err == nil {
		v.Rotations.AddVariables(values)
	}
	return values, err
}

// writeValues writes the values of the ephemeral variables, or of the others, with their references filled in.
// A Variable Set's variable joins them when TF_VAR_ would not bring it to the module.
func (v *Variables) writeValues(module *rootmodule.Module, ephemeral bool) error {
	given, err := v.values()
	if err != nil {
		return err
	}
	if err := module.ForgetTypes(ephemeral); err != nil {
		return err
	}
	declared, err := module.Declarations()
	if err != nil {
		return err
	}
	isSetInFile, err := module.SetInFiles()
	if err != nil {
		return err
	}
	isWanted := func(name string) bool {
		variable, isDeclared := declared.Variables[name]
		return isDeclared && variable.Ephemeral == ephemeral
	}
	values := rootmodule.Values{JSON: map[string]json.RawMessage{}}
	for name, value := range given {
		if !isWanted(name) {
			continue
		}
		if value, err = valueref.Substitute(value, v.LookUp); err == nil {
			values.JSON[name], err = rootmodule.Typed(value, declared.Variables[name].Type)
		}
		if err == nil {
			err = values.KeepType(name, v.shapeWithin(given[name]), declared.Variables[name])
		}
		if err != nil {
			return fmt.Errorf("values.%s: %w", name, err)
		}
	}
	for _, variable := range v.Run.Spec.Variables {
		name, kind := variable.Name, declared.Variables[variable.Name].Type
		text, exists := v.VariableText(variable)
		isData := v.needsValuesFile(variable, text)
		isUnused := !exists || !isWanted(name) || given[name] != nil
		staysInEnvironment := !isData && !isSetInFile(name)
		switch {
		case isUnused, staysInEnvironment:
		case !utf8.ValidString(text):
			return fmt.Errorf("the variable %s is not UTF-8 text: store it in base64", name)
		case isData:
			if values.JSON[name], err = rootmodule.FromText(text, kind); err == nil {
				err = values.KeepType(name, v.shapeFor(values.JSON[name], v.Run.Spec.VariableShapes[name]),
					declared.Variables[name])
			}
		default:
			err = values.AddText(name, text, kind)
		}
		if err != nil {
			return fmt.Errorf("the variable %s: %w", name, err)
		}
	}
	return module.SetValues(values, ephemeral)
}

// LookUp returns the value that a reference stands for.
func (v *Variables) LookUp(wanted valueref.Reference) (json.RawMessage, error) {
	if wanted.Kind == valueref.KindRotation {
		return v.Rotations.Number(wanted)
	}
	index := slices.IndexFunc(v.Run.Spec.References, func(known api.ResolvedReference) bool {
		return known.Reference == wanted.String()
	})
	if index < 0 {
		return nil, fmt.Errorf("the Run does not say where %s is", wanted)
	}
	resolved := v.Run.Spec.References[index]
	content, err := os.ReadFile(filepath.Join(v.Env[runprotocol.EnvReferencesDir], strconv.Itoa(index)))
	switch {
	case resolved.Null:
		return json.RawMessage("null"), nil
	case err != nil:
		return nil, fmt.Errorf("%s: the key %s of Secret %s did not reach the pod", wanted, resolved.Secret.Key,
			resolved.Secret.Name)
	case !utf8.Valid(content):
		return nil, fmt.Errorf("%s is not UTF-8 text: store it in base64", wanted)
	case !resolved.JSON:
		return json.Marshal(string(content))
	case !json.Valid(content):
		return nil, fmt.Errorf("%s is no longer JSON in Secret %s: run the Workspace that it comes from", wanted,
			resolved.Secret.Name)
	default:
		return content, nil
	}
}

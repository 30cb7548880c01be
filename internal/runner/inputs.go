package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// configure writes the Workspace's files, providers and backend into the root module.
func (r *runner) configure(work *workingCopy) error {
	spec := r.workspace()
	stateKey := names.WrittenStateKey(names.StateKey(r.run.Spec.Workspace, spec))
	if err := cmp.Or(r.checkSelection(os.Getenv("TF_WORKSPACE"), "TF_WORKSPACE"),
		work.AddFiles(spec.Files)); err != nil {
		return err
	}
	secrets, err := work.AddProviders(r.run.Spec.Providers, stateKey)
	if err := cmp.Or(err, passVariables(secrets)); err != nil {
		return err
	}
	cluster, err := r.clusterSettings(work.Module)
	if err != nil {
		return err
	}
	work.backend, err = work.SetBackend(rootmodule.BackendOrder{
		Spec: spec.Backend, ProviderConfig: r.run.Spec.Backend, Namespace: r.run.Namespace, StateKey: stateKey,
		Cluster: cluster,
	})
	if work.backend.Warning != "" {
		r.warn("%s", work.backend.Warning)
	}
	return err
}

// passVariables gives values to the variables that the runner has declared.
func passVariables(values map[string]string) (err error) {
	for name, value := range values {
		err = errors.Join(err, os.Setenv(runprotocol.VariablePrefix+name, value))
	}
	return err
}

// clusterSettings lead the kubernetes backend to the runner's own cluster. A plan stores them, so they must also
// hold in the apply pod: in local mode, each pod puts a link to its kubeconfig in the same place.
func (r *runner) clusterSettings(module *rootmodule.Module) (map[string]any, error) {
	kubeconfig := os.Getenv("KUBECONFIG")
	if kubeconfig == "" {
		return map[string]any{"in_cluster_config": true}, nil
	}
	link, err := filepath.Rel(module.Path(), r.path("kubeconfig"))
	if err != nil {
		return nil, err
	}
	return map[string]any{"config_path": link}, os.Symlink(kubeconfig, r.path("kubeconfig"))
}

// setVariables ranks a Terragrunt unit's own below the Workspace's var files, those below Variable Sets, and those
// below values.
func (r *runner) setVariables(module *rootmodule.Module, sources []rootmodule.VarSource) error {
	declared, err := module.Declarations()
	if err != nil {
		return err
	}
	r.run.Status.EphemeralVariables = declared.Ephemeral()
	values, err := r.values()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, isDeclared := declared.Variables[name]; !isDeclared {
			r.log.Printf("The module declares no variable %q, so that value is not used", name)
		}
	}
	for _, variable := range r.run.Spec.Variables {
		if _, given := r.variableText(variable); !given {
			return fmt.Errorf("the source of variable %s went just as the run started, so nothing was planned",
				variable.Name)
		}
	}
	files, err := r.varFiles(module)
	if err != nil {
		return err
	}
	if err := module.SetVarSources(append(sources, files...), declared); err != nil {
		return err
	}
	return errors.Join(r.writeValues(module, false), r.writeValues(module, true))
}

func (r *runner) varFiles(module *rootmodule.Module) (files []rootmodule.VarSource, _ error) {
	spec := r.workspace().Terraform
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

// variableText is the value of a Variable Set's variable, however it reached the pod.
func (r *runner) variableText(variable api.Variable) (text string, given bool) {
	switch {
	case !slices.Contains(r.run.Spec.FileVariables, variable.Name):
		return os.LookupEnv(runprotocol.VariablePrefix + variable.Name)
	case variable.ValueFrom == nil:
		return *variable.Value, true
	}
	content, err := os.ReadFile(filepath.Join(os.Getenv(runprotocol.EnvVariablesDir), variable.Name))
	return string(content), err == nil
}

// needsValuesFile reports a variable that TF_VAR_ would not bring to the module as it is: one that is not in the
// environment, or JSON whose strings the engine would take for templates.
func (r *runner) needsValuesFile(variable api.Variable, text string) bool {
	return slices.Contains(r.run.Spec.FileVariables, variable.Name) ||
		(json.Valid([]byte(text)) && (isFromOutputs(variable) || !rootmodule.IsHCL(text)))
}

func isFromOutputs(variable api.Variable) (isOutput bool) {
	if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
		_, isOutput = names.OfOutputs(from.SecretKeyRef.Name)
	}
	return isOutput
}

func (r *runner) values() (map[string]json.RawMessage, error) {
	values := map[string]json.RawMessage{}
	if given := r.workspace().Values; given != nil && len(given.Raw) > 0 {
		if err := json.Unmarshal(given.Raw, &values); err != nil {
			return nil, fmt.Errorf("read values: %w", err)
		}
	}
	r.addRotationVariables(values)
	return values, nil
}

// writeValues writes the values of the ephemeral variables, or of the others, with their references filled in.
// A Variable Set's variable joins them when TF_VAR_ would not bring it to the module.
func (r *runner) writeValues(module *rootmodule.Module, ephemeral bool) error {
	given, err := r.values()
	if err != nil {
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
		if value, err = valueref.Substitute(value, r.lookUp); err == nil {
			values.JSON[name], err = rootmodule.Typed(value, declared.Variables[name].Type)
		}
		if err != nil {
			return fmt.Errorf("values.%s: %w", name, err)
		}
	}
	for _, variable := range r.run.Spec.Variables {
		name, kind := variable.Name, declared.Variables[variable.Name].Type
		text, exists := r.variableText(variable)
		isData := r.needsValuesFile(variable, text)
		switch {
		case !exists || !isWanted(name) || given[name] != nil || (!isData && !isSetInFile(name)):
		case !utf8.ValidString(text):
			return fmt.Errorf("the variable %s is not UTF-8 text: store it in base64", name)
		case isData:
			values.JSON[name], err = rootmodule.FromText(text, kind)
		default:
			err = values.AddText(name, text, kind)
		}
		if err != nil {
			return fmt.Errorf("the variable %s: %w", name, err)
		}
	}
	return module.SetValues(values, ephemeral)
}

func (r *runner) lookUp(wanted valueref.Reference) (json.RawMessage, error) {
	if wanted.Kind == valueref.KindRotation {
		return r.rotationNumber(wanted)
	}
	index := slices.IndexFunc(r.run.Spec.References, func(known api.ResolvedReference) bool {
		return known.Reference == wanted.String()
	})
	if index < 0 {
		return nil, fmt.Errorf("the Run does not say where %s is", wanted)
	}
	resolved := r.run.Spec.References[index]
	content, err := os.ReadFile(filepath.Join(os.Getenv(runprotocol.EnvReferencesDir), strconv.Itoa(index)))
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

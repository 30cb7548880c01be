package runner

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

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// configure writes the Workspace's files, providers, variables and backend into the root module.
func (r *runner) configure(module *rootmodule.Module) (rootmodule.Backend, error) {
	spec := r.workspace()
	stateKey := names.StateKey(r.run.Spec.Workspace, spec)
	// A committed .terraform could choose another backend or workspace.
	if err := errors.Join(module.Remove(rootmodule.DataDir), module.AddFiles(spec.Files)); err != nil {
		return rootmodule.Backend{}, err
	}
	if err := module.AddProviders(r.run.Spec.Providers, stateKey); err != nil {
		return rootmodule.Backend{}, err
	}
	if err := r.setVariables(module); err != nil {
		return rootmodule.Backend{}, err
	}
	// terraform-exec drops TF_WORKSPACE, which would silently plan against the default workspace's state.
	if selected := os.Getenv("TF_WORKSPACE"); selected != "" && selected != "default" {
		return rootmodule.Backend{},
			errors.New("TF_WORKSPACE is not supported: point backend.config at that workspace's state instead")
	}
	cluster, err := r.clusterSettings(module)
	if err != nil {
		return rootmodule.Backend{}, err
	}
	return module.SetBackend(rootmodule.BackendOrder{
		Spec: spec.Backend, ProviderConfig: r.run.Spec.Backend, Namespace: r.run.Namespace, StateKey: stateKey,
		Cluster: cluster,
	})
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

// setVariables ranks var files below Variable Sets, and those below values.
func (r *runner) setVariables(module *rootmodule.Module) error {
	declared, err := module.Declarations()
	if err != nil {
		return err
	}
	r.run.Status.EphemeralVariables = declared.Ephemeral()
	values, err := r.values()
	if err != nil {
		return err
	}
	overridden := slices.Sorted(maps.Keys(values))
	for _, name := range overridden {
		if _, isDeclared := declared.Variables[name]; !isDeclared {
			r.log.Printf("The module declares no variable %q, so that value is not used", name)
		}
	}
	for _, variable := range r.run.Spec.Variables {
		if _, given := os.LookupEnv(runprotocol.VariablePrefix + variable.Name); !given {
			return fmt.Errorf("the source of variable %s went just as the run started, so nothing was planned",
				variable.Name)
		}
		overridden = append(overridden, variable.Name)
	}
	if err := module.ArrangeVarFiles(r.workspace().Terraform.TfvarsPath, overridden); err != nil {
		return err
	}
	lasting := slices.DeleteFunc(slices.Collect(maps.Keys(declared.Variables)), func(name string) bool {
		return declared.Variables[name]
	})
	return errors.Join(r.writeValues(module, rootmodule.ValuesFile, lasting),
		r.writeValues(module, rootmodule.EphemeralValuesFile, declared.Ephemeral()))
}

func (r *runner) values() (map[string]json.RawMessage, error) {
	values := map[string]json.RawMessage{}
	if given := r.workspace().Values; given != nil && len(given.Raw) > 0 {
		if err := json.Unmarshal(given.Raw, &values); err != nil {
			return nil, fmt.Errorf("read values: %w", err)
		}
	}
	return values, nil
}

// writeValues writes the values of the named variables, with their references filled in.
func (r *runner) writeValues(module *rootmodule.Module, file string, variables []string) error {
	values, err := r.values()
	if err != nil {
		return err
	}
	maps.DeleteFunc(values, func(name string, _ json.RawMessage) bool { return !slices.Contains(variables, name) })
	for name, value := range values {
		if values[name], err = valueref.Substitute(value, r.lookUp); err != nil {
			return fmt.Errorf("values.%s: %w", name, err)
		}
	}
	return module.WriteValues(file, values)
}

func (r *runner) lookUp(wanted valueref.Reference) (json.RawMessage, error) {
	index := slices.IndexFunc(r.run.Spec.References, func(known api.ResolvedReference) bool {
		return known.Reference == wanted.String()
	})
	if index < 0 {
		return nil, fmt.Errorf("the Run does not say where %s is", wanted)
	}
	resolved := r.run.Spec.References[index]
	content, err := os.ReadFile(filepath.Join(os.Getenv(runprotocol.EnvReferencesDir), strconv.Itoa(index)))
	switch {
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

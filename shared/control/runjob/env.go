package runjob

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/egress"
)

// podEnv layers, from weakest to strongest: ProviderConfigs, pod.env, Variable Sets and the runner's own variables.
func podEnv(
	run *api.Run, phase runprotocol.Phase, overrides *api.PodOverrides, options Options, paths map[string]string,
) ([]corev1.EnvVar, error) {
	env, err := providerEnv(&run.Spec.RunConfig)
	if err != nil {
		return nil, err
	}
	env = append(env, overrides.Env...)
	for _, variable := range env {
		if strings.HasPrefix(variable.Name, "MAGOS_") {
			return nil, fmt.Errorf(
				"the environment variable %s is reserved, as are all that begin with MAGOS_: rename it", variable.Name)
		}
		if variable.Name == "KUBECONFIG" {
			return nil, fmt.Errorf("the environment variable %s would send the runner's report to another cluster: "+
				"use KUBE_CONFIG_PATH for providers", variable.Name)
		}
	}
	for _, variable := range run.Spec.Variables {
		if !slices.Contains(run.Spec.FileVariables, variable.Name) {
			// An apply reads only ephemeral variables again, so it must start even when another's source has gone.
			env = append(env, variableEnv(variable, phase == runprotocol.Apply))
		}
	}
	own, err := runnerEnv(run, options, paths)
	if err != nil {
		return nil, err
	}

	var layered []corev1.EnvVar
	for _, variable := range append(env, own...) {
		layered = slices.DeleteFunc(layered, func(earlier corev1.EnvVar) bool { return earlier.Name == variable.Name })
		layered = append(layered, variable)
	}
	return escaped(layered), nil
}

// escaped keeps the kubelet from expanding $(NAME), and from reducing $$ to $.
func escaped(env []corev1.EnvVar) []corev1.EnvVar {
	for i := range env {
		env[i].Value = strings.ReplaceAll(env[i].Value, "$", "$$")
	}
	return env
}

// emptyUnlessUsed are set in every runner, so that pod.envFrom cannot set them.
var emptyUnlessUsed = []string{
	runprotocol.EnvProbe, runprotocol.EnvAnswerFile, runprotocol.EnvPolicySelector, runprotocol.EnvTerragruntMirror,
	runprotocol.EnvRepositoryDir, runprotocol.EnvReferencesDir, runprotocol.EnvVariablesDir,
	runprotocol.EnvSavedPlanDir, runprotocol.EnvRestoreDir, runprotocol.EnvGivenStateDir, runprotocol.EnvSourceDir,
	runprotocol.EnvHandoverDir, runprotocol.EnvReviewKeyDir, egress.EnvProxy, egress.EnvNoProxy, egress.EnvCABundle,
}

func runnerEnv(run *api.Run, options Options, paths map[string]string) ([]corev1.EnvVar, error) {
	spec := &run.Spec.WorkspaceSpec
	values := map[string]string{
		runprotocol.EnvNamespace:      run.Namespace,
		runprotocol.EnvRun:            run.Name,
		runprotocol.EnvLinks:          strconv.Itoa(len(run.Spec.Steps)),
		runprotocol.EnvToolDir:        options.Settings.ToolDir,
		runprotocol.EnvEngineMirror:   options.Settings.TerraformMirrorURL,
		runprotocol.EnvProviderMirror: options.Settings.ProviderMirror,
		runprotocol.EnvLocalSources:   strconv.FormatBool(options.Settings.LocalRepositories),
	}
	for _, name := range emptyUnlessUsed {
		values[name] = ""
	}
	if basis := run.Spec.Basis; basis != nil {
		values[runprotocol.EnvRun], values[runprotocol.EnvProbe] = basis.Name, run.Spec.ID
		values[runprotocol.EnvAnswerFile] = corev1.TerminationMessagePathDefault
	}
	if spec.Terraform.Engine == api.EngineOpenTofu {
		values[runprotocol.EnvEngineMirror] = options.Settings.OpentofuMirrorURL
	}
	if spec.Terraform.Terragrunt != nil {
		values[runprotocol.EnvTerragruntMirror] = options.Settings.TerragruntMirrorURL
	}
	if options.LogLevel != "" {
		values[runprotocol.EnvLogLevel] = options.LogLevel
	}
	if spec.Validation != nil && spec.Validation.PolicySelector != nil {
		selector, err := metav1.LabelSelectorAsSelector(spec.Validation.PolicySelector)
		if err != nil {
			return nil, fmt.Errorf("validation.policySelector: %w", err)
		}
		values[runprotocol.EnvPolicySelector] = selector.String()
	}
	pod := corev1.EnvVar{
		Name: runprotocol.EnvPod, ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"},
		},
	}
	return append(literals(merge(values, paths, options.Settings.Egress.Variables())), pod), nil
}

// providerEnv refuses a clash, because the loser would silently run with the winner's credentials.
func providerEnv(config *api.RunConfig) ([]corev1.EnvVar, error) {
	var env []corev1.EnvVar
	setBy := map[string]string{}
	for _, provider := range runprotocol.ProviderConfigs(config) {
		variables := literals(provider.Spec.Env)
		for _, secret := range provider.Spec.Secrets {
			variables = append(variables,
				corev1.EnvVar{Name: secret.Name, ValueFrom: secretSource(secret.SecretKeyRef)})
		}
		for _, variable := range variables {
			at := slices.IndexFunc(env, func(earlier corev1.EnvVar) bool { return earlier.Name == variable.Name })
			if at >= 0 && !reflect.DeepEqual(env[at], variable) {
				return nil, fmt.Errorf("the ProviderConfigs %s and %s give %s different values: rename one, "+
					"and pass it in config as ${{ secrets.NAME }}",
					setBy[variable.Name], provider.Name, variable.Name)
			}
			env, setBy[variable.Name] = append(env, variable), provider.Name
		}
	}
	return env, nil
}

func variableEnv(variable api.Variable, alwaysOptional bool) corev1.EnvVar {
	env := corev1.EnvVar{Name: runprotocol.VariablePrefix + variable.Name}
	if variable.ValueFrom == nil {
		if variable.Value != nil {
			env.Value = *variable.Value
		}
		return env
	}
	kind, ref := variable.ValueFrom.Target()
	ref.Optional = ref.Optional || alwaysOptional
	if kind == api.KindSecret {
		env.ValueFrom = secretSource(ref)
	} else {
		env.ValueFrom = &corev1.EnvVarSource{
			ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
				LocalObjectReference: named(ref.Name), Key: ref.Key, Optional: &ref.Optional,
			},
		}
	}
	return env
}

func secretSource(ref api.KeyRef) *corev1.EnvVarSource {
	return &corev1.EnvVarSource{
		SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: named(ref.Name), Key: ref.Key, Optional: &ref.Optional,
		},
	}
}

func named(name string) corev1.LocalObjectReference {
	return corev1.LocalObjectReference{Name: name}
}

func literals(values map[string]string) []corev1.EnvVar {
	var env []corev1.EnvVar
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, corev1.EnvVar{Name: name, Value: values[name]})
	}
	return env
}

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

	"github.com/magos-serverless/magos/internal/names"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Variables through which a Job instructs its runner. Paths travel this way too, because local mode moves mounts.
const (
	EnvNamespace      = "MAGOS_NAMESPACE"
	EnvRun            = "MAGOS_RUN"
	EnvPod            = "MAGOS_POD"
	EnvToolDir        = "MAGOS_TOOL_DIR"
	EnvEngineMirror   = "MAGOS_ENGINE_MIRROR"
	EnvProviderMirror = "MAGOS_PROVIDER_MIRROR"
	EnvLocalSources   = "MAGOS_LOCAL_REPOSITORIES"
	EnvWorkDir        = "MAGOS_WORK_DIR"
	EnvRepositoryDir  = "MAGOS_REPOSITORY_DIR"
	EnvReferencesDir  = "MAGOS_REFERENCES_DIR"
	EnvSavedPlanDir   = "MAGOS_SAVED_PLAN_DIR"
	EnvBucketDir      = "MAGOS_BUCKET_DIR"
	EnvRestoreDir     = "MAGOS_RESTORE_DIR"
	// EnvRedactPrefix begins the variables that each name a file or folder of values to keep out of logs.
	EnvRedactPrefix = "MAGOS_REDACT_"
	// EnvPolicySelector is there for whoever reads the Job. The runner takes its policies from the Run.
	EnvPolicySelector = "MAGOS_POLICY_SELECTOR"
	// EnvLogLevel is the engine's own.
	EnvLogLevel = "TF_LOG"
	// VariablePrefix begins the variables that the engine reads as input variables.
	VariablePrefix = "TF_VAR_"
)

// podEnv layers, from weakest to strongest: ProviderConfigs, pod.env, Variable Sets and the runner's own variables.
func podEnv(run *api.Run, jobType string, overrides *api.PodOverrides, options Options, paths map[string]string) ([]corev1.EnvVar, error) {
	env, err := providerEnv(&run.Spec.RunConfig)
	if err != nil {
		return nil, err
	}
	env = append(env, overrides.Env...)
	for _, variable := range env {
		if strings.HasPrefix(variable.Name, "MAGOS_") {
			return nil, fmt.Errorf("the environment variable %s is reserved, as are all that begin with MAGOS_: rename it", variable.Name)
		}
		if variable.Name == "KUBECONFIG" {
			return nil, fmt.Errorf("the environment variable %s would send the runner's report to another cluster: use KUBE_CONFIG_PATH for providers", variable.Name)
		}
	}
	for _, variable := range run.Spec.Variables {
		// An apply reads only ephemeral variables again, so it must start even when another's source has gone.
		env = append(env, variableEnv(variable, jobType != names.JobPlan))
	}
	own, err := runnerEnv(run, options, paths)
	if err != nil {
		return nil, err
	}

	var layered []corev1.EnvVar
	for _, variable := range append(env, own...) {
		// The kubelet expands $(NAME) and reduces $$ to $.
		variable.Value = strings.ReplaceAll(variable.Value, "$", "$$")
		layered = slices.DeleteFunc(layered, func(earlier corev1.EnvVar) bool { return earlier.Name == variable.Name })
		layered = append(layered, variable)
	}
	return layered, nil
}

// runnerEnv sets even its empty variables, so that pod.envFrom cannot.
func runnerEnv(run *api.Run, options Options, paths map[string]string) ([]corev1.EnvVar, error) {
	spec := &run.Spec.WorkspaceSpec
	values := map[string]string{
		EnvNamespace:      run.Namespace,
		EnvRun:            run.Name,
		EnvPolicySelector: "",
		EnvToolDir:        options.Settings.ToolDir,
		EnvEngineMirror:   options.Settings.TerraformMirrorURL,
		EnvProviderMirror: options.Settings.ProviderMirror,
		EnvLocalSources:   strconv.FormatBool(options.Settings.LocalRepositories),
	}
	if spec.Terraform.Engine == api.EngineOpenTofu {
		values[EnvEngineMirror] = options.Settings.OpentofuMirrorURL
	}
	if options.LogLevel != "" {
		values[EnvLogLevel] = options.LogLevel
	}
	if spec.Validation != nil && spec.Validation.PolicySelector != nil {
		selector, err := metav1.LabelSelectorAsSelector(spec.Validation.PolicySelector)
		if err != nil {
			return nil, fmt.Errorf("validation.policySelector: %w", err)
		}
		values[EnvPolicySelector] = selector.String()
	}
	pod := corev1.EnvVar{Name: EnvPod, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}}
	return append(literals(merge(values, paths)), pod), nil
}

// providerConfigs returns those of a run's providers and of its backend.
func providerConfigs(config *api.RunConfig) []api.NamedProviderConfig {
	if config.Backend == nil {
		return config.Providers
	}
	return append(slices.Clone(config.Providers), *config.Backend)
}

// providerEnv refuses a clash, because the loser would silently run with the winner's credentials.
func providerEnv(config *api.RunConfig) ([]corev1.EnvVar, error) {
	var env []corev1.EnvVar
	setBy := map[string]string{}
	for _, provider := range providerConfigs(config) {
		variables := literals(provider.Spec.Env)
		for _, secret := range provider.Spec.Secrets {
			variables = append(variables, corev1.EnvVar{Name: secret.Name, ValueFrom: secretSource(secret.SecretKeyRef)})
		}
		for _, variable := range variables {
			at := slices.IndexFunc(env, func(earlier corev1.EnvVar) bool { return earlier.Name == variable.Name })
			if at >= 0 && !reflect.DeepEqual(env[at], variable) {
				return nil, fmt.Errorf("the ProviderConfigs %s and %s give %s different values: rename one, and pass it in config as ${{ secrets.NAME }}",
					setBy[variable.Name], provider.Name, variable.Name)
			}
			env, setBy[variable.Name] = append(env, variable), provider.Name
		}
	}
	return env, nil
}

func variableEnv(variable api.Variable, alwaysOptional bool) corev1.EnvVar {
	env := corev1.EnvVar{Name: VariablePrefix + variable.Name}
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
		env.ValueFrom = &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: named(ref.Name), Key: ref.Key, Optional: &ref.Optional}}
	}
	return env
}

func secretSource(ref api.KeyRef) *corev1.EnvVarSource {
	return &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: named(ref.Name), Key: ref.Key, Optional: &ref.Optional}}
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

// SecretVariables names the environment variables that a run's pods take from single keys of Secrets.
func SecretVariables(config *api.RunConfig) []string {
	var secret []string
	for _, variable := range config.Variables {
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			secret = append(secret, VariablePrefix+variable.Name)
		}
	}
	for _, provider := range providerConfigs(config) {
		for _, variable := range provider.Spec.Secrets {
			secret = append(secret, variable.Name)
		}
	}
	if pod := config.WorkspaceSpec.Pod; pod != nil {
		for _, variable := range pod.Env {
			if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
				secret = append(secret, variable.Name)
			}
		}
	}
	return secret
}

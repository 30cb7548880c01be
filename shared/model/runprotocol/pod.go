package runprotocol

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// Command is the runner's program. Its one argument is the job type.
const Command = "magos-runner"

// HandoverArgument takes the job type's place in the init container. The mounts that no module may read follow it.
const HandoverArgument = "handover"

// BucketSecret names the Secret with which a namespace keeps its saved plans in an S3-compatible bucket.
const BucketSecret = "magos-artifacts"

// The types of the Secrets that a runner writes. A type cannot be changed, so none can replace someone else's Secret.
const (
	OutputsType        corev1.SecretType = "magosproject.io/outputs"
	PlannedOutputsType corev1.SecretType = "magosproject.io/planned-outputs"
	KnownSecretsType   corev1.SecretType = "magosproject.io/masked-values"
)

// The keys of a Secret of KnownSecretsType.
const (
	KnownSecretsKey = "values.json"
	// StateSecretsKey holds those of the values that have reached the state. A preview gets no others, since they
	// include the credentials that the Project may be keeping from it.
	StateSecretsKey = "in-state.json"
	// RotationsKey holds what runs have found out about each rotation. It outlives the Workspace, as the state does.
	RotationsKey = "rotations.json.gz"
)

// ReviewKeyKey is the key of the Secret names.ReviewKey.
const ReviewKeyKey = "key"

// GuardPolicy names the ValidatingAdmissionPolicy, and its binding, that limit what a run's account may write.
const GuardPolicy = "magos-runs"

// Variables through which a Job instructs its runner. Paths travel this way too, because local mode moves mounts.
const (
	EnvNamespace        = "MAGOS_NAMESPACE"
	EnvRun              = "MAGOS_RUN"
	EnvPod              = "MAGOS_POD"
	EnvToolDir          = "MAGOS_TOOL_DIR"
	EnvEngineMirror     = "MAGOS_ENGINE_MIRROR"
	EnvTerragruntMirror = "MAGOS_TERRAGRUNT_MIRROR"
	EnvVariablesDir     = "MAGOS_VARIABLES_DIR"
	EnvProviderMirror   = "MAGOS_PROVIDER_MIRROR"
	EnvLocalSources     = "MAGOS_LOCAL_REPOSITORIES"
	EnvWorkDir          = "MAGOS_WORK_DIR"
	EnvRepositoryDir    = "MAGOS_REPOSITORY_DIR"
	EnvReferencesDir    = "MAGOS_REFERENCES_DIR"
	EnvSavedPlanDir     = "MAGOS_SAVED_PLAN_DIR"
	EnvBucketLinksDir   = "MAGOS_BUCKET_LINKS_DIR"
	EnvTokenDir         = "MAGOS_TOKEN_DIR"
	EnvRestoreDir       = "MAGOS_RESTORE_DIR"
	EnvGivenStateDir    = "MAGOS_GIVEN_STATE_DIR"
	EnvKnownSecretsDir  = "MAGOS_KNOWN_SECRETS_DIR"
	EnvSourceDir        = "MAGOS_SOURCE_DIR"
	EnvReviewKeyDir     = "MAGOS_REVIEW_KEY_DIR"
	// EnvProbe is a probe's run ID. EnvRun then names its basis, and EnvAnswerFile its termination message.
	EnvProbe      = "MAGOS_PROBE"
	EnvAnswerFile = "MAGOS_ANSWER_FILE"
	// EnvPackages lists the folders that hold tool packages, as PATH does.
	EnvPackages = "MAGOS_PACKAGES"
	// The init container copies mounts to EnvHandoverDir, which the runner empties, and itself to EnvProgramDir.
	EnvHandoverDir = "MAGOS_HANDOVER_DIR"
	EnvProgramDir  = "MAGOS_PROGRAM_DIR"
	// EnvRedactPrefix begins the variables that each name a file or folder of values to keep out of logs.
	EnvRedactPrefix = "MAGOS_REDACT_"
	// EnvPolicySelector is there for whoever reads the Job. The runner takes its policies from the Run.
	EnvPolicySelector = "MAGOS_POLICY_SELECTOR"
	// EnvLogLevel is the engine's own.
	EnvLogLevel = "TF_LOG"
	// VariablePrefix begins the variables that the engine reads as input variables.
	VariablePrefix = "TF_VAR_"
)

// ProviderConfigs returns those of a run's providers and of its backend.
func ProviderConfigs(config *api.RunConfig) []api.NamedProviderConfig {
	if config.Backend == nil {
		return config.Providers
	}
	return append(slices.Clone(config.Providers), *config.Backend)
}

// SecretVariables names the environment variables that a run's pods take from single keys of Secrets.
func SecretVariables(config *api.RunConfig) []string {
	var secret []string
	for _, variable := range config.Variables {
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			secret = append(secret, VariablePrefix+variable.Name)
		}
	}
	for _, provider := range ProviderConfigs(config) {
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

// KnownSecrets names the Secret in which a run's pods find, and add to, the values that were ever secret to them.
func KnownSecrets(run *api.Run) string {
	return names.KnownSecrets(names.StateKey(run.Spec.Workspace, &run.Spec.WorkspaceSpec))
}

// EnvFromMount is the variable that says where the Secret of an entry of pod.envFrom is mounted.
func EnvFromMount(index int) string { return EnvRedactPrefix + "ENV_" + strconv.Itoa(index) }

// GitAccessMount is the variable that says where the credentials for an entry of gitAccess are mounted.
func GitAccessMount(index int) string { return "MAGOS_GIT_ACCESS_" + strconv.Itoa(index) }

// GitAccessFault is the key that says, in place of a token, why none could be had.
const GitAccessFault = "fault"

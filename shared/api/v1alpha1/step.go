package v1alpha1

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// StepTime says where in a run a step comes.
//
// +kubebuilder:validation:Enum=BeforeInit;AfterPlan;AfterApply
type StepTime string

// Times of steps. A step that comes AfterPlan is a check.
const (
	BeforeInit StepTime = "BeforeInit"
	AfterPlan  StepTime = "AfterPlan"
	AfterApply StepTime = "AfterApply"
)

// ReportFormat is the form in which a check says what it found.
//
// +kubebuilder:validation:Enum=sarif;conftest;infracost;markdown
type ReportFormat string

// Formats of reports.
const (
	ReportSARIF     ReportFormat = "sarif"
	ReportConftest  ReportFormat = "conftest"
	ReportInfracost ReportFormat = "infracost"
	ReportMarkdown  ReportFormat = "markdown"
)

// Allowance is something that a check goes without unless it asks.
//
// +kubebuilder:validation:Enum=Network;Identity;SensitiveValues;Suppressions
type Allowance string

// Allowances.
const (
	// AllowNetwork lets it open network connections.
	AllowNetwork Allowance = "Network"
	// AllowIdentity gives it the pod's ServiceAccount, and the network.
	AllowIdentity Allowance = "Identity"
	// AllowSensitiveValues gives it the plan's JSON unmasked.
	AllowSensitiveValues Allowance = "SensitiveValues"
	// AllowSuppressions lets a comment in the source waive a finding of a Project's check.
	AllowSuppressions Allowance = "Suppressions"
)

const defaultStepTimeout = 10 * time.Minute

// Step is a command that runs around a plan, in a container of its own.
//
// +kubebuilder:validation:XValidation:rule="self.when == 'AfterPlan' || !(has(self.report) || has(self.enforcement) || has(self.allow))",message="report, enforcement and allow are for a step whose when is AfterPlan"
type Step struct {
	// Name stands for the step in logs and findings.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// When is BeforeInit, to prepare files and variables; AfterPlan, to check the plan; or AfterApply.
	When StepTime `json:"when"`
	// Command is the program and its arguments. $(MAGOS_PLAN_JSON) and the step's other MAGOS_ variables are filled in.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=16384
	Command []string `json:"command"`
	// Image defaults to the runner's. Local mode ignores it, and finds the program on PATH.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Image string `json:"image,omitempty"`
	// Env is added to the step's environment. Names that begin with MAGOS_ are reserved.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`
	// EnvFrom adds whole Secrets and ConfigMaps to the step's environment.
	// +kubebuilder:validation:MaxItems=16
	// +optional
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`
	// Volumes are for this step alone, so no module can read or change them.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=name
	// +optional
	Volumes []StepVolume `json:"volumes,omitempty"`
	// VolumeMounts name the step's volumes or, but for a Project's check, those of the Workspace's pod.
	// +kubebuilder:validation:MaxItems=16
	// +optional
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// Resources are its container's requests and limits.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// TimeoutSeconds is how long the command may take. It defaults to 600.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=86400
	// +optional
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`
	// Report is the format of what a check prints, or writes to MAGOS_REPORT. Without it only its exit status counts.
	// +optional
	Report ReportFormat `json:"report,omitempty"`
	// Enforcement is what a check's findings do: Deny, the default, blocks the plan, Audit asks for approval, and
	// Advisory only shows them.
	// +kubebuilder:validation:Enum=Deny;Audit;Advisory
	// +optional
	Enforcement PolicyAction `json:"enforcement,omitempty"`
	// Allow gives a check what it otherwise goes without: Network, Identity, SensitiveValues or Suppressions.
	// +kubebuilder:validation:MaxItems=4
	// +listType=set
	// +optional
	Allow []Allowance `json:"allow,omitempty"`
}

// IsCheck reports a step that judges the plan.
func (s Step) IsCheck() bool { return s.When == AfterPlan }

// CanHold reports a check that can keep a plan from applying.
func (s Step) CanHold() bool { return s.IsCheck() && s.Enforcement != ActionAdvisory }

// Allows is true of everything for a step that is no check.
func (s Step) Allows(wanted Allowance) bool {
	return !s.IsCheck() || slices.Contains(s.Allow, wanted) ||
		(wanted == AllowNetwork && slices.Contains(s.Allow, AllowIdentity))
}

// Timeout is how long the command may take.
func (s Step) Timeout() time.Duration {
	if s.TimeoutSeconds == 0 {
		return defaultStepTimeout
	}
	return time.Duration(s.TimeoutSeconds) * time.Second
}

// StepVolume is a volume of one step.
//
// +kubebuilder:validation:XValidation:rule="[has(self.configMap), has(self.secret), has(self.image), has(self.emptyDir)].exists_one(is, is)",message="set one of configMap, secret, image and emptyDir"
type StepVolume struct {
	// Name is what volumeMounts call it.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// ConfigMap gives a file for each key.
	// +optional
	ConfigMap *corev1.ConfigMapVolumeSource `json:"configMap,omitempty"`
	// Secret gives a file for each key. Its values are masked.
	// +optional
	Secret *corev1.SecretVolumeSource `json:"secret,omitempty"`
	// Image gives an image's files, where the cluster has image volumes.
	// +optional
	Image *corev1.ImageVolumeSource `json:"image,omitempty"`
	// EmptyDir is a folder to write in.
	// +optional
	EmptyDir *corev1.EmptyDirVolumeSource `json:"emptyDir,omitempty"`
}

// Volume is the pod's volume. It shares memory with the step's.
func (v StepVolume) Volume() corev1.Volume {
	return corev1.Volume{Name: v.Name, VolumeSource: corev1.VolumeSource{
		ConfigMap: v.ConfigMap, Secret: v.Secret, Image: v.Image, EmptyDir: v.EmptyDir,
	}}
}

// RunStep is a step as a run has it.
type RunStep struct {
	Step `json:",inline"`

	// Project is where it comes from. It is empty for the Workspace's own.
	// +optional
	Project string `json:"project,omitempty"`
	// Rules stands for the versions of the ConfigMaps that a Project's check reads.
	// +optional
	Rules string `json:"rules,omitempty"`
}

// IsProjectsCheck reports a step of which the Workspace must decide nothing.
func (s RunStep) IsProjectsCheck() bool { return s.IsCheck() && s.Project != "" }

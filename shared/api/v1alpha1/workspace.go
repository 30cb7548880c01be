package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Workspace is one Terraform or OpenTofu root module and its state, planned and applied whenever its inputs change.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ws,categories=magos
// +kubebuilder:selectablefield:JSONPath=`.spec.projectRef.name`
// +kubebuilder:selectablefield:JSONPath=`.status.reason`
// +kubebuilder:selectablefield:JSONPath=`.status.due`
// +kubebuilder:selectablefield:JSONPath=`.status.state.lineage`
// +kubebuilder:printcolumn:name="Project",type=string,JSONPath=`.spec.projectRef.name`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Run",type=string,JSONPath=`.status.currentRunID`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.observedRevision`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Workspace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to run and how.
	Spec WorkspaceSpec `json:"spec"`
	// Status says what has run and what the Workspace waits for.
	// +optional
	Status WorkspaceStatus `json:"status,omitzero"`
}

// GetGroupVersionKind lets a Workspace own other objects.
func (*Workspace) GetGroupVersionKind() schema.GroupVersionKind {
	return GroupVersion.WithKind("Workspace")
}

// WorkspaceList is a list of Workspaces.
//
// +kubebuilder:object:root=true
type WorkspaceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Workspace `json:"items"`
}

// WorkspaceSpec says what to run and how.
type WorkspaceSpec struct {
	// ProjectRef names the Project, in this namespace, that lets the Workspace run.
	ProjectRef NameRef `json:"projectRef"`
	// Source says where the root module comes from.
	Source Source `json:"source"`
	// Terraform chooses the engine and its version.
	Terraform Terraform `json:"terraform"`

	// AutoApply applies each plan without waiting for approval.
	// +kubebuilder:default=true
	// +optional
	AutoApply *bool `json:"autoApply,omitempty"`
	// DiscardStalePlan throws a waiting plan away when a commit or a changed variable outdates it.
	// +kubebuilder:default=false
	// +optional
	DiscardStalePlan bool `json:"discardStalePlan,omitempty"`
	// AllowEmpty lets a plan that leaves no resource apply by itself.
	// +optional
	AllowEmpty bool `json:"allowEmpty,omitempty"`
	// Policy limits the changes that a plan may make. observe only reports them.
	// +kubebuilder:default=full-control
	// +optional
	Policy ChangePolicy `json:"policy,omitempty"`
	// DeletionPolicy says whether deleting the Workspace keeps or destroys its infrastructure.
	// +kubebuilder:default=Retain
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
	// Suspend starts nothing new. A running Job finishes.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// Sync schedules drift checks. The reconcile-interval annotation overrides it.
	// +optional
	Sync *Sync `json:"sync,omitempty"`
	// Validation replaces the Project's policy checks. An empty object turns them off.
	// +optional
	Validation *Validation `json:"validation,omitempty"`

	// VariableSetRef lists Variable Sets, read after the Project's. A later set wins.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	VariableSetRef []NameRef `json:"variableSetRef,omitempty"`
	// Values are typed input variables, which win over Variable Sets and var files. A string may hold
	// ${{ tfworkspace:NAME:outputs.KEY }} or ${{ secret:NAME.KEY }}.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Values *runtime.RawExtension `json:"values,omitempty"`
	// Files are written into the root module before it is planned.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Files []File `json:"files,omitempty"`
	// Context names the ProviderConfigs that configure providers and the backend.
	// +optional
	Context *Context `json:"context,omitempty"`
	// Backend configures where state lives. A module with no backend keeps it in a Secret in this namespace.
	// +optional
	Backend *Backend `json:"backend,omitempty"`
	// StateKey identifies the state in the default backend and in a ProviderConfig's. It defaults to the Workspace's
	// name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
	// +optional
	StateKey string `json:"stateKey,omitempty"`

	// ServiceAccountName is the account of the runner pods, and so their cloud identity.
	// +kubebuilder:default=magos-job
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Annotations are put on the plan and apply pods.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// Plan holds settings for the plan Job alone.
	// +optional
	Plan *JobSettings `json:"plan,omitempty"`
	// Apply holds settings for the apply Job alone.
	// +optional
	Apply *JobSettings `json:"apply,omitempty"`
	// Pod overrides parts of both runner pods.
	// +optional
	Pod *PodOverrides `json:"pod,omitempty"`
}

// NameRef names an object in the same namespace.
type NameRef struct {
	// Name is the object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// Source is a git repository, inline files or a module address.
//
// +kubebuilder:validation:XValidation:rule="[has(self.repoURL), has(self.inline), has(self.module)].filter(x, x).size() == 1",message="set exactly one of repoURL, inline and module"
// +kubebuilder:validation:XValidation:rule="has(self.repoURL) == has(self.targetRevision)",message="repoURL and targetRevision go together"
type Source struct {
	// RepoURL is the git repository's HTTPS or SSH address.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	RepoURL string `json:"repoURL,omitempty"`
	// TargetRevision is a branch, a tag or a commit.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	TargetRevision string `json:"targetRevision,omitempty"`
	// Path is the root module's folder, from the repository's root.
	// +kubebuilder:default=.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Path string `json:"path,omitempty"`
	// WatchPaths are further files and folders, from the repository's root, whose change starts a run.
	// "." makes every commit start one.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	WatchPaths []string `json:"watchPaths,omitempty"`
	// Inline holds the root module itself.
	// +optional
	Inline *InlineModule `json:"inline,omitempty"`
	// Module is a module address that the engine can download, used as the root module.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	Module string `json:"module,omitempty"`
}

// InlineModule is a root module written in place.
type InlineModule struct {
	// Files maps file names, such as main.tf, to their text. With no files nothing runs.
	// +kubebuilder:validation:MaxProperties=256
	// +optional
	Files map[string]string `json:"files,omitempty"`
}

// Engine is the program that plans and applies.
//
// +kubebuilder:validation:Enum=terraform;opentofu
type Engine string

// Engines.
const (
	EngineTerraform Engine = "terraform"
	EngineOpenTofu  Engine = "opentofu"
)

// Terraform chooses the engine.
type Terraform struct {
	// Engine is terraform or opentofu.
	// +kubebuilder:default=terraform
	// +optional
	Engine Engine `json:"engine,omitempty"`
	// Version is the engine's exact version, such as 1.11.5. No other is ever run.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.trim().matches('^v?[0-9]+[.][0-9]+[.][0-9]+(-[0-9A-Za-z]+)?$')",message="give one exact version, such as 1.11.5, and not a range"
	Version string `json:"version"`
	// Workspace is the engine's named workspace. One that does not exist is planned as new, and the apply creates it.
	// +kubebuilder:validation:MaxLength=90
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9._-]*$`
	// +optional
	Workspace string `json:"workspace,omitempty"`
	// VarFiles are var files, from the repository's root. A later one wins.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	VarFiles []string `json:"varFiles,omitempty"`
	// TfvarsPath is a var file, from the repository's root. It wins over varFiles.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	TfvarsPath string `json:"tfvarsPath,omitempty"`
	// Parallelism limits the engine's concurrent operations, in the plan and the apply.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1024
	// +optional
	Parallelism int32 `json:"parallelism,omitempty"`
	// Terragrunt runs the folder as a Terragrunt unit.
	// +optional
	Terragrunt *Terragrunt `json:"terragrunt,omitempty"`
}

// DefaultWorkspace is the engine's workspace when none is named.
const DefaultWorkspace = "default"

// NamedWorkspace is empty for the default workspace, however that is spelt.
func (t Terraform) NamedWorkspace() string {
	if t.Workspace == DefaultWorkspace {
		return ""
	}
	return t.Workspace
}

// Terragrunt chooses its version.
type Terragrunt struct {
	// Version is Terragrunt's exact version, such as 1.0.6.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.trim().matches('^v?[0-9]+[.][0-9]+[.][0-9]+(-[0-9A-Za-z]+)?$')",message="give one exact version, such as 1.0.6, and not a range"
	Version string `json:"version"`
}

// ChangePolicy limits the actions of a plan.
//
// +kubebuilder:validation:Enum=observe;observe-only;create-only;apply;create-update-only;full-control
type ChangePolicy string

// Change policies. observe-only is observe, and create-update-only is apply.
const (
	PolicyObserve          ChangePolicy = "observe"
	PolicyObserveOnly      ChangePolicy = "observe-only"
	PolicyCreateOnly       ChangePolicy = "create-only"
	PolicyApply            ChangePolicy = "apply"
	PolicyCreateUpdateOnly ChangePolicy = "create-update-only"
	PolicyFullControl      ChangePolicy = "full-control"
)

// Level orders policies by what they allow: 0 nothing, 1 create, 2 update, 3 delete. An unknown one allows nothing.
func (p ChangePolicy) Level() int {
	switch p {
	case PolicyCreateOnly:
		return 1
	case PolicyApply, PolicyCreateUpdateOnly:
		return 2
	case PolicyFullControl:
		return 3
	default:
		return 0
	}
}

// DeletionPolicy says what deleting a Workspace does to its infrastructure.
//
// +kubebuilder:validation:Enum=Retain;Destroy
type DeletionPolicy string

// Deletion policies.
const (
	DeletionRetain  DeletionPolicy = "Retain"
	DeletionDestroy DeletionPolicy = "Destroy"
)

// Sync schedules drift checks.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.period) && has(self.schedule))",message="set period or schedule, not both"
type Sync struct {
	// Enabled turns drift checks on.
	// +kubebuilder:default=true
	// +optional
	Enabled *bool `json:"enabled,omitempty"`
	// Period is the time between checks, such as 90s, 30m, 6h or 1d.
	// +kubebuilder:validation:Pattern=`^[0-9]+[smhd]$`
	// +kubebuilder:validation:MaxLength=16
	// +optional
	Period string `json:"period,omitempty"`
	// Schedule is a cron expression. It may begin with seconds, and may use L and #.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Schedule string `json:"schedule,omitempty"`
	// Timezone is the schedule's IANA time zone. It defaults to UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Timezone string `json:"timezone,omitempty"`
	// Policy limits what a drift check may change. It defaults to spec.policy and never exceeds it.
	// +optional
	Policy ChangePolicy `json:"policy,omitempty"`
}

// Validation selects the policies that check each plan.
type Validation struct {
	// PolicySelector selects ValidatingPolicies by label. An empty selector selects all of them.
	// +optional
	PolicySelector *metav1.LabelSelector `json:"policySelector,omitempty"`
}

// File is written into the root module.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.content) && has(self.binaryContent))",message="set content or binaryContent, not both"
type File struct {
	// Destination is the file's path, from the root module's folder.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Destination string `json:"destination"`
	// Content is the file's text.
	// +optional
	Content string `json:"content,omitempty"`
	// BinaryContent is the file's bytes, in base64.
	// +optional
	BinaryContent []byte `json:"binaryContent,omitempty"`
}

// Context names ProviderConfigs in the same namespace.
type Context struct {
	// Providers each configure one provider.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Providers []NameRef `json:"providers,omitempty"`
	// Backend configures the state backend.
	// +optional
	Backend *NameRef `json:"backend,omitempty"`
}

// Backend configures where state lives.
type Backend struct {
	// Type, such as s3, replaces the module's own backend block.
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9_]*$`
	// +optional
	Type string `json:"type,omitempty"`
	// ConfigFiles are files of backend settings, from the repository's root. A later one wins, then config.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	ConfigFiles []string `json:"configFiles,omitempty"`
	// Config holds backend settings, as -backend-config would. Pass credentials through pod.env instead.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Config *runtime.RawExtension `json:"config,omitempty"`
}

// JobSettings apply to one of the two Jobs.
type JobSettings struct {
	// Annotations are put on this Job's pod, and win over spec.annotations.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// TimeoutSeconds is how long the Job may run before the engine is asked to stop. It defaults to 86400.
	// +kubebuilder:validation:Minimum=1
	// +optional
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`
	// ServiceAccountName is this Job's account, in place of spec.serviceAccountName.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
}

// PodOverrides change the runner pods.
type PodOverrides struct {
	// Image replaces the runner image. Build it from the runner image.
	// +optional
	Image string `json:"image,omitempty"`
	// ImagePullSecrets are used to pull the image.
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Resources are the runner container's requests and limits.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Env is added to the engine's environment. Names that begin with MAGOS_ are reserved.
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`
	// EnvFrom adds whole Secrets and ConfigMaps to the engine's environment.
	// +optional
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`
	// Volumes are added to the pod.
	// +optional
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// VolumeMounts are added to the runner container.
	// +optional
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// Labels are added to the pod.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// NodeSelector limits the nodes that the pod may run on.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Tolerations let the pod run on tainted nodes.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity holds the pod's scheduling rules.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// PriorityClassName is the pod's priority class.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// TerminationGracePeriodSeconds is how long an interrupted engine has to save its state and free its lock.
	// +kubebuilder:validation:Minimum=1
	// +optional
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
}

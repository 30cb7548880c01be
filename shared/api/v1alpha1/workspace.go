package v1alpha1

import (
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
	// Validation replaces the Project's. An empty object turns that off, but never its requiredValidation.
	// +optional
	Validation *Validation `json:"validation,omitempty"`
	// Steps run after the Project's, and replace none of those.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=name
	// +optional
	Steps []Step `json:"steps,omitempty"`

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

// Observes reports a policy that allows nothing, under either of its names.
func (p ChangePolicy) Observes() bool { return p.Level() == 0 }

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
	// Policy limits what a drift check may change, and never exceeds spec.policy. Unless it is full-control, a check
	// that would delete or replace something waits for approval.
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

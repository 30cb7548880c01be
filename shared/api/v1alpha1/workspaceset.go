package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// WorkspaceSet follows a repository, and keeps a Workspace for each root module and Terragrunt unit in it.
// It never destroys anything, and deleting it leaves those Workspaces as they are.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=wss,categories=magos
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Workspaces",type=integer,JSONPath=`.status.workspaces`
// +kubebuilder:printcolumn:name="Commit",type=string,JSONPath=`.status.commit`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkspaceSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says where to look, and how the Workspaces run.
	Spec WorkspaceSetSpec `json:"spec"`
	// Status says what was found.
	// +optional
	Status SyncStatus `json:"status,omitzero"`
}

// WorkspaceSetList is a list of WorkspaceSets.
//
// +kubebuilder:object:root=true
type WorkspaceSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WorkspaceSet `json:"items"`
}

// WorkspaceSetSpec says where to look, and how the Workspaces run.
type WorkspaceSetSpec struct {
	// RepoURL is the git repository's HTTPS or SSH address.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	RepoURL string `json:"repoURL"`
	// TargetRevision is a branch, a tag or a commit.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	TargetRevision string `json:"targetRevision"`
	// Paths are patterns, such as envs/* or **/prod, of the folders in or under which roots are taken. The default is
	// the whole repository.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Paths []string `json:"paths,omitempty"`
	// Exclude are patterns of folders to leave out.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Exclude []string `json:"exclude,omitempty"`
	// Template is what every Workspace starts from.
	Template WorkspaceTemplate `json:"template"`
	// Overrides give some roots settings or named workspaces of their own. A later one wins.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Overrides []RootOverride `json:"overrides,omitempty"`
	// AllowEmpty lets a repository with no roots remove every Workspace. Without it such a repository removes none.
	// +optional
	AllowEmpty bool `json:"allowEmpty,omitempty"`
	// Suspend stops following the repository. The Workspaces stay, and keep running.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// WorkspaceTemplate is a Workspace without its name and its source.
type WorkspaceTemplate struct {
	// Metadata is put on every Workspace.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`
	// Spec is a Workspace's, but that policy defaults to observe. The engine and the versions count where the
	// repository names none.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec runtime.RawExtension `json:"spec"`
}

// RootOverride is what some of a set's roots have of their own.
//
// +kubebuilder:validation:XValidation:rule="has(self.template) || has(self.workspaces)",message="set template, workspaces or both"
// +kubebuilder:validation:XValidation:rule="has(self.paths) || has(self.roots)",message="set paths or roots"
// +kubebuilder:validation:XValidation:rule="!has(self.roots) || has(self.template)",message="roots needs a template"
type RootOverride struct {
	// Paths are patterns of the folders in or under which it applies.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=512
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Paths []string `json:"paths,omitempty"`
	// Roots are single roots to which the template applies, besides those of paths. Each is the exact value of a
	// member's annotation set.magosproject.io/root.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=512
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Roots []string `json:"roots,omitempty"`
	// Workspaces are named workspaces of those roots. Without a template, each gets a Workspace, and the default one
	// only if it is listed. With a template, they only select among the roots that there are.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=90
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z0-9_][A-Za-z0-9._-]*$`
	// +optional
	Workspaces []string `json:"workspaces,omitempty"`
	// Template is laid over the set's. If this override names workspaces, it is only for those.
	// +optional
	Template *PartialTemplate `json:"template,omitempty"`
}

// PartialTemplate is the part of a template that differs.
type PartialTemplate struct {
	// Metadata is added to the template's.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`
	// Spec is merged into the template's: an object key by key, while a list replaces the template's list.
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Spec *runtime.RawExtension `json:"spec,omitempty"`
}

// TemplateMetadata is a template's labels and annotations.
type TemplateMetadata struct {
	// Labels are put on every Workspace.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are put on every Workspace.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Labels and annotations of a discovered Workspace. Every key that begins with SetPrefix belongs to discovery.
const (
	SetPrefix = "set.magosproject.io/"
	// LabelSetOrder counts from 1 the groups in which atlantis.yaml has the roots run, for a Rollout to select.
	LabelSetOrder = SetPrefix + "order"
	// AnnotationSetRoot tells a root from every other of its repository.
	AnnotationSetRoot = SetPrefix + "root"
	// AnnotationSetLikeness holds hashes by which a root is known again after a move.
	AnnotationSetLikeness = SetPrefix + "likeness"
	// AnnotationSetFormerLikeness is "<run ID>/<hashes>" of what that run applied, if the folder is now unlike it.
	AnnotationSetFormerLikeness = SetPrefix + "former-likeness"
	// AnnotationSetLabels and AnnotationSetAnnotations list the keys that came from the template and the overrides.
	AnnotationSetLabels      = SetPrefix + "labels"
	AnnotationSetAnnotations = SetPrefix + "annotations"
)

// WhereToSet ends advice to set a field of the spec. A WorkspaceSet or a ClaimSource would undo an edit of the
// Workspace itself.
func (w *Workspace) WhereToSet() string {
	switch {
	case w.DeletionTimestamp != nil || w.IsRemoved():
		return ""
	case w.Labels[LabelWorkspaceSet] != "":
		return " in the template or the overrides of WorkspaceSet " + w.Labels[LabelWorkspaceSet]
	case w.Labels[LabelClaimSource] != "":
		return " in its claim"
	default:
		return ""
	}
}

package v1alpha1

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

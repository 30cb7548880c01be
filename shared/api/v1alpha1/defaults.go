package v1alpha1

// Defaults are settings for the Workspaces of a Project, or of the install. A Workspace's own win key by key, and a
// Project's win over the install's.
type Defaults struct {
	// ServiceAccountName is the account of a Workspace that leaves its own at magos-job.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Plan holds settings for the plan Job alone.
	// +optional
	Plan *JobSettings `json:"plan,omitempty"`
	// Apply holds settings for the apply Job alone.
	// +optional
	Apply *JobSettings `json:"apply,omitempty"`
	// Pod overrides parts of both runner pods.
	// +optional
	Pod *PodOverrides `json:"pod,omitempty"`
	// Sync schedules drift checks.
	// +optional
	Sync *DefaultSync `json:"sync,omitempty"`
}

// DefaultSync is Sync, but for the API server filling nothing in.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.period) && has(self.schedule))",message="set period or schedule, not both"
type DefaultSync struct {
	// Enabled turns drift checks on or off for a Workspace that has no sync.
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
	// Policy limits what a drift check may change. It never raises a Workspace's policy.
	// +optional
	Policy ChangePolicy `json:"policy,omitempty"`
}

// Inherited is what defaults mean for a Workspace's next run.
type Inherited struct {
	// Settings are the first 100 of those that a default names.
	// +optional
	Settings []Setting `json:"settings,omitempty"`
	// Sync is the Workspace's with the defaults filled in. It is absent when they add nothing.
	// +optional
	Sync *DefaultSync `json:"sync,omitempty"`
}

// MaxSettings bounds Inherited.Settings.
const MaxSettings = 100

// Setting says where one setting comes from. It has no value.
type Setting struct {
	// Name is its path in a spec, such as pod.env[AWS_REGION].
	Name string `json:"name"`
	// From is Workspace, Project or Install.
	From Layer `json:"from"`
	// Shadows are those whose setting of this name loses.
	// +optional
	Shadows []Layer `json:"shadows,omitempty"`
}

// Layer is a place where settings are made.
type Layer string

// Layers, the strongest first.
const (
	LayerWorkspace Layer = "Workspace"
	LayerProject   Layer = "Project"
	LayerInstall   Layer = "Install"
)

package v1alpha1

import corev1 "k8s.io/api/core/v1"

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

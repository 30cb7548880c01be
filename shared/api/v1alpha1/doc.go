// Package v1alpha1 holds the Go types of the magosproject.io/v1alpha1 API.
//
// What the product writes whole is marked atomic. The API server would otherwise list each of its fields again in
// metadata.managedFields, and store and send that too.
//
// +kubebuilder:object:generate=true
// +groupName=magosproject.io
package v1alpha1

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "magosproject.io", Version: "v1alpha1"}

// AddToScheme registers every kind of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Workspace{}, &WorkspaceList{},
		&Project{}, &ProjectList{},
		&Rollout{}, &RolloutList{},
		&Run{}, &RunList{},
		&VariableSet{}, &VariableSetList{},
		&ProviderConfig{}, &ProviderConfigList{},
		&ClaimSource{}, &ClaimSourceList{},
		&WorkspaceSet{}, &WorkspaceSetList{},
		&Notifier{}, &NotifierList{},
		&History{}, &HistoryList{},
		&Inventory{}, &InventoryList{},
		&PullRequest{}, &PullRequestList{},
		&Preview{}, &PreviewList{},
		&LocalPlan{}, &LocalPlanList{},
		&LocalPlanPart{}, &LocalPlanPartList{},
		&Operation{}, &OperationList{},
		&Freeze{}, &FreezeList{},
		&ConsoleSession{}, &ConsoleSessionList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

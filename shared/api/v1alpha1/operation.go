package v1alpha1

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// LabelOperation is on the Run and the Job that read a state. It holds the Operation's name.
const LabelOperation = "magosproject.io/operation"

// AnnotationRequest is a hash of all that an Operation asks for. The CLI and the console know a repeat by it.
const AnnotationRequest = "magosproject.io/request"

// Reasons of an Operation. One that has ended has its run's reason.
const (
	ReasonAwaitingTurn = "AwaitingTurn"
	ReasonTakenUp      = "TakenUp"
	ReasonStateRead    = "StateRead"
	ReasonNotRun       = "NotRun"
)

// Operation asks for one run of a Workspace that is not an ordinary plan and apply. It happens at most once.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:selectablefield:JSONPath=`.spec.workspace`
// +kubebuilder:selectablefield:JSONPath=`.status.result`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name may have 63 characters"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.state) || self.spec.state.store == 'Secret' && self.spec.state.name.startsWith(self.metadata.name + '-pushed-state-')",message="state must be one that magos state push stored for this Operation"
// +kubebuilder:printcolumn:name="Workspace",type=string,JSONPath=`.spec.workspace`
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.requestedBy`
// +kubebuilder:printcolumn:name="Run",type=string,JSONPath=`.status.runID`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Operation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what is asked for, and by whom.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="an Operation cannot be changed: create another"
	Spec OperationSpec `json:"spec"`
	// Status says what became of it.
	// +optional
	Status OperationStatus `json:"status,omitzero"`
}

// OperationList is a list of Operations.
//
// +kubebuilder:object:root=true
type OperationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Operation `json:"items"`
}

// OperationType says what an Operation does.
type OperationType string

// Types of Operation.
const (
	OperationReplace  OperationType = "Replace"
	OperationTarget   OperationType = "Target"
	OperationRefresh  OperationType = "Refresh"
	OperationImport   OperationType = "Import"
	OperationMove     OperationType = "Move"
	OperationRemove   OperationType = "Remove"
	OperationPush     OperationType = "Push"
	OperationRollback OperationType = "Rollback"
	// OperationRead copies the state for the CLI. It changes nothing, so it waits for no run and no approval.
	OperationRead OperationType = "Read"
)

// ReplacesState reports a type that puts a whole other state in the place of the present one.
func (t OperationType) ReplacesState() bool { return t == OperationPush || t == OperationRollback }

// EditsState reports a type that changes the state and no infrastructure, and makes no plan of the engine's.
func (t OperationType) EditsState() bool {
	return t == OperationMove || t == OperationRemove || t.ReplacesState()
}

// Address names a resource or a module, as the engines do.
//
// +kubebuilder:validation:MaxLength=1024
// +kubebuilder:validation:Pattern=`^[\pL_][^\x00-\x1f]*$`
type Address string

// OperationSpec says what is asked for.
//
// +kubebuilder:validation:XValidation:rule="(self.type in ['Replace', 'Target', 'Remove', 'Import', 'Move']) == has(self.addresses)",message="Replace, Target, Remove, Import and Move need addresses, and no other type takes them"
// +kubebuilder:validation:XValidation:rule="!(self.type in ['Import', 'Move']) || !has(self.addresses) || size(self.addresses) == 1",message="Import and Move take one address"
// +kubebuilder:validation:XValidation:rule="!has(self.targets) || self.type in ['Replace', 'Refresh']",message="only Replace and Refresh take targets"
// +kubebuilder:validation:XValidation:rule="(self.type == 'Import') == has(self.importID)",message="Import needs importID, and no other type takes it"
// +kubebuilder:validation:XValidation:rule="(self.type == 'Move') == has(self.to)",message="Move needs to, and no other type takes it"
// +kubebuilder:validation:XValidation:rule="(self.type == 'Push') == has(self.state)",message="Push needs state, and no other type takes it"
// +kubebuilder:validation:XValidation:rule="(self.type == 'Rollback') == has(self.version)",message="Rollback needs version, and no other type takes it"
type OperationSpec struct {
	// Workspace is the Workspace's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Workspace string `json:"workspace"`
	// Type says what is done.
	// +kubebuilder:validation:Enum=Replace;Target;Refresh;Import;Move;Remove;Push;Rollback;Read
	Type OperationType `json:"type"`
	// RequestedBy is your own user name. The admission policy vouches for it.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	RequestedBy string `json:"requestedBy,omitempty"`
	// Addresses are what is replaced, targeted, imported, moved or removed.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Addresses []Address `json:"addresses,omitempty"`
	// Targets limit a Replace or a Refresh.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Targets []Address `json:"targets,omitempty"`
	// ImportID is the provider's ID of what is imported.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	ImportID string `json:"importID,omitempty"`
	// To is the new address of what is moved.
	// +optional
	To Address `json:"to,omitempty"`
	// State is what is pushed.
	// +optional
	State *Artifact `json:"state,omitempty"`
	// Version is what is rolled back to: the ID of a run that edited the state, for the state from before it, or the
	// number of a version in the default backend.
	// +kubebuilder:validation:Pattern=`^([0-9]{1,9}|r[0-9]{1,18}-[0-9a-f]{10})$`
	// +optional
	Version string `json:"version,omitempty"`
}

// RollsBackRun is the ID of the run whose edit a Rollback undoes, or empty.
func (s *OperationSpec) RollsBackRun() string {
	if strings.HasPrefix(s.Version, "r") {
		return s.Version
	}
	return ""
}

// addressKey matches a key in quotes, a short index, or all that follows a bracket which begins neither.
var addressKey = regexp.MustCompile(`\[\s*"(?:[^"\\]|\\.)*"\s*\]|\[(?:[0-9]{1,2}|…)\]|\[.*`)

// shortIndex is too common to be masked anywhere.
var shortIndex = regexp.MustCompile(`^\[[0-9]{1,2}\]$`)

func (a Address) withoutKeys() Address {
	return Address(addressKey.ReplaceAllStringFunc(string(a), func(key string) string {
		if shortIndex.MatchString(key) {
			return key
		}
		return "[…]"
	}))
}

// WithoutSecrets leaves out the addresses' keys and an import's ID, since only a runner can tell which are secret.
func (s *OperationSpec) WithoutSecrets() *OperationSpec {
	safe := s.DeepCopy()
	for _, addresses := range [][]Address{safe.Addresses, safe.Targets} {
		for index, address := range addresses {
			addresses[index] = address.withoutKeys()
		}
	}
	safe.To, safe.ImportID = safe.To.withoutKeys(), ""
	return safe
}

// String says it as the command would, without anything that may be secret.
func (s *OperationSpec) String() string {
	return s.WithoutSecrets().Masked(func(text string) string { return text })
}

// Masked says it as the command would, in up to 200 characters, once mask has seen it whole. An import's ID is left
// out.
func (s *OperationSpec) Masked(mask func(string) string) string {
	words := []string{map[OperationType]string{
		OperationReplace: "replace", OperationTarget: "target", OperationRefresh: "refresh only",
		OperationImport: "import", OperationMove: "state mv", OperationRemove: "state rm", OperationPush: "state push",
		OperationRollback: "state rollback", OperationRead: "state pull",
	}[s.Type]}
	for _, address := range s.Addresses {
		words = append(words, string(address))
	}
	for _, target := range s.Targets {
		words = append(words, "--target", string(target))
	}
	text := mask(strings.TrimSpace(strings.Join(append(words, string(s.To)+s.Version), " ")))
	if short := fmt.Sprintf("%.199s", text); short != text {
		return short + "…"
	}
	return text
}

// OperationStatus says what became of an Operation.
// +structType=atomic
type OperationStatus struct {
	Summary `json:",inline"`

	// RunID is the run that took it up. No other will.
	// +optional
	RunID string `json:"runID,omitempty"`
	// Result is that run's, once it has ended.
	// +optional
	Result Result `json:"result,omitempty"`
	// Description says what was done, as that run masked it.
	// +optional
	Description string `json:"description,omitempty"`
}

// Describe says what it does, and shows no secret.
func (o Operation) Describe() string { return cmp.Or(o.Status.Description, o.Spec.String()) }

// End records an outcome.
func (s *OperationStatus) End(result Result, reason, message string) {
	if s.Result = result; result.Succeeded() {
		s.MarkReady(PhaseApplied, reason, message)
	} else {
		s.MarkFailed(PhaseFailed, reason, message)
	}
}

// TakenOperation is the Operation that a run carries out.
type TakenOperation struct {
	// Name is the Operation's.
	Name string `json:"name"`
	// UID tells it from another of that name.
	UID types.UID `json:"uid"`
	// Spec is a copy. It has requestedBy only if the API server vouched for the name, and the state of a Rollback.
	// In a Workspace's status it lacks the addresses' keys and an import's ID.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec OperationSpec `json:"spec"`
	// Description says what it does, once its plan has masked that.
	// +optional
	Description string `json:"description,omitempty"`
}

// Describe says what it does, and shows no secret.
func (o *TakenOperation) Describe() string { return cmp.Or(o.Description, o.Spec.String()) }

// Type is empty when there is no Operation.
func (o *TakenOperation) Type() OperationType {
	if o == nil {
		return ""
	}
	return o.Spec.Type
}

// FullRun is a run that was no Operation's.
type FullRun struct {
	// Trigger says what started it.
	Trigger Trigger `json:"trigger"`
	// Run is how it ended.
	Run RunProgress `json:"run"`
	// EditedSince is true once an Operation has edited the state, which calls for another.
	// +optional
	EditedSince bool `json:"editedSince,omitempty"`
}

// NewFullRun keeps of an ended run what later decisions need.
func NewFullRun(trigger Trigger, ended *RunProgress) *FullRun {
	run := *ended.DeepCopy()
	run.Watch, run.Tree, run.PlanDigest, run.Requests = nil, "", "", Requests{}
	run.Approval, run.Approvers, run.Warnings = nil, nil, nil
	return &FullRun{Trigger: trigger, Run: run}
}

// GetRun is nil before any full run has ended.
func (r *FullRun) GetRun() *RunProgress {
	if r == nil {
		return nil
	}
	return &r.Run
}

// StandingRun is the latest run or, if that was an Operation's and has ended, the last full run before it. So an
// Operation is not retried, and has neither tried nor applied a commit or an input. Nor does an overtaken probe count.
func (s *WorkspaceStatus) StandingRun() *RunProgress {
	if s.Run.Open() || (s.Run.Work() != RunOperation && !s.Run.IsOvertakenProbe()) {
		return s.Run
	}
	return s.LastFullRun.GetRun()
}

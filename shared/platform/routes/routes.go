// Package routes is the one definition of which events exist and which functions they wake.
// The relay runs it, and the Knative manifests are generated from it.
package routes

import (
	"slices"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/cloudevents/sdk-go/v2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
)

// The functions.
const (
	Workspace   = "workspace"
	Project     = "project"
	VariableSet = "variableset"
	Approval    = "approval"
	GitPush     = "gitpush"
	Claim       = "claim"
	Notify      = "notify"
	PullRequest = "pullrequest"
	Schedule    = "schedule"
	Webhook     = "webhook"
)

// Functions lists all but console and deadletter. Each runs under the ServiceAccount that Account names.
var Functions = []string{
	Workspace, Project, VariableSet, Approval, GitPush, Claim, Notify, PullRequest, Schedule, Webhook,
}

// EventsAccount is the ServiceAccount that watches for the Sources.
const EventsAccount = "magos-events"

// Account names a function's ServiceAccount.
func Account(function string) string { return "magos-" + function }

// A failed delivery is tried again Retries times. The first wait is FirstRetry, and each later one twice as long.
const (
	Retries    = 8
	FirstRetry = 500 * time.Millisecond
)

// SourceExtension is the attribute that holds the name of the Source or Ping that sent an event.
const SourceExtension = "magossource"

// Mode says how much of an object an event carries.
type Mode string

// Modes, as an ApiServerSource spells them.
const (
	Reference Mode = "Reference"
	Resource  Mode = "Resource"
)

// EventType is the type of the event for the verb add, update or delete.
func (m Mode) EventType(verb string) string {
	if m == Reference {
		return "dev.knative.apiserver.ref." + verb
	}
	return "dev.knative.apiserver.resource." + verb
}

// Source is an ApiServerSource.
type Source struct {
	Name    string
	Mode    Mode
	Watches []Watch
}

// Watch selects the objects of one kind. A nil selector takes them all.
type Watch struct {
	APIVersion, Kind string
	Selector         *metav1.LabelSelector
}

// GroupVersionKind is the watched kind.
func (w Watch) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(w.APIVersion, w.Kind)
}

// Ping is a PingSource. Its data is a host.Ping.
type Ping struct {
	Name string
	// Schedule is Period as a cron expression.
	Schedule string
	Period   time.Duration
	Sweep    bool
}

// Trigger sends a function the events that match any of its filters.
type Trigger struct {
	Function string
	Any      []Filter
}

// Filter matches the events that have exactly these values in all of these attributes.
type Filter map[string]string

var (
	ours       = api.GroupVersion.String()
	runnerJobs = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: api.LabelJobType, Operator: metav1.LabelSelectorOpExists},
		{Key: api.LabelPullRequest, Operator: metav1.LabelSelectorOpDoesNotExist},
		// The schedule function follows probes, with one event for each.
		{Key: api.LabelProbe, Operator: metav1.LabelSelectorOpDoesNotExist},
	}}
	gitSecrets = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{
		Key: api.LabelSecretType, Operator: metav1.LabelSelectorOpIn,
		Values: []string{api.SecretTypeRepository, api.SecretTypeForge},
	}}}
	// Our own artifacts, and the state that the engines keep in Secrets, must wake nothing.
	usersOwn = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: api.LabelManagedBy, Operator: metav1.LabelSelectorOpNotIn, Values: []string{api.ManagedBy}},
	}}
	// A Workspace's outputs are ours too, but a VariableSet may refer to them. Unlike artifacts, they belong to no run.
	inputSecrets = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: api.LabelRunID, Operator: metav1.LabelSelectorOpDoesNotExist},
		{Key: "tfstate", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"true"}},
	}}
)

func labelled(key, value string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{key: value}}
}

// Sources are all the watches. Secrets and ConfigMaps appear only in Reference mode.
var Sources = []Source{
	{
		"objects", Resource, []Watch{
			{ours, "Workspace", nil}, {"batch/v1", "Job", runnerJobs}, {"v1", "Pod", runnerJobs},
		},
	},
	{"references", Reference, []Watch{
		{ours, "Project", nil}, {ours, "Rollout", nil}, {ours, "ProviderConfig", nil}, {ours, "VariableSet", nil},
		{ours, "ClaimSource", nil}, {ours, "WorkspaceSet", nil}, {ours, "Notifier", nil},
		{ours, "Operation", nil}, {ours, "Freeze", nil}, {ours, "LocalPlan", nil}, {ours, "LocalPlanPart", nil},
		{"v1", "Secret", inputSecrets}, {"v1", "ConfigMap", usersOwn},
	}},
	{"gates", Reference, []Watch{
		{ours, "Workspace", labelled(api.LabelAwaitingApproval, "true")},
		{"v1", "Secret", gitSecrets},
	}},
	{"members", Resource, []Watch{{ours, "Workspace", labelled(api.LabelInRollout, "true")}}},
	{"consumers", Resource, []Watch{{ours, "Workspace", labelled(api.LabelUsesVariables, "true")}}},
	{"previews", Resource, []Watch{
		{ours, "Workspace", labelled(api.LabelPreviewed, "true")},
		{"batch/v1", "Job", labelled(api.LabelJobType, "preview")},
		{"v1", "Pod", labelled(api.LabelJobType, "preview")},
	}},
}

// Pings are all the timers.
var Pings = []Ping{
	{Name: "tick", Schedule: "* * * * *", Period: time.Minute},
	{Name: "sweep", Schedule: "*/5 * * * *", Period: 5 * time.Minute, Sweep: true},
}

func from(source string) Filter { return Filter{SourceExtension: source} }

func kindFrom(source, kind string) Filter { return Filter{SourceExtension: source, "kind": kind} }

// changesFrom leaves out new Jobs and pods, which decide nothing.
func changesFrom(source string) []Filter {
	return []Filter{
		kindFrom(source, "Workspace"), {SourceExtension: source, "type": Resource.EventType("update")},
		{SourceExtension: source, "type": Resource.EventType("delete")},
	}
}

// Triggers has one entry for each function that receives events.
var Triggers = []Trigger{
	{Workspace, append(changesFrom("objects"),
		kindFrom("references", "Project"), kindFrom("references", "Rollout"),
		kindFrom("references", "ProviderConfig"), kindFrom("gates", "Secret"), kindFrom("references", "Operation"),
		kindFrom("references", "Freeze"),
	)},
	{Project, []Filter{kindFrom("references", "Project"), kindFrom("references", "Rollout"), from("members")}},
	{VariableSet, []Filter{
		kindFrom("references", "VariableSet"), kindFrom("references", "Secret"), kindFrom("references", "ConfigMap"),
		from("consumers"),
	}},
	{Approval, []Filter{kindFrom("gates", "Workspace")}},
	{GitPush, []Filter{{"type": events.TypePush}}},
	{Claim, []Filter{
		kindFrom("references", "ClaimSource"), kindFrom("references", "WorkspaceSet"),
		kindFrom("gates", "Secret"), {"type": events.TypeSourcePushed},
		{SourceExtension: "objects", "kind": "Workspace", "type": Resource.EventType("delete")},
	}},
	{Notify, []Filter{kindFrom("references", "Notifier"), {"type": events.TypeDue}}},
	{PullRequest, append(changesFrom("previews"),
		Filter{"type": events.TypePullRequest}, Filter{"type": events.TypeBasePushed},
		Filter{"type": events.TypePreviewsDue}, kindFrom("references", "LocalPlan"),
		Filter{SourceExtension: "references", "kind": "LocalPlanPart", "type": Reference.EventType("add")},
	)},
	{Schedule, []Filter{from("tick"), from("sweep"), {"type": events.TypeProbeStarted}}},
}

// Matches says whether the event passes the filter.
func (f Filter) Matches(e event.Event) bool {
	for name, want := range f {
		if Attribute(e, name) != want {
			return false
		}
	}
	return true
}

// Attribute returns an event's type or one of its extensions, or "" when it has none of that name.
func Attribute(e event.Event, name string) string {
	if name == "type" {
		return e.Type()
	}
	value, _ := types.ToString(e.Extensions()[name])
	return value
}

// Subscribers returns the functions that an event wakes.
func Subscribers(e event.Event) []string {
	var functions []string
	for _, trigger := range Triggers {
		if slices.ContainsFunc(trigger.Any, func(f Filter) bool { return f.Matches(e) }) {
			functions = append(functions, trigger.Function)
		}
	}
	return functions
}

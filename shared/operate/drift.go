package operate

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorten"
	"github.com/magos-serverless/magos/shared/platform/spreadsheet"
)

// overdueAfter leaves a check that is due the time to wait for a runner, and to run.
const overdueAfter = time.Hour

// DriftState is what is known of a Workspace's drift.
type DriftState string

// States of drift.
const (
	DriftFound DriftState = "drifted"
	// DriftFailed is a Workspace whose latest run failed.
	DriftFailed DriftState = "failed"
	// DriftUnapplied is a plan with changes that no known outside change explains.
	DriftUnapplied DriftState = "unapplied"
	// DriftUnchecked is a Workspace that has had no check, or gets none now.
	DriftUnchecked DriftState = "unchecked"
	DriftClean     DriftState = "clean"
)

// DriftStates lists them, the most urgent first.
var DriftStates = []DriftState{DriftFound, DriftFailed, DriftUnapplied, DriftUnchecked, DriftClean}

// Label names the state for people.
func (s DriftState) Label() string {
	return map[DriftState]string{
		DriftFound: "Drifted", DriftFailed: "Failed", DriftUnapplied: "Not applied", DriftUnchecked: "Not checked",
		DriftClean: "Clean",
	}[s]
}

// Tone is the state of a Workspace that has the same colour.
func (s DriftState) Tone() explain.State {
	return map[DriftState]explain.State{
		DriftFound: explain.Drifted, DriftFailed: explain.Failed, DriftUnapplied: explain.Approval,
		DriftUnchecked: explain.Waiting, DriftClean: explain.Ready,
	}[s]
}

// WorkspaceDrift is one Workspace in the fleet's drift.
type WorkspaceDrift struct {
	Place
	State DriftState `json:"state"`
	// Note says why the Workspace is not clean, or why its list of resources may be behind.
	Note string `json:"note,omitempty"`
	// LastChecked is when a plan last compared the whole module with the infrastructure.
	LastChecked *metav1.Time      `json:"lastChecked,omitempty"`
	Resources   []inventory.Drift `json:"resources,omitempty"`
	// Omitted counts the drifted resources that were left out for size.
	Omitted int `json:"omitted,omitempty"`
}

// FleetDrift has every Workspace, the most urgent first.
type FleetDrift []WorkspaceDrift

// DriftOf judges each Workspace by its status, which runners cannot write, and takes only details from its Inventory.
func DriftOf(stocks []Stock, now time.Time) FleetDrift {
	fleet := FleetDrift{}
	for _, stock := range stocks {
		fleet = append(fleet, stock.drift(now))
	}
	slices.SortStableFunc(fleet, func(a, b WorkspaceDrift) int {
		return cmp.Compare(slices.Index(DriftStates, a.State), slices.Index(DriftStates, b.State))
	})
	return fleet
}

func (s Stock) drift(now time.Time) WorkspaceDrift {
	found, check := WorkspaceDrift{Place: s.place()}, s.Workspace.Status.LastCheck
	found.State, found.Note = doubtOfCheck(s.Workspace, now)
	if check != nil {
		found.LastChecked = &check.Time
	}
	hasChanges := check != nil && check.Unapplied != nil
	// A list that a later, empty plan could not clear is out of date.
	if s.Inventory != nil && (hasChanges || found.State == DriftFailed) {
		var err error
		if found.Resources, err = inventory.UnpackDrift(s.Inventory.Drift); err != nil {
			found.Note = strings.TrimSpace(fmt.Sprintf("%s Its next run will mend this: %v.", found.Note, err))
		}
		found.Omitted = int(s.Inventory.Drift.Omitted)
	}
	switch {
	case len(found.Resources) > 0:
		found.State = DriftFound
	case hasChanges && found.State != DriftFailed:
		planned := strings.TrimSuffix(check.Unapplied.String()+", "+check.Unapplied.Remarks(), ", ")
		found.State = DriftUnapplied
		found.Note = strings.TrimSpace(fmt.Sprintf("Its last full plan had %s. %s", planned, found.Note))
	}
	return found
}

// doubtOfCheck says what keeps the last check from standing for the present. Without anything, the state is clean.
func doubtOfCheck(ws *api.Workspace, now time.Time) (DriftState, string) {
	status := &ws.Status
	check, last := status.LastCheck, status.LastFullRun.GetRun()
	var checked int64
	if check != nil {
		checked = names.RunNumber(check.RunID)
	}
	firstLine := func(message string) string {
		line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
		return shorten.ToRunes(line, 200, shorten.Ellipsis)
	}
	switch {
	case status.Phase == api.PhaseFailed:
		return DriftFailed, "It has failed: " + firstLine(status.Message)
	case last.Result() == api.ResultFailed && last.Number >= checked:
		return DriftFailed, "Its last run failed: " + firstLine(last.Outcome.Message)
	case ws.DeletionTimestamp != nil:
		return DriftUnchecked, "It is being deleted, and gets no checks."
	case ws.IsRemoved():
		return DriftUnchecked, "Its root has gone from git, so nothing checks it."
	case ws.Spec.Suspend:
		return DriftUnchecked, "It is suspended, and gets no checks."
	case check == nil:
		return DriftUnchecked, "No check is on record."
	case last.Result() != "" && last.Number > checked:
		return DriftUnchecked, "Its last run made no plan: " + firstLine(last.Outcome.Message)
	case status.AwaitingApproval != nil:
		return DriftUnchecked, "A plan waits for approval, and no check runs until it is decided."
	case status.NextReconcileTime == nil:
		return DriftUnchecked, "It has no drift checks, and is planned only when something changes."
	case now.Sub(status.NextReconcileTime.Time) > overdueAfter:
		return DriftUnchecked, fmt.Sprintf("A check was due %s. Run magos why %s.",
			explain.Relative(status.NextReconcileTime.Time, now), ws.Name)
	default:
		return DriftClean, ""
	}
}

// Counts has how many Workspaces are in each state.
func (f FleetDrift) Counts() map[DriftState]int {
	counts := map[DriftState]int{}
	for _, one := range f {
		counts[one.State]++
	}
	return counts
}

// DriftRows say what differs in a resource, from the last apply's value to the present one.
func DriftRows(drift inventory.Drift) []explain.PlanRow {
	return explain.PlanSections(&planview.Plan{Drift: []planview.Resource{drift.Resource}})[0].Entries[0].Rows
}

// DriftVerb says what happened to a resource.
func DriftVerb(drift inventory.Drift) string {
	if drift.Action == planview.ActionDelete {
		return "deleted"
	}
	return "changed"
}

// WriteCSV writes a row for each drifted resource, and one for each Workspace that has none.
func (f FleetDrift) WriteCSV(w io.Writer) error {
	rows := [][]string{
		{"namespace", "workspace", "state", "lastChecked", "note", "address", "change", "since", "differences"},
	}
	for _, one := range f {
		checked, note := "", one.Note
		if one.LastChecked != nil {
			checked = one.LastChecked.UTC().Format(time.RFC3339)
		}
		if one.Omitted > 0 {
			note = strings.TrimSpace(fmt.Sprintf("%s %d more are left out for size.", note, one.Omitted))
		}
		start := []string{one.Namespace, one.Workspace, string(one.State), checked, note}
		if len(one.Resources) == 0 {
			rows = append(rows, append(start, "", "", "", ""))
		}
		for _, drift := range one.Resources {
			var differences []string
			for _, a := range drift.Attributes {
				differences = append(differences, fmt.Sprintf("%s: %s -> %s", a.Path, a.Before, a.After))
			}
			rows = append(rows, slices.Concat(start, []string{
				drift.Address, DriftVerb(drift), drift.Since.UTC().Format(time.RFC3339),
				strings.Join(differences, "\n"),
			}))
		}
	}
	return spreadsheet.Write(w, rows)
}

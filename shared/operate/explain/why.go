package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Explanation says why an object is as it is. Its texts may quote users' modules: see Printable.
type Explanation struct {
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	State     State     `json:"state"`
	Phase     api.Phase `json:"phase,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Message   string    `json:"message,omitempty"`
	Meaning   string    `json:"meaning"`
	Remedy    string    `json:"remedy,omitempty"`
	Commands  []string  `json:"commands,omitempty"`
	LastRun   *LastRun  `json:"lastRun,omitempty"`
	// Change names what a Rollout is rolling out.
	Change string `json:"change,omitempty"`
	// Steps say which commit each member of a Rollout is at.
	Steps []string `json:"steps,omitempty"`
	// Next says what starts the next run, or what blocks it.
	Next     string   `json:"next,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Findings and Cost are those of the latest plan.
	Findings []api.Finding `json:"findings,omitempty"`
	Cost     *api.Cost     `json:"cost,omitempty"`
	// Tools says where the latest run got each provider and program.
	Tools []string `json:"tools,omitempty"`
	// Reads says whose states it reads.
	Reads []string `json:"reads,omitempty"`
	// Follows names the pull request whose files it runs in place of its base's.
	Follows *api.Following `json:"follows,omitempty"`
	// Frozen says what stops its applies.
	Frozen *api.Frozen `json:"frozen,omitempty"`
	// NotReleased says why the review of a merged pull request has not released the plan that waits.
	NotReleased []string `json:"notReleased,omitempty"`
}

// LastRun is a Workspace's latest run, finished or not.
type LastRun struct {
	ID      string      `json:"id"`
	Trigger api.Trigger `json:"trigger"`
	Cause   string      `json:"cause"`
	Commit  string      `json:"commit,omitempty"`
	Stage   api.Stage   `json:"stage"`
	Result  api.Result  `json:"result,omitempty"`
	// Probe says what became of a drift check that began as one.
	Probe string `json:"probe,omitempty"`
}

// Object explains any object from its status alone.
func Object(kind string, meta *metav1.ObjectMeta, summary *api.Summary) Explanation {
	return object(kind, meta, summary, values{"NAME": meta.Name})
}

func object(kind string, meta *metav1.ObjectMeta, summary *api.Summary, own values) Explanation {
	reason, known := Lookup(kind, summary.Reason)
	switch {
	case summary.Reason == "":
		reason = Reason{Meaning: "No function has handled it yet.", Commands: []string{"magos check --probe"},
			Remedy: "That takes seconds. If it stays so, the functions are not running, get no events, " +
				"or do not manage this namespace."}
	case !known:
		reason = Reason{
			Meaning: "This release of magos does not know the reason.",
			Remedy:  "Follow the message, and use the release that the cluster runs.",
		}
	}
	e := Explanation{
		Kind: kind, Namespace: meta.Namespace, Name: meta.Name, State: StateOfSummary(summary),
		Phase: summary.Phase, Reason: summary.Reason, Message: summary.Message, Meaning: reason.Meaning,
		Remedy: reason.Remedy,
	}
	for _, command := range reason.Commands {
		e.Commands = append(e.Commands, own.fill(command, meta.Namespace))
	}
	return e
}

// Workspace explains a Workspace. Its runs, which may be left out, let it name the source that changed.
func Workspace(ws *api.Workspace, runs []api.Run, now time.Time) Explanation {
	status := &ws.Status
	own := values{"NAME": ws.Name, "RUN": status.CurrentRunID, "PROJECT": ws.Spec.ProjectRef.Name}
	if lock := status.Recovery.Lock; lock != nil {
		own["LOCK"] = lock.ID
	}
	e := object(KindWorkspace, &ws.ObjectMeta, &status.Summary, own)
	e.State, e.Next, e.Warnings = StateOf(ws), next(ws, now), slices.Clone(status.Warnings)
	e.Tools, e.Findings, e.Cost = tools(status.Footprint), status.PolicyViolations, status.Cost

	e.Follows = status.Follows

	if IsRequested(ws) {
		e.Next = Requested(ws)
	}
	if status.Reason == api.ReasonAwaitingRollout && strings.HasPrefix(status.Message, "Waiting for") {
		e.Meaning = "It waits for its turn in the Rollout."
		e.Remedy = "It goes on by itself. If that takes long, see what holds the earlier step."
		e.Commands = []string{own.fill("magos why rollout/PROJECT", ws.Namespace)}
	}

	if waiting := status.AwaitingApproval; waiting != nil && waiting.Outdated != nil {
		e.Remedy = "The plan is outdated. Ask for a fresh run, " +
			"or read it and acknowledge that to approve it all the same."
		e.Commands = nil
		for _, command := range []string{runAgain, showPlan, approveAnyway, rejectPlan} {
			e.Commands = append(e.Commands, own.fill(command, ws.Namespace))
		}
	}
	if reject := own.fill(rejectPlan, ws.Namespace); status.Run.Open() && status.Run.Stage == api.StagePlanned &&
		!slices.Contains(e.Commands, reject) {
		e.Commands = append(e.Commands, reject)
	}
	e.noteOtherRuns(status)
	e.noteWhoRenders(ws, own)
	// A hold and a suspension outlast the reason that first showed them, and nothing else helps until they are lifted.
	var first []string
	if ws.Spec.Suspend {
		first = append(first, resume)
	}
	if hold := status.Recovery.Hold; hold != nil && !status.Run.Open() {
		own["RUN"] = hold.RunID
		e.Commands = slices.DeleteFunc(e.Commands, func(command string) bool {
			return command == own.fill(runAgain, ws.Namespace)
		})
		if hold.Rescued != nil {
			first = append(first, restoreState)
		} else {
			first = append(first, acceptState)
		}
	}
	for _, command := range slices.Backward(first) {
		if filled := own.fill(command, ws.Namespace); !slices.Contains(e.Commands, filled) {
			e.Commands = slices.Insert(e.Commands, 0, filled)
		}
	}
	if status.Reason != "" && status.ObservedGeneration != ws.Generation && ws.DeletionTimestamp == nil {
		e.Warnings = append(e.Warnings, "The spec has changed since this status was written.")
	}
	if latest := status.Run; latest != nil {
		e.LastRun = &LastRun{
			ID: status.CurrentRunID, Trigger: status.CurrentRunTrigger, Commit: latest.Commit, Stage: latest.Stage,
			Probe:  probeOf(latest),
			Result: latest.Result(),
			Cause: cmp.Or(askedFor(latest.Operation),
				Cause(status.CurrentRunTrigger, latest.Number, latest.Inputs, runs)),
		}
	}
	return e
}

// noteOtherRuns keeps words about an ordinary run from being said of an Operation or a destroy.
func (e *Explanation) noteOtherRuns(status *api.WorkspaceStatus) {
	latest, full := status.Run, status.LastFullRun.GetRun()
	if latest == nil || latest.Outcome == nil {
		return
	}
	showsLatest := status.Reason == latest.Outcome.Reason && strings.HasPrefix(status.Message, latest.Outcome.Message)
	switch {
	case latest.Work() == api.RunDestroy && status.Reason == api.ReasonPlanRejected:
		e.Remedy = "Ask for a fresh run to plan the destroy again."
	case latest.Operation == nil || showsLatest:
	case full != nil && full.Outcome != nil && full.Outcome.Reason == status.Reason:
		e.Meaning = fmt.Sprintf("The latest run was an Operation, which ended as %s. Of the last full run, #%d: %s",
			latest.Result(), full.Number, e.Meaning)
	}
}

// noteWhoRenders keeps a remedy from advising an edit that a WorkspaceSet or a ClaimSource would undo.
func (e *Explanation) noteWhoRenders(ws *api.Workspace, own values) {
	advisesAnEdit := slices.Contains(e.Commands, own.fill(editWorkspace, ws.Namespace)) ||
		namesAField.MatchString(e.Remedy)
	if !advisesAnEdit || ws.WhereToSet() == "" {
		return
	}
	others := "suspend"
	if ws.Labels[api.LabelWorkspaceSet] != "" {
		others = "suspend and stateKey"
	}
	e.Remedy += " Set any field but " + others + ws.WhereToSet() + ", since an edit of the Workspace is refused."
}

var namesAField = regexp.MustCompile(`allowEmpty|sync\.policy|spec\.policy|pod\.[a-z]`)

// Requested says when a run that has been asked for will start.
func Requested(ws *api.Workspace) string {
	const asked = "A run has been asked for. "
	switch status := &ws.Status; {
	case ws.Spec.Suspend || status.Recovery.Hold != nil:
		return asked + next(ws, time.Time{})
	case status.Run.HasJob():
		return asked + "It starts when run " + status.CurrentRunID + " has ended."
	case StateOfSummary(&status.Summary) == Ready || status.AwaitingApproval != nil ||
		status.Run != nil && status.Run.Outcome != nil && status.Run.Outcome.Reason == status.Reason:
		return asked + "It starts as soon as it may."
	default:
		return strings.TrimSpace(asked + "It starts when nothing holds it any more. " + status.Message)
	}
}

func next(ws *api.Workspace, now time.Time) string {
	status := &ws.Status
	switch latest := status.StandingRun(); {
	case status.Reason == api.ReasonRemoved:
		return "Nothing is applied, checked or destroyed until someone decides, or the root comes back."
	case ws.Spec.Suspend:
		return strings.TrimSpace("Nothing starts until it is resumed. " + OnResume(ws))
	case status.AwaitingApproval != nil:
		return "Nothing applies until run " + status.AwaitingApproval.RunID + " is approved."
	case latest.HasJob():
		return "No other run starts until this one has ended."
	case status.Reason == api.ReasonFrozen && status.Run.GetOperation() != nil:
		return "Run " + status.CurrentRunID + " applies when the freeze ends. " +
			"A change of its inputs ends the Operation."
	case status.Reason == api.ReasonFrozen:
		return "Run " + status.CurrentRunID + " applies when the freeze ends. A change of its inputs makes a new plan."
	case status.NextOperation != "" && status.Recovery.Hold == nil:
		return "Operation " + status.NextOperation + " is next, once any cause above is gone."
	case status.Recovery.Hold != nil && !latest.Open():
		return "Nothing runs until someone has decided about the state."
	case status.Reason == api.ReasonAwaitingPullRequest:
		return "No commit of its base runs while it follows the pull request."
	case status.Reason == api.ReasonStateInUse:
		return "It runs again when the state's owner has gone, or when its own inputs change."
	case status.Reason == api.ReasonSuperseded:
		return "A new run is about to start."
	case latest != status.Run && status.Run.Outcome.Reason == status.Reason && status.Phase == api.PhaseFailed:
		return "The Operation is not tried again. A changed input, a drift check or a request starts a full run."
	case latest == nil || latest.Outcome == nil ||
		(latest.Outcome.Reason != status.Reason && status.Reason != api.ReasonSuspended):
		return "It goes on by itself once the cause above is gone."
	// A retry or a drift check that has to wait leaves the last result in the status, so these two show nowhere else.
	case ws.Labels[api.LabelQueued] != "":
		return "A run is due, and waits for a free runner slot."
	case ws.DeletionTimestamp == nil && ws.Annotations[api.AnnotationExecutionAllowed] != "true":
		return "Nothing starts until its Project or Rollout lets it run."
	case latest.RetryTime != nil:
		return "A retry " + due(latest.RetryTime.Time, now) + ". A fix starts a run at once."
	case latest.Result() == api.ResultFailed:
		return "A retry is about to be scheduled."
	case status.NextReconcileTime != nil:
		return "A drift check " + due(status.NextReconcileTime.Time, now) + ". A changed input starts a run at once." +
			spacing(status)
	default:
		return "No drift check is scheduled. A changed input or a request starts a run."
	}
}

func due(at, now time.Time) string {
	if at.Before(now.Add(-time.Second)) {
		return "was due " + Relative(at, now)
	}
	return "is due " + Relative(at, now)
}

var causes = map[api.Trigger]string{
	api.TriggerConfiguration: "The spec or a ProviderConfig changed",
	api.TriggerManual:        "Someone asked for a run",
	api.TriggerScheduled:     "A drift check was due",
	api.TriggerRevision:      "A new commit arrived",
	api.TriggerRetry:         "The run before it failed",
	api.TriggerVariables:     "A variable changed",
	api.TriggerDependency:    "An output that it uses changed",
	api.TriggerStateEdit:     "The state was edited",
	api.TriggerPullRequest:   "A pull request asked for it",
	api.TriggerDeletion:      "The Workspace was deleted",
	api.TriggerRestore:       "A destroy needs a plan of what was last applied",
}

// askedFor says what an Operation's run does, and for whom. It is empty for any other run.
func askedFor(operation *api.TakenOperation) string {
	if operation == nil {
		return ""
	}
	return fmt.Sprintf("%s asked for %s", cmp.Or(operation.Spec.RequestedBy, "Someone"), operation.Describe())
}

// CauseOf is Cause for a Run.
func CauseOf(run *api.Run, runs []api.Run) string {
	if operation := run.Spec.Operation.DeepCopy(); operation != nil {
		operation.Description = run.Status.Operation
		return askedFor(operation)
	}
	return Cause(run.Spec.Trigger, run.Spec.Number, run.Spec.Inputs, runs)
}

// Cause says what started the run with this number and these inputs. The Workspace's other runs may be left out.
func Cause(trigger api.Trigger, number int64, inputs api.Inputs, runs []api.Run) string {
	if number == 1 && trigger != api.TriggerRestore {
		return "The Workspace was created"
	}
	before := -1 // Probes leave gaps in the numbers.
	for i, run := range runs {
		if run.Spec.Number < number && (before < 0 || run.Spec.Number > runs[before].Spec.Number) {
			before = i
		}
	}
	if trigger == api.TriggerVariables && before >= 0 {
		var changed []string
		for _, source := range inputs.Sources {
			if !slices.Contains(runs[before].Spec.Inputs.Sources, source) {
				changed = append(changed, source.Kind+" "+source.Name)
			}
		}
		if len(changed) > 0 {
			return strings.Join(changed, " and ") + " changed"
		}
	}
	if cause, known := causes[trigger]; known {
		return cause
	}
	return fmt.Sprintf("Its trigger was %s", trigger)
}

// values replace the placeholders of a command.
type values map[string]string

var (
	placeholder = regexp.MustCompile(`\b(NAME|RUN|LOCK|PROJECT)\b`)
	plainWord   = regexp.MustCompile(`^[\w.:/+=@-]+$`)
)

// fill makes a command that is safe to paste: a lock's ID is whatever its holder wrote.
func (v values) fill(command, namespace string) string {
	return placeholder.ReplaceAllStringFunc(command, func(name string) string {
		if plainWord.MatchString(v[name]) {
			return v[name]
		}
		return "'" + strings.ReplaceAll(Line(v[name]), "'", `'\''`) + "'"
	}) + " -n " + namespace
}

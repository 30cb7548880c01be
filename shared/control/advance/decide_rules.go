package advance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/approvers"
)

// maxApprovers is well above what any rule asks for.
const maxApprovers = 64

// hasLeftAProject reports that another Project than its own may bind the Workspace.
func (f *facts) hasLeftAProject() bool {
	own := f.ws.Spec.ProjectRef.Name
	return slices.ContainsFunc(f.ws.Status.Projects, func(name string) bool { return name != own })
}

// noteProjects keeps a Project that the Workspace has left for as long as it has rules. Otherwise whoever may edit the
// Workspace could leave them behind.
func (d *decider) noteProjects() {
	d.status.Projects = []string{d.ws.Spec.ProjectRef.Name}
	if d.rules != nil {
		for _, project := range d.rules.projects {
			d.status.Projects = union(d.status.Projects, project.Name)
		}
	}
}

// noteFreeze takes an override only for a plan that has been shown.
func (d *decider) noteFreeze() {
	progress := d.status.Run
	if d.rules.frozen != nil && d.planWasShown() {
		progress.OverriddenBy = cmp.Or(progress.OverriddenBy, d.verdict(api.AnnotationOverrideFreeze).by)
	}
	if d.status.Frozen = d.rules.frozen.DeepCopy(); progress.OverriddenBy != "" {
		d.status.Frozen = nil
	}
}

// quorum is what the Projects' rules for approvers make of the saved plan.
type quorum struct {
	// project is the one that asks for most. It is empty when none counts approvers.
	project string
	missing int
	// excluded asked for the Operation and may not approve it. With unknownAsker, nobody can be told from that person.
	excluded     string
	unknownAsker bool
}

func (s situation) quorum() (q quorum) {
	operation := s.current.Run.Operation
	for _, project := range s.rules.projects {
		asks, excluded := project.Spec.Approvals, ""
		missing := approvers.Required(asks, *s.run.Status.Summary, operation != nil)
		if missing == 0 {
			continue
		}
		if operation != nil && asks.ExcludeRequester {
			excluded = operation.Spec.RequestedBy
			q.excluded, q.unknownAsker = excluded, excluded == ""
		}
		if !q.unknownAsker {
			missing -= approvers.Count(asks, s.current.Run.Approvers, excluded)
		}
		if q.project == "" || missing > q.missing {
			q.project, q.missing = project.Name, max(missing, 0)
		}
	}
	return q
}

// countApprovers adds the names of the approval and the review that are in hand.
func (d *decider) countApprovers() {
	var given []string
	if approver := d.verdict(api.AnnotationApproved).by; d.approved() && approver != "" {
		given = append(given, approver)
	}
	if d.reviewed() {
		given = append(given, d.review.Reviewers...)
	}
	progress := d.status.Run
	for _, name := range given {
		if !slices.Contains(progress.Approvers, name) && name != d.quorum().excluded &&
			len(progress.Approvers) < maxApprovers {
			progress.Approvers = append(progress.Approvers, name)
		}
	}
}

// isApprovedEnough goes by the count where a Project has one, and otherwise by any approval.
func (s situation) isApprovedEnough() bool {
	if q := s.quorum(); q.project != "" {
		return q.missing == 0
	}
	return s.approved() || s.reviewed()
}

func (f *facts) approvalAnnotations() string {
	return f.annotation(api.AnnotationApproved) + " " + f.annotation(api.AnnotationApprovedBy)
}

// askForApprovers notes who is still needed, and says it.
func (d *decider) askForApprovers(waiting *api.AwaitingApproval) string {
	q := d.quorum()
	waiting.Needed, waiting.Excluded = int32(q.missing), q.excluded
	if q.project == "" {
		return fmt.Sprintf("To apply it, annotate %s=%s.", api.AnnotationApproved, waiting.RunID)
	}
	if d.approved() {
		waiting.Taken = d.approvalAnnotations()
	}
	if q.unknownAsker {
		return fmt.Sprintf("Project %s excludes whoever asked, who is unknown without the admission policy %s. "+
			"Install it, and ask again.", q.project, authorsPolicy)
	}
	text := fmt.Sprintf("Named approvers still needed for Project %s: %d", q.project, q.missing)
	if q.excluded != "" {
		text += ", other than " + q.excluded
	}
	if given := d.status.Run.Approvers; len(given) > 0 {
		text += ". So far: " + strings.Join(given, ", ")
	}
	return text + ". Use magos approve or the console, since an approval without a name does not count." +
		d.howToLeave(q.project)
}

// howToLeave is empty for the Workspace's own Project.
func (s situation) howToLeave(project string) string {
	if project == s.ws.Spec.ProjectRef.Name {
		return ""
	}
	return fmt.Sprintf(" Project %s binds it until that lists it under released.", project)
}

// Package chat words events for Slack and Teams. Whatever users wrote goes only where neither reads markup.
package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const (
	maxGroups    = 8
	maxLineRunes = 300
	// maxBytes is below the 28 KB that Teams takes.
	maxBytes = 24_000
)

// Event is one thing to tell.
type Event struct {
	Topic api.Topic
	events.Run
}

// group is the events of one topic and one cause.
type group struct {
	heading string
	// lines hold users' text.
	lines []string
	// links hold only names that Kubernetes has checked, and the console's address.
	links []link
}

type link struct{ name, address string }

// headings come in the order of their urgency.
var headings = []struct {
	topic api.Topic
	text  string
}{
	{"failed", "Failed"}, {"awaiting-approval", "Waiting for approval"}, {"drift", "Drift found"},
	{"removed", "Removed from git, and left standing"},
	{"failed-again", "Failed again"}, {"recovered", "Recovered"}, {"applied", "Applied"}, {"approved", "Approved"},
	{"frozen", "Held by a freeze"}, {"overridden", "Let through a freeze"},
	{"still-following", "Still follows a pull request"}, {"following", "Follows a pull request"},
	{"unfollowed", "Follows its base again"},
	{"rejected", "Rejected"}, {"deleted", "Deleted"}, {"suspended", "Suspended"}, {"resumed", "Resumed"},
	{"requested", "Run requested"}, {"observed", "Changes observed"}, {"discarded", "Discarded"},
	{"unchanged", "No changes"}, {"started", "Started"}, {"test", "Test"},
}

// Message is one payload for any number of events.
func Message(kind api.NotifierType, all []Event) (payload []byte) {
	for _, named := range []int{5, 2, 1, 0} {
		title, groups := digest(all, named)
		form := slack
		if kind == api.NotifierTeams {
			form = teams
		}
		payload, _ = json.Marshal(form(title, groups)) // Strings always encode.
		if len(payload) <= maxBytes {
			break
		}
	}
	return payload
}

// digest names at most this many Workspaces in each group. Its title holds no text of users'.
func digest(all []Event, named int) (title string, groups []group) {
	var counts []string
	unshown := 0
	for _, heading := range headings {
		var causes []string
		byCause, total := map[string][]Event{}, 0
		for _, e := range all {
			if e.Topic != heading.topic {
				continue
			}
			cause := e.cause()
			if total++; byCause[cause] == nil {
				causes = append(causes, cause)
			}
			byCause[cause] = append(byCause[cause], e)
		}
		for _, cause := range causes {
			if len(groups) < maxGroups {
				groups = append(groups, groupOf(heading.text, byCause[cause], named))
			} else {
				unshown += len(byCause[cause])
			}
		}
		if total > 0 {
			counts = append(counts, fmt.Sprintf("%s: %d", heading.text, total))
		}
	}
	if unshown > 0 {
		groups = append(groups, group{heading: fmt.Sprintf("And %d more, which magos list shows", unshown)})
	}
	if len(all) == 1 && len(groups) == 1 {
		return groups[0].heading, groups
	}
	return strings.Join(counts, ", "), groups
}

func groupOf(heading string, members []Event, named int) group {
	first := members[0]
	g := group{heading: fmt.Sprintf("%s: %d Workspaces in %s", heading, len(members), first.Namespace)}
	if len(members) == 1 {
		g.heading = fmt.Sprintf("%s: %s/%s", heading, first.Namespace, first.Workspace)
	}
	if cause := first.cause(); cause != "" {
		g.lines = append(g.lines, line(cause))
	}
	// The destructive ones are named first.
	harm := func(e Event) int32 {
		summary := cmp.Or(e.Summary, &api.PlanSummary{})
		return summary.Delete + summary.Replace
	}
	slices.SortStableFunc(members, func(a, b Event) int { return cmp.Compare(harm(b), harm(a)) })
	for _, e := range members[:min(len(members), named)] {
		g.lines = append(g.lines, line(e.describe(len(members) > 1)))
		if resources := e.resources(); resources != "" {
			g.lines = append(g.lines, line(resources))
		}
		if e.Link != "" {
			g.links = append(g.links, link{e.Workspace, e.Link})
		}
		if e.Partial != "" { // A long error would push it off the line.
			g.lines = append(g.lines, line(e.Partial))
		}
	}
	if len(members) > named {
		g.lines = append(g.lines, fmt.Sprintf("And %d more.", len(members)-named))
	}
	return g
}

// cause names no author for a drift check, whose findings are not the commit's doing.
func (e Event) cause() string {
	switch {
	case e.Commit == "":
		return ""
	case e.Trigger == api.TriggerScheduled:
		return fmt.Sprintf("A drift check, at commit %.8s.", e.Commit)
	default:
		return fmt.Sprintf("Commit %.8s by %.60s: %s", e.Commit, e.Author, e.Subject)
	}
}

// resources names what has drifted. A check may also find changes that come from elsewhere, such as a data source.
func (e Event) resources() string {
	switch {
	case len(e.Drift) > 0:
		text := "Changed outside the engine: " + strings.Join(e.Drift, ", ")
		if more := int(cmp.Or(e.Summary, &api.PlanSummary{}).Drifted) - len(e.Drift); more > 0 {
			return fmt.Sprintf("%s and %d more.", text, more)
		}
		return text + "."
	case len(e.Changes) > 0:
		return "Its plan begins: " + strings.Join(e.Changes, ", ") + "."
	default:
		return ""
	}
}

func (e Event) describe(withName bool) string {
	var sentences []string
	if withName {
		sentences = append(sentences, fmt.Sprintf("%.80s:", e.Workspace))
	}
	if e.Operation != "" {
		sentences = append(sentences,
			fmt.Sprintf("%.80s, for %.60s.", e.Operation, cmp.Or(e.RequestedBy, "someone unnamed")))
	}
	if e.Summary != nil && e.Summary.HasChanges {
		sentences = append(sentences, e.Summary.String()+".")
	}
	if summary := e.Summary; summary != nil && summary.FailedChecks+summary.Warnings > 0 {
		sentences = append(sentences,
			api.PlanSummary{FailedChecks: summary.FailedChecks, Warnings: summary.Warnings}.Remarks()+".")
	}
	switch {
	case e.Approved:
		sentences = append(sentences, fmt.Sprintf("Approved by %.80s.", cmp.Or(e.By, "someone unnamed")))
	case e.By != "":
		sentences = append(sentences, fmt.Sprintf("By %.80s.", e.By))
	}
	if e.Summary == nil || !e.Summary.HasChanges || e.Result == api.ResultFailed || e.Result == api.ResultDenied ||
		e.Topic == "frozen" || e.Topic == "overridden" {
		sentences = append(sentences, strings.Replace(e.Message, e.Partial, "", 1))
	}
	return strings.Join(sentences, " ")
}

// line keeps text from passing for another line, or turning the rest of its own around.
func line(text string) string {
	words := strings.FieldsFunc(text, func(char rune) bool {
		return unicode.IsSpace(char) || unicode.In(char, unicode.Cc, unicode.Cf)
	})
	return shorten.ToRunes(strings.Join(words, " "), maxLineRunes, shorten.Ellipsis)
}

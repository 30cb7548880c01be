package outbox

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
)

// Event is a Notice with all that a receiver is told of it.
type Event struct {
	ID     string      `json:"id"`
	Type   string      `json:"type"`
	Time   metav1.Time `json:"time"`
	Number int64       `json:"number"`
	Data   events.Run  `json:"data"`
	// Created is when the Workspace was. One that is created again counts from 1, perhaps within the same second.
	Created metav1.Time `json:"created,omitzero"`
}

func (e Event) compare(other Event) int {
	return cmp.Or(e.Time.Compare(other.Time.Time), e.Created.Compare(other.Created.Time),
		cmp.Compare(e.Number, other.Number))
}

func eventOf(ws *api.Workspace, notice api.Notice, consoleURL string) Event {
	e := Event{ID: notice.ID + "/" + notice.Type, Type: notice.Type, Time: notice.Time, Number: notice.Number}
	e.Created = ws.CreationTimestamp
	e.Data = events.Run{
		Namespace: ws.Namespace, Workspace: ws.Name, Project: ws.Spec.ProjectRef.Name, Trigger: notice.Trigger,
		Commit: notice.Commit, Phase: notice.Phase, Reason: notice.Reason, Message: notice.Message,
		Summary: notice.Summary, Action: notice.Action, Result: notice.Result, By: notice.By, Approved: notice.Approved,
		Subject: notice.Subject, Author: notice.Author, PlanDigest: notice.PlanDigest, Repeat: notice.Repeat,
		Recovered: notice.Recovered, PullRequest: notice.PullRequest, Operation: notice.Operation,
		RequestedBy: notice.RequestedBy, Partial: notice.Partial, Drift: notice.Drift,
	}
	if notice.Type == events.TypeDriftFound {
		e.Data.Changes = notice.Changes
	}
	if notice.Type == events.TypeRunRequested {
		e.ID += "/" + string(notice.Action) // One run may answer several.
	}
	page := "/history?" + url.Values{"namespace": {ws.Namespace}, "workspace": {ws.Name}}.Encode()
	if own := "/workspaces/" + ws.Namespace + "/" + ws.Name; notice.Trigger != "" {
		e.Data.RunID, page = notice.ID, own+"/runs/"+notice.ID
	} else if notice.Type == events.TypeFailed || notice.Type == events.TypeRemoved {
		page = own
	}
	if consoleURL != "" {
		e.Data.Link = strings.TrimRight(consoleURL, "/") + page
	}
	return e
}

// CloudEvent is the same at every attempt.
func (e Event) CloudEvent() event.Event {
	out := event.New()
	out.SetType(e.Type)
	out.SetID(e.ID)
	out.SetSource(fmt.Sprintf("/apis/%s/namespaces/%s/workspaces/%s", api.GroupVersion, e.Data.Namespace,
		e.Data.Workspace))
	out.SetSubject(e.Data.RunID)
	out.SetTime(e.Time.UTC())
	out.SetExtension("namespace", e.Data.Namespace)
	out.SetExtension("workspace", e.Data.Workspace)
	out.SetExtension("project", e.Data.Project)
	_ = out.SetData(event.ApplicationJSON, e.Data) // It always encodes.
	return out
}

// Topics are the names by which a Notifier may ask for the event. The first says best what it is.
func (e Event) Topics() []api.Topic {
	own := api.Topic(e.Type[strings.LastIndex(e.Type, ".")+1:])
	switch {
	case e.Type == events.TypeDriftFound && e.Data.Repeat:
		return nil
	case e.Type == events.TypeDriftFound:
		return []api.Topic{"drift"}
	case e.Type == events.TypeRunFailed && e.Data.Repeat:
		return []api.Topic{"failed-again"}
	case e.Data.Recovered:
		return []api.Topic{"recovered", own}
	default:
		return []api.Topic{own}
	}
}

var defaultTopics = []api.Topic{
	"awaiting-approval", "applied", "failed", "recovered", "drift", "frozen", "overridden", "removed",
	"still-following",
}

func wants(notifier *api.Notifier, ws *api.Workspace, e Event) bool {
	spec, topics := notifier.Spec, notifier.Spec.Events
	if len(topics) == 0 {
		topics = defaultTopics
	}
	// The Notifier's status names a selector that cannot be read.
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(spec.Selector, &metav1.LabelSelector{}))
	return err == nil && selector.Matches(labels.Set(ws.Labels)) &&
		(len(spec.Projects) == 0 || slices.Contains(spec.Projects, ws.Spec.ProjectRef.Name)) &&
		slices.ContainsFunc(e.Topics(), func(topic api.Topic) bool { return slices.Contains(topics, topic) })
}

package routes

import (
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/events"
)

func sent(source, kind, eventType string) event.Event {
	e := event.New()
	e.SetType(eventType)
	e.SetExtension(SourceExtension, source)
	e.SetExtension("kind", kind)
	return e
}

func TestSubscribers(t *testing.T) {
	for name, c := range map[string]struct {
		event event.Event
		want  []string
	}{
		"a changed Workspace wakes workspace": {
			sent("objects", "Workspace", Resource.EventType("update")), []string{Workspace},
		},
		"a deleted Workspace also wakes claim": {
			sent("objects", "Workspace", Resource.EventType("delete")), []string{Workspace, Claim},
		},
		"a deleted Job does not wake claim": {
			sent("objects", "Job", Resource.EventType("delete")), []string{Workspace},
		},
		"a Project wakes its members too": {
			sent("references", "Project", Reference.EventType("add")), []string{Workspace, Project},
		},
		"a Secret wakes only variableset": {
			sent("references", "Secret", Reference.EventType("update")), []string{VariableSet},
		},
		"git credentials wake those who fetch": {
			sent("gates", "Secret", Reference.EventType("update")), []string{Workspace, Claim},
		},
		"a waiting Workspace wakes approval": {
			sent("gates", "Workspace", Reference.EventType("update")), []string{Approval},
		},
		"a push wakes only gitpush": {sent("", "", events.TypePush), []string{GitPush}},
		"a new pod wakes nothing":   {sent("objects", "Pod", Resource.EventType("add")), nil},
		"a sweep wakes schedule": {
			sent("sweep", "", "dev.knative.sources.ping"), []string{Schedule},
		},
		"our own outgoing events wake nothing":      {sent("", "", events.TypeRunApplied), nil},
		"somebody else's source is not our concern": {sent("", "Workspace", Resource.EventType("update")), nil},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, Subscribers(c.event)) })
	}
}

func TestEveryWatchWakesAFunctionAndCarriesNoSecret(t *testing.T) {
	for _, source := range Sources {
		for _, watch := range source.Watches {
			woken := func(verb string) []string {
				return Subscribers(sent(source.Name, watch.Kind, source.Mode.EventType(verb)))
			}
			assert.NotEmpty(t, append(woken("add"), woken("update")...), "%s %s", source.Name, watch.Kind)
			if watch.Kind == "Secret" || watch.Kind == "ConfigMap" {
				assert.Equal(t, Reference, source.Mode)
			}
		}
	}
}

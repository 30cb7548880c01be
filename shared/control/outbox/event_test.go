package outbox

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
)

func TestEventsOfOneSecondKeepTheirOrderWhenAWorkspaceIsCreatedAgain(t *testing.T) {
	event := func(created, number int64) Event {
		ws := &api.Workspace{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.Unix(created, 0)}}
		return eventOf(ws, api.Notice{Record: api.Record{Time: metav1.Unix(100, 0)}, Number: number}, "")
	}
	assert.Negative(t, event(1, 8).compare(event(1, 9)))
	assert.Negative(t, event(1, 9).compare(event(100, 1)))
}

func TestAFaultBeforeAnyRunReachesTheDefaultNotifierAndLinksToItsWorkspace(t *testing.T) {
	ws := &api.Workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "app"}}
	e := eventOf(ws, api.Notice{Type: events.TypeFailed}, "https://console.example.com/")
	assert.True(t, wants(&api.Notifier{}, ws, e))
	assert.Equal(t, "https://console.example.com/workspaces/team/app", e.Data.Link)
}

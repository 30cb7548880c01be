package functions_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/delivery"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/receivers"
	"github.com/magos-serverless/magos/test/support/story"
)

// postOffice has the notify function's rights, and a clock that the test moves.
type postOffice struct {
	*harness.H
	env   host.Env
	now   time.Time
	woken bool
}

func newPostOffice(t *testing.T) *postOffice {
	t.Parallel()
	p := &postOffice{H: harness.New(t), now: time.Now()}
	p.env = p.Env(routes.Notify)
	p.env.Settings.ConsoleURL, p.env.Sink, p.env.Now = "https://console.example", nil, func() time.Time { return p.now }
	p.env.Send = func(context.Context, event.Event) error {
		p.woken = true
		return nil
	}
	return p
}

func (p *postOffice) dispatch(workspace, eventType string, record api.Record) {
	record.ID, record.Time = "r1-"+workspace, metav1.NewTime(p.now)
	ws := &api.Workspace{ObjectMeta: p.Meta(workspace)}
	ws.Labels, ws.Spec.ProjectRef.Name = map[string]string{"tier": workspace[:1]}, "of-"+workspace
	_, err := outbox.New(p.env).Dispatch(p.T.Context(), ws,
		[]api.Notice{{Type: eventType, Trigger: api.TriggerRevision, Record: record}})
	require.NoError(p.T, err)
}

func (p *postOffice) flushAfter(pause time.Duration, notifiers ...*api.Notifier) {
	p.now, p.woken = p.now.Add(pause), false
	for _, notifier := range notifiers {
		require.NoError(p.T, delivery.New(p.env).Flush(p.T.Context(), outbox.ReceiverOf(notifier)))
		p.Get(notifier.Name, notifier)
	}
}

func TestOnePushTo500WorkspacesMakesAHandfulOfChatMessages(t *testing.T) {
	p := newPostOffice(t)
	slack := receivers.Start(t, receivers.Slack)
	notifier := story.Notifier(p.H, "slack", api.NotifierSlack, slack.URL)
	// They end over a quarter of an hour, as under a cap on runners. The tick comes each minute.
	for i := range 500 {
		p.dispatch(fmt.Sprint("w", i), events.TypeRunApplied, api.Record{Commit: "c0ffee"})
		if p.now = p.now.Add(2 * time.Second); p.woken || i%30 == 0 {
			p.flushAfter(0, notifier)
		}
	}
	p.flushAfter(15*time.Minute, notifier)
	told := 0
	for _, body := range slack.Bodies() {
		count := 1
		_, heading, _ := strings.Cut(body, "*Applied: ")
		_, _ = fmt.Sscanf(heading, "%d Workspaces", &count) // A single one is named instead.
		told += count
	}
	assert.Equal(t, 500, told)
	assert.LessOrEqual(t, len(slack.Bodies()), 6)
	t.Logf("%d messages", len(slack.Bodies()))
}

func TestChatsTakeTheLargestAndMostHostileMessage(t *testing.T) {
	p := newPostOffice(t)
	slack, teams := receivers.Start(t, receivers.Slack), receivers.Start(t, receivers.Teams)
	notifiers := []*api.Notifier{
		story.Notifier(p.H, "slack", api.NotifierSlack, slack.URL),
		story.Notifier(p.H, "teams", api.NotifierTeams, teams.URL),
	}
	const markup = "<!channel> <@U1> *bold* [x](https://x.example) <at>all</at>\n"
	p.dispatch("one", events.TypeRunApplied, api.Record{
		Commit: "c0ffee", Subject: markup, Author: "a-committer", By: "an-approver", Approved: true,
		Summary: &api.PlanSummary{HasChanges: true, Create: 3},
	})
	p.flushAfter(0, notifiers...)
	for _, receiver := range []*receivers.Receiver{slack, teams} {
		require.Len(t, receiver.Bodies(), 1)
		for _, part := range []string{
			"Applied: " + p.Namespace + "/one", "3 to create", "*bold*", "a-committer", "Approved by an-approver",
			"https://console.example/workspaces/" + p.Namespace + "/one/runs/r1-one",
		} {
			assert.Contains(t, receiver.Bodies()[0], part)
		}
	}

	long := markup + strings.Repeat("<&𝕏", 300)
	for i := range 60 {
		p.dispatch(fmt.Sprint(strings.Repeat("w", 200), i), events.TypeRunFailed,
			api.Record{Commit: fmt.Sprint(i % 10), Subject: long, Author: long, Message: long, By: long})
	}
	p.flushAfter(time.Hour, notifiers...)
	for _, receiver := range []*receivers.Receiver{slack, teams} {
		require.Len(t, receiver.Bodies(), 2)
		assert.Contains(t, receiver.Bodies()[1], "Failed: 60")
	}
}

func TestANotifierHearsOnlyWhatItsFiltersPick(t *testing.T) {
	p := newPostOffice(t)
	for name, test := range map[string]struct {
		spec   string
		wanted int
	}{
		"default": {`{}`, 3}, "events": {`{"events":["started"]}`, 1}, "projects": {`{"projects":["of-a"]}`, 2},
		"labels": {`{"selector":{"matchLabels":{"tier":"b"}}}`, 1},
	} {
		receiver := receivers.Start(t, receivers.Webhook)
		notifier := story.Notifier(p.H, name, api.NotifierWebhook, receiver.URL)
		require.NoError(t, p.Client.Patch(t.Context(), notifier, []byte(`{"spec":`+test.spec+`}`)))
		defer func() {
			p.flushAfter(0, notifier)
			assert.Len(t, receiver.Bodies(), test.wanted, name)
		}()
	}
	for _, eventType := range []string{events.TypeRunStarted, events.TypeRunAwaitingApproval, events.TypeRunApplied} {
		p.dispatch("a", eventType, api.Record{})
	}
	p.dispatch("b", events.TypeRunFailed, api.Record{})
	p.dispatch("c", events.TypeRunUnchanged, api.Record{})
}

func TestAFailingReceiverIsTriedAsItAsksAndItsLossIsShown(t *testing.T) {
	p := newPostOffice(t)
	receiver, elsewhere := receivers.Start(t, receivers.Anything), receivers.Start(t, receivers.Anything)
	notifier := story.Notifier(p.H, "hook", api.NotifierWebhook, receiver.URL)
	receiver.Instead(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "900")
		http.Error(w, "the answer's body", http.StatusTooManyRequests)
	})
	p.dispatch("a", events.TypeRunApplied, api.Record{})
	p.flushAfter(0, notifier)
	assert.Equal(t, api.ReasonDeliveryFailed, notifier.Status.Reason)
	assert.Contains(t, notifier.Status.LastError, "429")
	assert.NotContains(t, fmt.Sprint(notifier.Status), "body")

	receiver.Instead(nil)
	p.flushAfter(14*time.Minute, notifier)
	assert.Empty(t, receiver.Bodies())
	p.flushAfter(2*time.Minute, notifier)
	assert.Len(t, receiver.Bodies(), 1)
	assert.Equal(t, api.ReasonDelivered, notifier.Status.Reason)

	receiver.Instead(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	p.dispatch("b", events.TypeRunApplied, api.Record{})
	p.flushAfter(23*time.Hour, notifier)
	assert.Zero(t, notifier.Status.Lost)
	p.flushAfter(2*time.Hour, notifier)
	assert.EqualValues(t, 1, notifier.Status.Lost)
	assert.Empty(t, elsewhere.Bodies())
	assert.NotContains(t, fmt.Sprint(notifier.Status, p.Logs()), receivers.URLSecret)
}

func TestAReceiverThatHangsHoldsUpNoOther(t *testing.T) {
	p := newPostOffice(t)
	hanging, sound := receivers.Start(t, receivers.Anything), receivers.Start(t, receivers.Anything)
	reached, release, ended := make(chan bool), make(chan bool), make(chan error)
	hanging.Instead(func(http.ResponseWriter, *http.Request) {
		hanging.Instead(nil)
		reached <- true
		<-release
	})
	stuck := story.Notifier(p.H, "a-stuck", api.NotifierWebhook, hanging.URL)
	other := story.Notifier(p.H, "other", api.NotifierWebhook, sound.URL)
	p.dispatch("a", events.TypeRunApplied, api.Record{})
	go func() { ended <- delivery.New(p.env).Flush(t.Context(), outbox.ReceiverOf(stuck)) }()
	<-reached
	p.dispatch("b", events.TypeRunApplied, api.Record{})
	p.flushAfter(0, stuck, other)
	assert.Len(t, sound.Bodies(), 2)
	assert.Empty(t, hanging.Bodies(), "nothing overtakes the event that is on its way")
	close(release)
	require.NoError(t, <-ended)
	assert.Len(t, hanging.Bodies(), 1)
}

func TestAnOutboxsLossIsRecordedAndARoutineCheckReachesNoNotifier(t *testing.T) {
	p := newPostOffice(t)
	receiver, ws := receivers.Start(t, receivers.Anything), story.Inline(p.H, "app", "")
	notifier := story.Notifier(p.H, "hook", api.NotifierWebhook, receiver.URL, "unchanged")
	p.Create(ws)
	ws.Status.Outbox = api.Outbox{Lost: 7, Notices: []api.Notice{
		{Type: events.TypeRunUnchanged, SinkOnly: true, Record: api.Record{ID: "r1", Time: metav1.Now()}},
	}}
	require.NoError(t, p.Client.UpdateStatus(t.Context(), ws))
	require.NoError(t, outbox.New(p.env).Drain(t.Context(), p.Namespace, "app"))
	p.flushAfter(0, notifier)
	assert.Empty(t, receiver.Bodies())
	assert.Zero(t, story.Current(p.H, "app").Status.Outbox)
	require.Len(t, story.History(p.H, "app"), 1)
	assert.Contains(t, story.History(p.H, "app")[0].Message, "7 events or records")
}

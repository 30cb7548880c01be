package simulation

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/magos-serverless/magos/functions/approval"
	"github.com/magos-serverless/magos/functions/claim"
	"github.com/magos-serverless/magos/functions/gitpush"
	"github.com/magos-serverless/magos/functions/notify"
	"github.com/magos-serverless/magos/functions/project"
	"github.com/magos-serverless/magos/functions/pullrequest"
	"github.com/magos-serverless/magos/functions/schedule"
	"github.com/magos-serverless/magos/functions/variableset"
	"github.com/magos-serverless/magos/functions/workspace"
	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

const (
	longestDelay = 3 * time.Minute
	maxRetries   = 3
)

// selection is one watch of one source.
type selection struct {
	routes.Watch
	source   routes.Source
	selector labels.Selector
	// subscribers is by verb.
	subscribers map[string][]string
}

// selections is routes.Sources by kind. Filters look only at an event's source, kind and verb.
var selections = func() map[string][]selection {
	byKind := map[string][]selection{}
	for _, source := range routes.Sources {
		for _, watched := range source.Watches {
			s := selection{watched, source, labels.Everything(), map[string][]string{}}
			if watched.Selector != nil {
				s.selector, _ = metav1.LabelSelectorAsSelector(watched.Selector) // The tests of routes check them.
			}
			for _, verb := range []string{kube.VerbAdd, kube.VerbUpdate, kube.VerbDelete} {
				s.subscribers[verb] = routes.Subscribers(
					relay.ObjectEvent("", source, watched.GroupVersionKind(), kube.Change{Verb: verb}))
			}
			byKind[watched.Kind] = append(byKind[watched.Kind], s)
		}
	}
	return byKind
}()

func (s selection) selects(obj kube.Object) bool {
	return obj != nil && s.selector.Matches(labels.Set(obj.GetLabels()))
}

// message is an event that is built only if it arrives.
type message struct {
	topic string
	build func() event.Event
}

// announce plays the ApiServerSources.
func (w *world) announce(kind string, before, after kube.Object) {
	encoded := map[kube.Object][]byte{}
	for _, s := range selections[kind] {
		verb, obj := kube.VerbUpdate, after
		switch was, is := s.selects(before), s.selects(after); {
		case !was && !is:
			continue
		case !was:
			verb = kube.VerbAdd
		case !is:
			verb, obj = kube.VerbDelete, before
		}
		w.publish(s.subscribers[verb],
			message{s.source.Name + " " + verb + " " + kind + " " + obj.GetName(), func() event.Event {
				if s.source.Mode == routes.Resource && encoded[obj] == nil {
					encoded[obj] = encode(obj)
				}
				return relay.ObjectEvent("", s.source, s.GroupVersionKind(),
					kube.Change{Verb: verb, Namespace: obj.GetNamespace(), Name: obj.GetName(), Object: encoded[obj]})
			}})
	}
}

// encode leaves out a Job's pod template, which is most of its size.
func encode(obj kube.Object) []byte {
	if job, ok := obj.(*batchv1.Job); ok {
		brief := *job
		brief.Spec.Template = corev1.PodTemplateSpec{}
		obj = &brief
	}
	text, _ := json.Marshal(obj) // API objects always encode.
	return text
}

// send is for the events by which one function wakes another.
func (c client) send(_ context.Context, e event.Event) error {
	if c.task.dead {
		return errDead
	}
	c.publish(routes.Subscribers(e), message{string(e.Data()), func() event.Event { return e }})
	return nil
}

func (w *world) publish(functions []string, m message) {
	m.build = sync.OnceValue(m.build)
	for _, name := range functions {
		hasNoWork := (name == routes.Claim && w.set == nil) || (name == routes.PullRequest && w.forge == nil)
		if hasNoWork || w.chance(w.faults.drop) {
			continue
		}
		w.deliver(name, m, 0)
		if w.chance(w.faults.repeat) {
			w.after(w.upTo(longestDelay), "broker", func() { w.deliver(name, m, 0) })
		}
	}
}

// deliver plays the Broker or, when events are merged, the relay, which keeps the newest on each topic.
func (w *world) deliver(name string, m message, retries int) {
	key, delay := name+" "+m.topic, time.Duration(retries)*time.Second
	if w.chance(w.faults.delay) {
		delay += w.upTo(longestDelay)
	}
	waiting := &m
	if w.mergeEvents && delay == 0 {
		if earlier := w.inbox[key]; earlier != nil {
			*earlier = m
			return
		}
		w.inbox[key], delay = waiting, pick(&w.scheduler, 0, time.Second, time.Second)
	}
	w.inFlight++
	w.schedule(delay, func() {
		if w.inFlight--; w.inbox[key] == waiting {
			delete(w.inbox, key)
		}
		w.handle(name, *waiting, retries)
	})
}

// handle gives each request a replica of its own, so that no lock inside a process can hide a race.
func (w *world) handle(name string, m message, retries int) {
	w.replicas++
	w.spawn(name+"#"+strconv.Itoa(w.replicas), func(t *task) {
		w.logf("gets %s", m.topic)
		if err := w.newHandler(name, client{world: w, task: t})(w.ctx, m.build()); err != nil {
			w.logf("fails: %q", err)
			if retries < maxRetries && name != routes.Schedule && !w.chance(w.faults.drop) {
				w.deliver(name, m, retries+1)
			}
		}
	})
}

func (w *world) newHandler(name string, c client) host.Handler {
	env := host.Env{Client: c, Settings: w.settings, Now: w.now, Send: c.send, Sink: c.hear}
	tracker := func() *reftracker.Tracker {
		tracker := reftracker.New(env)
		tracker.Git = gitClient{c}
		return tracker
	}
	syncer := workspacesync.New(env)
	syncer.Git = gitClient{c}
	switch name {
	case routes.Workspace:
		return workspace.New(env)
	case routes.Project:
		return project.New(env)
	case routes.VariableSet:
		return variableset.New(env)
	case routes.Approval:
		return approval.New(env)
	case routes.GitPush:
		return gitpush.WithTracker(tracker())
	case routes.Schedule:
		return schedule.WithGit(env, tracker(), syncer)
	case routes.Claim:
		return claim.WithSyncer(env, syncer)
	case routes.Notify:
		return notify.New(env)
	case routes.PullRequest:
		return pullrequest.WithOutside(env, outside{c})
	default:
		panic("the simulation has no function " + name)
	}
}

var pingEvents = func() (events []event.Event) {
	for _, ping := range routes.Pings {
		events = append(events, relay.PingEvent(systemNamespace, ping))
	}
	return events
}()

// ping is never dropped, but its request meets faults like any other.
func (w *world) ping(ping routes.Ping) {
	if ping.Sweep && w.sabotage == noSweep {
		return
	}
	w.pings[ping.Name]++
	e := pingEvents[slices.Index(routes.Pings, ping)]
	for _, name := range routes.Subscribers(e) {
		w.handle(name, message{ping.Name, func() event.Event { return e }}, 0)
	}
}

func (w *world) keepPinging(ping routes.Ping) {
	w.after(ping.Period-w.elapsed%ping.Period, ping.Name, func() {
		w.ping(ping)
		w.keepPinging(ping)
	})
}

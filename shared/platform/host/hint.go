package host

import (
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/apimachinery/pkg/util/validation"
)

// TypePing is the type of a PingSource's events.
const TypePing = "dev.knative.sources.ping"

// Ping is the data of a PingSource's events.
type Ping struct {
	// Sweep asks for everything to be checked, and not only what has fallen due.
	Sweep bool `json:"sweep,omitempty"`
	// PeriodSeconds is the time between two pings of this source.
	PeriodSeconds int `json:"periodSeconds"`
}

// Hint names the object that an ApiServerSource event is about.
type Hint struct {
	Kind, Namespace, Name string
	// Gone is true when the object was deleted, or no longer matches the source's selector.
	Gone bool
	// Added is true when it was created, or has begun to match.
	Added bool

	event event.Event
}

// HintOf reads an ApiServerSource event in either mode. It is not ok for any other event, or for impossible names.
func HintOf(e event.Event) (hint Hint, ok bool) {
	attribute := func(name string) string {
		value, _ := e.Extensions()[name].(string)
		return value
	}
	hint = Hint{
		Kind: attribute("kind"), Namespace: attribute("namespace"), Name: attribute("name"),
		Gone: strings.HasSuffix(e.Type(), ".delete"), Added: strings.HasSuffix(e.Type(), ".add"), event: e,
	}
	return hint, strings.HasPrefix(e.Type(), "dev.knative.apiserver.") &&
		len(validation.IsDNS1123Label(hint.Namespace)) == 0 && len(validation.IsDNS1123Subdomain(hint.Name)) == 0
}

// Snapshot decodes the object that a Resource-mode event carries. Anyone may have written it, so it may
// only choose what to read, or show that there is nothing to do. Never act on it.
func (h Hint) Snapshot(into any) bool {
	return strings.HasPrefix(h.event.Type(), "dev.knative.apiserver.resource.") && h.event.DataAs(into) == nil
}

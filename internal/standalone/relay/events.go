package relay

import (
	"encoding/json"
	"math"
	"path"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// ObjectEvent is the event that an ApiServerSource on the API server at host sends for a change.
func ObjectEvent(host string, source routes.Source, kind schema.GroupVersionKind, change kube.Change) event.Event {
	apiVersion := kind.GroupVersion().String()
	data := []byte(change.Object)
	if source.Mode == routes.Reference {
		data, _ = json.Marshal(corev1.ObjectReference{
			APIVersion: apiVersion, Kind: kind.Kind, Namespace: change.Namespace, Name: change.Name,
		})
	}
	e := newEvent(source.Name, source.Mode.EventType(change.Verb), host, data)
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	e.SetSubject(path.Join("/apis", apiVersion, "namespaces", change.Namespace, resource.Resource, change.Name))
	e.SetExtension("apiversion", apiVersion)
	e.SetExtension("kind", kind.Kind)
	e.SetExtension("namespace", change.Namespace)
	e.SetExtension("name", change.Name)
	return e
}

// PingEvent is the event that a PingSource in the namespace sends.
func PingEvent(namespace string, ping routes.Ping) event.Event {
	data, _ := json.Marshal(host.Ping{Sweep: ping.Sweep, PeriodSeconds: int(math.Ceil(ping.Period.Seconds()))})
	return newEvent(ping.Name, host.TypePing,
		path.Join("/apis/v1/namespaces", namespace, "pingsources", ping.Name), data)
}

func newEvent(sourceName, eventType, source string, data []byte) event.Event {
	e := event.New()
	e.SetID(string(uuid.NewUUID()))
	e.SetType(eventType)
	e.SetSource(source)
	e.SetTime(time.Now())
	e.SetExtension(routes.SourceExtension, sourceName)
	e.SetDataContentType(event.ApplicationJSON)
	e.DataEncoded = data
	return e
}

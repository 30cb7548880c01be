package relay

import (
	"encoding/json"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

// scope knows the namespaces that match a selector. A nil scope includes them all.
type scope struct {
	watch kube.Watch

	mutex   sync.RWMutex
	members map[string]bool
}

func newScope(client *kube.REST, selector string, widened func()) (*scope, error) {
	if selector == "" {
		return nil, nil
	}
	if _, err := labels.Parse(selector); err != nil {
		return nil, fmt.Errorf("MAGOS_NAMESPACE_SELECTOR is not a label selector such as team=platform: %w", err)
	}
	s := &scope{members: map[string]bool{}}
	s.watch = kube.Watch{
		Client: client, Kind: corev1.SchemeGroupVersion.WithKind("Namespace"), Labels: selector, MetadataOnly: true,
		List:    true,
		Started: s.reset,
		Changed: func(change kube.Change) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			if change.Verb == kube.VerbDelete {
				delete(s.members, change.Name)
			} else if !s.members[change.Name] {
				s.members[change.Name] = true
				widened()
			}
		},
	}
	return s, nil
}

func (s *scope) reset(existing []json.RawMessage) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	clear(s.members)
	for _, item := range existing {
		var namespace metav1.PartialObjectMetadata
		if json.Unmarshal(item, &namespace) == nil {
			s.members[namespace.Name] = true
		}
	}
}

func (s *scope) includes(namespace string) bool {
	if s == nil {
		return true
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.members[namespace]
}

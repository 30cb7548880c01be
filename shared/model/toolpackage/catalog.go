package toolpackage

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// CatalogName is that of the ConfigMap, in the system namespace, which lists the packages. No run can write it.
const CatalogName = "magos-tool-packages"

const (
	// volumesKey holds the time at which a probe last saw a package mounted as an image volume.
	volumesKey = "image-volumes"
	// usedSuffix ends the key that holds when a package was last given to a pod. It is apart from the entry, so that
	// noting a use can neither bring back a package nor undo its replacement.
	usedSuffix = ".used"
)

// Entry is one package.
type Entry struct {
	api.Tool
	// Image has a digest, so that nothing in the registry can change it. It is empty in local mode.
	Image string    `json:"image,omitempty"`
	Made  time.Time `json:"made"`
	Used  time.Time `json:"-"`
}

// Catalog is the ConfigMap as it was read.
type Catalog struct {
	Exists  bool
	Entries map[api.Tool]Entry
	// VolumesWorked is when image volumes were last seen to work.
	VolumesWorked time.Time
}

// ReadCatalog passes over what it cannot understand, since a missing package only costs a download.
func ReadCatalog(ctx context.Context, reader kube.Reader, namespace string) (Catalog, error) {
	stored, err := kube.Find[corev1.ConfigMap](ctx, reader, namespace, CatalogName)
	if stored == nil {
		return Catalog{}, err
	}
	timeAt := func(key string) (at time.Time) {
		_ = json.Unmarshal([]byte(stored.Data[key]), &at) // Without one it is long ago.
		return at
	}
	catalog := Catalog{Exists: true, Entries: map[api.Tool]Entry{}, VolumesWorked: timeAt(volumesKey)}
	for key, text := range stored.Data {
		var entry Entry
		if json.Unmarshal([]byte(text), &entry) != nil || key != Key(entry.Tool) {
			continue
		}
		if entry.Used = timeAt(key + usedSuffix); entry.Used.Before(entry.Made) {
			entry.Used = entry.Made
		}
		catalog.Entries[entry.Tool] = entry
	}
	return catalog, nil
}

// Editor changes single keys of the catalog, and so needs no condition.
type Editor struct {
	Client    kube.Client
	Namespace string
}

// Create makes the empty catalog.
func (e Editor) Create(ctx context.Context) error {
	return kube.IgnoreExists(e.Client.Create(ctx, e.configMap()))
}

// Put adds or replaces a package.
func (e Editor) Put(ctx context.Context, entry Entry) error {
	return e.set(ctx, map[string]any{Key(entry.Tool): entry})
}

// Drop takes a package out.
func (e Editor) Drop(ctx context.Context, tool api.Tool) error {
	return e.set(ctx, map[string]any{Key(tool): nil, Key(tool) + usedSuffix: nil})
}

// NoteUse keeps packages from being removed.
func (e Editor) NoteUse(ctx context.Context, entries []Entry, now time.Time) error {
	values := map[string]any{}
	for _, entry := range entries {
		values[Key(entry.Tool)+usedSuffix] = now
	}
	return e.set(ctx, values)
}

// NoteVolumesWork is the probe's answer.
func (e Editor) NoteVolumesWork(ctx context.Context, now time.Time) error {
	return e.set(ctx, map[string]any{volumesKey: now})
}

func (e Editor) set(ctx context.Context, values map[string]any) error {
	for key, value := range values {
		if value != nil {
			text, _ := json.Marshal(value) // Entries and times always encode.
			values[key] = string(text)
		}
	}
	patch, _ := json.Marshal(map[string]any{"data": values}) // So do strings.
	return e.Client.Patch(ctx, e.configMap(), patch)
}

func (e Editor) configMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: CatalogName}}
}

package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
)

// Verbs of a Change.
const (
	VerbAdd    = "add"
	VerbUpdate = "update"
	VerbDelete = "delete"
)

var verbs = map[string]string{"ADDED": VerbAdd, "MODIFIED": VerbUpdate, "DELETED": VerbDelete}

// Change is something that happened to an object. Leaving the selection counts as a VerbDelete.
type Change struct {
	Verb            string
	Namespace, Name string
	Object          json.RawMessage
}

// Watch follows one kind of object across disconnections and restarts, and keeps no cache.
// Its functions are called from one goroutine.
type Watch struct {
	Client *REST
	Kind   schema.GroupVersionKind
	Labels string
	// MetadataOnly keeps the objects' data on the server.
	MetadataOnly bool
	// List asks for the existing objects to be passed to Started.
	List bool
	// Started is called at the start, and again whenever changes may have been missed.
	Started func(existing []json.RawMessage)
	Changed func(Change)
}

// Run follows the objects until ctx ends.
func (w Watch) Run(ctx context.Context) {
	const firstPause, longestPause = 100 * time.Millisecond, 5 * time.Second
	version, pause := "", firstPause
	for ctx.Err() == nil {
		var err error
		if version == "" {
			version, err = w.list(ctx)
		}
		if err == nil {
			version, err = w.follow(ctx, version)
		}
		if err == nil {
			pause = firstPause
		} else if pause = min(2*pause, longestPause); pause >= time.Second && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot watch, and will try again", "kind", w.Kind.Kind, "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait.Jitter(pause, 0.2)):
		}
	}
}

func (w Watch) request(metadataKind string) *rest.Request {
	request := w.Client.Raw().Get().AbsPath(Path(w.Kind, "")).Param("labelSelector", w.Labels)
	if w.MetadataOnly {
		request.SetHeader("Accept", "application/json;as="+metadataKind+";g=meta.k8s.io;v=v1")
	}
	return request
}

func (w Watch) list(ctx context.Context) (version string, err error) {
	request := w.request("PartialObjectMetadataList")
	if !w.List {
		request.Param("limit", "1")
	}
	result := request.Timeout(time.Minute).Do(ctx)
	if err := result.Error(); err != nil {
		return "", err
	}
	body, _ := result.Raw()
	var list struct {
		Metadata metav1.ListMeta
		Items    []json.RawMessage
	}
	if err := json.Unmarshal(body, &list); err != nil {
		return "", err
	}
	if !w.List {
		list.Items = nil
	}
	w.Started(list.Items)
	return list.Metadata.ResourceVersion, nil
}

// follow returns the version to go on from, or "" when the server no longer has it.
func (w Watch) follow(ctx context.Context, version string) (string, error) {
	// The server ends the watch first. Our own deadline is for a connection that died in silence.
	ctx, cancel := context.WithTimeout(ctx, 6*time.Minute)
	defer cancel()
	stream, err := w.request("PartialObjectMetadata").Param("watch", "true").Param("resourceVersion", version).
		Param("allowWatchBookmarks", "true").Param("timeoutSeconds", "300").Stream(ctx)
	if apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
		return "", err
	} else if err != nil {
		return version, err
	}
	defer func() { _ = stream.Close() }()

	for decoder := json.NewDecoder(stream); ; {
		var line struct {
			Type   string
			Object json.RawMessage
		}
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			return version, nil
		} else if err != nil {
			return version, err
		}
		if line.Type == "ERROR" {
			return "", fmt.Errorf("the server ended the watch: %s", line.Object)
		}
		var object struct {
			Metadata struct{ Namespace, Name, ResourceVersion string }
		}
		if err := json.Unmarshal(line.Object, &object); err != nil {
			return "", err
		}
		version = object.Metadata.ResourceVersion
		if verb, isChange := verbs[line.Type]; isChange {
			w.Changed(Change{
				Verb: verb, Namespace: object.Metadata.Namespace, Name: object.Metadata.Name, Object: line.Object,
			})
		}
	}
}

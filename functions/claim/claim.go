// Package claim is the function that follows ClaimSources and WorkspaceSets.
package claim

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const maxPushURLs = 16

type handler struct {
	env    host.Env
	syncer *workspacesync.Syncer
}

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return WithSyncer(env, workspacesync.New(env))
}

// WithSyncer is New with another way to ask git.
func WithSyncer(env host.Env, syncer *workspacesync.Syncer) host.Handler {
	return handler{env, syncer}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	if e.Type() == events.TypeSourcePushed {
		return h.handlePush(ctx, e)
	}
	hint, ok := host.HintOf(e)
	if !ok {
		return nil
	}
	switch hint.Kind {
	case workspacesync.KindClaimSource, workspacesync.KindWorkspaceSet:
		return h.syncer.Sync(ctx, hint.Kind, hint.Namespace, hint.Name)
	case "Secret":
		// Which repository it is for cannot be told once it is gone.
		return h.syncEach(ctx, kube.Query{Namespace: hint.Namespace}, func(*workspacesync.Source) bool { return true })
	case "Workspace":
		// Its own source may have to make it again, and any other may be waiting for its state key.
		var gone api.Workspace
		known := hint.Snapshot(&gone)
		return h.syncEach(ctx, kube.Query{Namespace: hint.Namespace}, func(source *workspacesync.Source) bool {
			return !known || !source.Status.IsReady() || source.Owns(&gone)
		})
	}
	return nil
}

func (h handler) handlePush(ctx context.Context, e event.Event) error {
	var push events.Push
	if err := e.DataAs(&push); err != nil || len(validation.IsDNS1123Label(push.Namespace)) > 0 {
		slog.WarnContext(ctx, "ignored a push event that cannot be read")
		return nil
	}
	query := kube.Query{Namespace: push.Namespace}
	if push.Namespace == h.env.Settings.SystemNamespace {
		query.Namespace = ""
	}
	moved := func(source *workspacesync.Source) bool {
		revision := source.Revision
		return len(push.Refs) == 0 || revision == "HEAD" || source.Status.Reason == api.ReasonFetchFailed ||
			slices.ContainsFunc(address.RefNames(revision), func(ref string) bool {
				return slices.Contains(push.Refs, ref)
			})
	}

	var failures []error
	for _, label := range address.Labels(push.URLs[:min(len(push.URLs), maxPushURLs)]) {
		query.Labels = api.LabelRepository + "=" + label
		failures = append(failures, h.syncEach(ctx, query, moved))
	}
	return errors.Join(failures...)
}

func (h handler) syncEach(ctx context.Context, query kube.Query, concerned func(*workspacesync.Source) bool) error {
	sources, err := workspacesync.List(ctx, h.env.Client, query)
	for _, source := range sources {
		if concerned(source) {
			err = errors.Join(err, h.syncer.Sync(ctx, source.Kind, source.GetNamespace(), source.GetName()))
		}
	}
	return err
}

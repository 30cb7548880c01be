package delivery

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Attend checks a Notifier and its Secret, and sends a test if one is asked for.
func (s Sender) Attend(ctx context.Context, namespace, name string) error {
	notifier, err := kube.Find[api.Notifier](ctx, s.env.Client, namespace, name)
	if notifier == nil || !notifier.NeedsAttention() {
		return err
	}
	to, failure := openEndpoint(ctx, s.env.Client, notifier)
	if failure != nil && !errors.As(failure, new(misconfigured)) {
		return failure
	}
	asked, testing, generation := notifier.Annotations[api.AnnotationTest], notifier.WantsTest(), notifier.Generation
	if testing && failure == nil {
		failure = to.send(ctx, []outbox.Event{{
			ID: shorthash.Of(string(notifier.UID), asked) + "/" + events.TypeTest, Type: events.TypeTest,
			Time: metav1.NewTime(s.env.Now()),
			Data: events.Run{Namespace: namespace, Workspace: name, Message: "This Notifier reaches you."},
		}}, s.env.Now())
	}
	return s.editStatus(ctx, notifier, func(status *api.NotifierStatus) {
		switch status.ObservedGeneration, status.Tested = generation, asked; {
		case testing || failure != nil:
			s.noteAttempt(status, failure)
		case status.Reason == "" || status.Reason == api.ReasonInvalidSpec:
			status.MarkReady(api.PhaseReady, api.ReasonNothingSent, "Its Secret can be used.")
		}
	})
}

func (s Sender) noteAttempt(status *api.NotifierStatus, failure error) {
	now := new(metav1.NewTime(s.env.Now()))
	switch fault, isOurs := errors.AsType[misconfigured](failure); {
	case failure == nil:
		status.LastDeliveryTime = now
		status.MarkReady(api.PhaseReady, api.ReasonDelivered, "The receiver took the latest message.")
	case isOurs:
		status.MarkFailed(api.PhaseFailed, api.ReasonInvalidSpec, string(fault))
	default:
		status.LastError, status.LastErrorTime = "The receiver "+failure.Error()+".", now
		status.MarkFailed(api.PhaseFailed, api.ReasonDeliveryFailed, status.LastError)
	}
}

func (s Sender) editStatus(ctx context.Context, read *api.Notifier, edit func(*api.NotifierStatus)) error {
	return kube.IgnoreNotFound(kube.RetryConflicts(func() error {
		edited := read.DeepCopy()
		if edit(&edited.Status); equality.Semantic.DeepEqual(edited.Status, read.Status) {
			return nil
		}
		err := s.env.Client.UpdateStatus(ctx, edited)
		if apierrors.IsConflict(err) {
			read = &api.Notifier{}
			return cmp.Or(s.env.Client.Get(ctx, edited.Namespace, edited.Name, read), err)
		}
		return err
	}))
}

// Package history stores and finds Records. A Workspace's Records of one month share an object, since one each would
// be mostly overhead, and its name follows from theirs, so that reading them never scans the fleet's.
package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// maxPageBytes keeps an append cheap.
const maxPageBytes = 128 << 10

// OfFreezes stands for a Workspace's name in the History of a namespace's Freezes.
const OfFreezes = ""

// Month is the value of api.LabelMonth for a time.
func Month(at time.Time) string { return at.UTC().Format("200601") }

// pageName is stored, and so may not change.
func pageName(workspace, month string, page int) string {
	if workspace == OfFreezes {
		return fmt.Sprintf("%s.%d.freezes", month, page) // Any Workspace's ends in a number.
	}
	return fmt.Sprintf("%s.%s.%d", names.Label(workspace), month, page)
}

// Pages reads one month of one Workspace.
func Pages(ctx context.Context, reader kube.Reader, namespace, workspace, month string) (pages []api.History, _ error) {
	for {
		page, err := kube.Find[api.History](ctx, reader, namespace, pageName(workspace, month, len(pages)))
		if page == nil {
			return pages, err
		}
		if pages = append(pages, *page); !page.Full {
			return pages, nil
		}
	}
}

// Append stores a Record unless it is there. Any number of replicas may try at once.
func Append(ctx context.Context, client kube.Client, namespace, workspace string, record api.Record) error {
	month := Month(record.Time.Time)
	same := func(other api.Record) bool { return other.ID == record.ID && other.Action == record.Action }
	return kube.Retry(kube.RaceAttempts, kube.LostRace, func() error {
		pages, err := Pages(ctx, client, namespace, workspace, month)
		if err != nil ||
			slices.ContainsFunc(pages, func(p api.History) bool { return slices.ContainsFunc(p.Records, same) }) {
			return err
		}
		if last := len(pages) - 1; last >= 0 && !pages[last].Full {
			page := &pages[last]
			page.Records = append(page.Records, record)
			text, _ := json.Marshal(page.Records) // API values always encode.
			page.Full = len(text) > maxPageBytes
			return client.Update(ctx, page)
		}
		return client.Create(ctx, &api.History{
			Workspace: workspace, Records: []api.Record{record}, ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: pageName(workspace, month, len(pages)),
				Labels: map[string]string{api.LabelWorkspace: names.Label(workspace), api.LabelMonth: month},
			},
		})
	})
}

// Expire deletes the months that ended before a time, in the namespaces that managed picks.
func Expire(ctx context.Context, client kube.Client, before time.Time, managed func(string) (bool, error)) error {
	old, err := kube.ListMetadata(ctx, client, &api.History{}, kube.Query{Labels: api.LabelMonth + "<" + Month(before)})
	return errors.Join(err, parallel.ForEach(ctx, old, func(page *metav1.ObjectMeta) error {
		if ours, err := managed(page.Namespace); !ours {
			return err
		}
		return kube.IgnoreNotFound(client.Delete(ctx, &api.History{ObjectMeta: *page}))
	}))
}

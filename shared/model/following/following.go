// Package following records which Workspaces follow a pull request that is not merged.
//
// A namespace has one ConfigMap, with a key for each such Workspace. So one conditional write takes all of a pull
// request's Workspaces or none, no Workspace can have two, and the record outlives its Workspace and is in a backup.
// Only the pullrequest function writes it. It holds no approval, so editing it releases no plan.
package following

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// Name is the ConfigMap's.
	Name = "magos-following"
	// LabelFiles is on the Secrets that hold the files of a pull request that was to be applied.
	LabelFiles = "magosproject.io/unmerged-files"
	// LabelRun is on the Runs that were made from such files.
	LabelRun = "magosproject.io/unmerged-run"
)

// Entry is one Workspace's record.
type Entry struct {
	api.Following
	// MergeCommit is set from the merge until the Workspace has heard of it. Any other end removes the entry.
	MergeCommit string `json:"mergeCommit,omitempty"`
}

// Active is nil for an entry that is absent, or whose pull request has been merged.
func (e *Entry) Active() *api.Following {
	if e == nil || e.MergeCommit != "" {
		return nil
	}
	return &e.Following
}

// Entries are by their Workspaces' names.
type Entries map[string]*Entry

// Clone shares no memory.
func (e Entries) Clone() Entries {
	clone := Entries{}
	for name, entry := range e {
		clone[name] = &Entry{*entry.DeepCopy(), entry.MergeCommit}
	}
	return clone
}

// Ledger is a namespace's entries as they were read.
type Ledger struct {
	Entries Entries

	stored *corev1.ConfigMap
}

// Read returns an empty Ledger for a namespace that has none.
func Read(ctx context.Context, reader kube.Reader, namespace string) (*Ledger, error) {
	stored, err := kube.Find[corev1.ConfigMap](ctx, reader, namespace, Name)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		stored = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: Name, Labels: map[string]string{api.LabelManagedBy: api.ManagedBy},
		}}
	}
	ledger := &Ledger{Entries: Entries{}, stored: stored}
	for name, text := range stored.Data {
		entry := &Entry{}
		if err := json.Unmarshal([]byte(text), entry); err != nil || entry.URL == "" {
			return nil, fmt.Errorf("the ConfigMap %s/%s no longer says what %s follows: remove that key", namespace,
				Name, name)
		}
		ledger.Entries[name] = entry
	}
	return ledger, nil
}

// IsStored is false in a namespace where nothing was ever applied before its merge.
func (l *Ledger) IsStored() bool { return l != nil && l.stored.ResourceVersion != "" }

// Write replaces all entries, on condition that none has changed since they were read.
func (l *Ledger) Write(ctx context.Context, client kube.Client, entries Entries) error {
	next, write := l.stored.DeepCopy(), client.Update
	if !l.IsStored() {
		write = client.Create
	}
	next.Data = map[string]string{}
	for name, entry := range entries {
		text, _ := json.Marshal(entry) // Plain data always encodes.
		next.Data[name] = string(text)
	}
	if err := write(ctx, next); err != nil {
		return err
	}
	l.Entries, l.stored = entries, next
	return nil
}

// Package statevault keeps a copy of each default-backend state in the system namespace, where it outlives its own.
//
// Copies are made after each change and not when a namespace goes, so they need no finalizer and do not depend on
// the functions running at that moment.
package statevault

import (
	"context"
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// labelFrom is on each copy, and names the state's namespace.
	labelFrom = "magosproject.io/kept-from"
	// labelCopy is on a copy and on its parts.
	labelCopy = "magosproject.io/kept-copy"

	annotationSuffix  = "magosproject.io/state-suffix"
	annotationHead    = "magosproject.io/state-uid"
	annotationVersion = "magosproject.io/state-resource-version"
	annotationParts   = "magosproject.io/state-parts"
	annotationTracks  = "magosproject.io/state-tracks-resources"
	annotationTime    = "magosproject.io/kept-at"
	// annotationDisplacedBy is on a copy that was set aside, and identifies the state that was in its place then.
	annotationDisplacedBy = "magosproject.io/displaced-by"

	keyState = "state"

	secretType corev1.SecretType = "magosproject.io/kept-state"
)

// maskedKeys gives a copy's key for each key of the Secret of values to mask.
var maskedKeys = map[string]string{
	runprotocol.KnownSecretsKey: "masked", runprotocol.StateSecretsKey: "masked-in-state",
	runprotocol.RotationsKey: "rotations",
}

// Vault is the system namespace.
type Vault struct {
	Client    kube.Client
	Namespace string
}

// Copy describes one kept state.
type Copy struct {
	// ID is the value of the label magosproject.io/kept-copy on the copy's Secrets.
	ID        string    `json:"id"`
	Namespace string    `json:"namespace"`
	Suffix    string    `json:"state"`
	Time      time.Time `json:"keptAt"`

	meta    metav1.ObjectMeta
	head    types.UID
	version string
	parts   int
	// displacedBy is empty for the copy of the latest state in a place, and in those that format 2 set aside.
	displacedBy string
	// tracks is false for a mere note that this version of the state has nothing to keep.
	tracks bool
}

func describe(meta metav1.ObjectMeta) *Copy {
	notes := meta.Annotations
	kept := &Copy{
		ID: meta.Labels[labelCopy], Namespace: meta.Labels[labelFrom], Suffix: notes[annotationSuffix],
		meta: identity(meta), head: types.UID(notes[annotationHead]), version: notes[annotationVersion],
		tracks: notes[annotationTracks] != "", displacedBy: notes[annotationDisplacedBy],
	}
	kept.Time, _ = time.Parse(time.RFC3339, notes[annotationTime]) // It is only shown and sorted by.
	kept.parts, _ = strconv.Atoi(notes[annotationParts])           // A small state has none.
	return kept
}

// latestName is that of the copy of the latest state that was in a place.
func latestName(store statestore.Store) string {
	return "magos-kept-" + shorthash.Of(store.Namespace, store.Suffix)
}

// partName has the version in it, so that two replicas that copy different ones never share a part.
func (c *Copy) partName(index int) string {
	return "magos-kept-" + c.ID + "-" + c.version + "-" + strconv.Itoa(index)
}

func (v Vault) latest(ctx context.Context, store statestore.Store) (*Copy, error) {
	found, err := kube.FindMetadata(ctx, v.Client, api.KindSecret, v.Namespace, latestName(store))
	if found == nil {
		return nil, err
	}
	return describe(found.ObjectMeta), nil
}

func (v Vault) all(ctx context.Context, selector string) (copies []*Copy, _ error) {
	query := kube.Query{Namespace: v.Namespace, Labels: selector}
	if err := kube.EachMetadata(ctx, v.Client, &corev1.Secret{}, query, func(meta metav1.ObjectMeta) {
		copies = append(copies, describe(meta))
	}); err != nil {
		return nil, fmt.Errorf("list the kept states: %w", err)
	}
	return copies, nil
}

func (v Vault) storeOf(kept *Copy) statestore.Store {
	return statestore.Store{Client: v.Client, Namespace: kept.Namespace, Suffix: kept.Suffix}
}

func (v Vault) isLost(ctx context.Context, kept *Copy) (bool, error) {
	if kept == nil || !kept.tracks {
		return false, nil
	}
	head, err := kube.FindMetadata(ctx, v.Client, api.KindSecret, kept.Namespace, v.storeOf(kept).HeadName())
	return err == nil && (head == nil || head.UID != kept.head), err
}

// HoldsLost reports whether the state that was last in this place is gone from it, and kept here.
func (v Vault) HoldsLost(ctx context.Context, store statestore.Store) (bool, error) {
	kept, err := v.latest(ctx, store)
	if err != nil {
		return false, err
	}
	return v.isLost(ctx, kept)
}

// Lost lists the copies whose states are gone, of one namespace or, with none, of all.
func (v Vault) Lost(ctx context.Context, namespace string) ([]*Copy, error) {
	selector := labelFrom
	if namespace != "" {
		selector += "=" + namespace
	}
	copies, err := v.all(ctx, selector)
	if err != nil {
		return nil, err
	}
	heads, err := v.heads(ctx, namespace)
	lost := []*Copy{}
	for _, kept := range copies {
		if _, exists := heads[kept.head]; kept.tracks && (!exists || kept.displacedBy != "") {
			lost = append(lost, kept)
		}
	}
	return lost, err
}

func (v Vault) heads(ctx context.Context, namespace string) (map[types.UID]metav1.ObjectMeta, error) {
	heads, query := map[types.UID]metav1.ObjectMeta{}, kube.Query{Namespace: namespace, Labels: statestore.HeadSelector}
	return heads, kube.EachMetadata(ctx, v.Client, &corev1.Secret{}, query, func(meta metav1.ObjectMeta) {
		if statestore.SuffixOf(meta.Name) != "" {
			heads[meta.UID] = identity(meta)
		}
	})
}

// identity is as much of an object as a sweep need hold for each state of the cluster.
func identity(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: meta.Namespace, Name: meta.Name, ResourceVersion: meta.ResourceVersion}
}

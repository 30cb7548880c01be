package workspacesync

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func ws(logical, key string, edits ...func(*api.Workspace)) api.Workspace {
	workspace := api.Workspace{
		ObjectMeta: metav1.ObjectMeta{
			Name: logical + "-" + key, Labels: map[string]string{api.LabelClaimSource: "ours"},
			Annotations: map[string]string{api.AnnotationExternalName: logical, api.AnnotationClaimOrigin: "here"},
		},
		Spec: api.WorkspaceSpec{StateKey: key, Policy: api.PolicyApply, DeletionPolicy: api.DeletionDestroy},
	}
	for _, edit := range edits {
		edit(&workspace)
	}
	return workspace
}

func foreign(w *api.Workspace)  { w.Labels = nil }
func deleting(w *api.Workspace) { w.DeletionTimestamp = new(metav1.Now()) }
func retained(w *api.Workspace) { w.Spec.DeletionPolicy = api.DeletionRetain }
func released(w *api.Workspace) { w.Annotations[api.AnnotationClaimReleased] = "true" }
func fromAfar(w *api.Workspace) { w.Annotations[api.AnnotationClaimOrigin] = "there" }

func built(w *api.Workspace)    { w.Status.State = &api.StateInfo{Resources: 1} }
func observer(w *api.Workspace) { w.Spec.Policy = api.PolicyObserve }
func removed(w *api.Workspace)  { w.Annotations[api.AnnotationClaimRemoved] = "commit" }
func applying(w *api.Workspace) { w.Status.Run = &api.RunProgress{Stage: api.StageApplying} }

func TestDecide(t *testing.T) {
	type all = []api.Workspace
	for name, test := range map[string]struct {
		wanted, existing all
		hold             bool
		elsewhere        string
		want             []string
	}{
		"a new claim is created":            {wanted: all{ws("a", "1")}, want: []string{"create a-1"}},
		"an unchanged claim writes nothing": {wanted: all{ws("a", "1")}, existing: all{ws("a", "1")}},
		"a changed claim is updated": {
			wanted: all{ws("a", "1", retained)}, existing: all{ws("a", "1")}, want: []string{"update a-1"},
		},
		"a removed claim is removed": {
			existing: all{ws("a", "1"), ws("b", "2", foreign)}, want: []string{"remove a-1"},
		},
		"one that retains is set aside": {
			existing: all{ws("a", "1", built, retained)}, want: []string{"set aside a-1"},
		},
		"and so in its first apply": {
			existing: all{ws("a", "1", applying, retained)}, want: []string{"set aside a-1"},
		},
		"and from another folder": {
			existing: all{ws("a", "1", built, fromAfar)}, want: []string{"set aside a-1"},
		},
		"unless it built nothing": {
			existing: all{ws("a", "1", retained)}, want: []string{"release a-1"},
		},
		"or only observed": {
			existing: all{ws("a", "1", built, retained, observer)}, want: []string{"release a-1"},
		},
		"a removed one stays, whatever its deletionPolicy": {
			existing: all{ws("a", "1", removed)}, want: []string{"list a-1"},
		},
		"it is not held back by a hold": {existing: all{ws("a", "1", removed)}, hold: true, want: []string{"list a-1"}},
		"its claim comes back": {
			wanted: all{ws("a", "1")}, existing: all{ws("a", "1", removed)}, want: []string{"update a-1"},
		},
		"another claim takes its key": {
			wanted: all{ws("b", "1")}, existing: all{ws("a", "1", removed)}, want: []string{"release a-1"},
		},
		"another ClaimSource does": {
			existing: all{ws("a", "1", removed)}, elsewhere: "1", want: []string{"release a-1"},
		},
		"a hold stops removals and nothing else": {
			wanted: all{ws("b", "2")}, existing: all{ws("a", "1")}, hold: true,
			want: []string{"create b-2", "keep a-1"},
		},
		"a hold also stops a state from changing hands": {
			wanted: all{ws("b", "1")}, existing: all{ws("a", "1")}, hold: true, want: []string{"keep a-1"},
		},
		"a rename releases the old Workspace first": {
			wanted: all{ws("b", "1")}, existing: all{ws("a", "1")}, want: []string{"release a-1"},
		},
		"a rename waits until the old one is gone": {
			wanted: all{ws("b", "1")}, existing: all{ws("a", "1", deleting, retained)},
		},
		"two claims may swap their keys": {
			wanted: all{ws("a", "2"), ws("b", "1")}, existing: all{ws("a", "1"), ws("b", "2")},
			want: []string{"release a-1", "release b-2"},
		},
		"a changed key destroys nothing": {
			wanted: all{ws("a", "2")}, existing: all{ws("a", "1")}, want: []string{"release a-1"},
		},
		"a claim that returns calls off the destroy": {
			wanted: all{ws("a", "1")}, existing: all{ws("a", "1", deleting)}, want: []string{"release a-1"},
		},
		"a destroy in progress is left alone": {existing: all{ws("a", "1", deleting)}},
		"a release that was cut short is finished": {
			wanted: all{ws("a", "1")}, existing: all{ws("a", "1", released, retained)}, want: []string{"release a-1"},
		},
		"pointing at another folder destroys nothing": {
			existing: all{ws("a", "1", fromAfar)}, want: []string{"release a-1"},
		},
		"a move to another ClaimSource destroys nothing": {
			existing: all{ws("a", "1")}, elsewhere: "1", want: []string{"release a-1"},
		},
		"somebody else's Workspace is not taken over": {
			wanted: all{ws("a", "1")}, existing: all{ws("a", "1", foreign)}, want: []string{"conflict"},
		},
		"somebody else's state is not taken over": {
			wanted: all{ws("a", "1")}, existing: all{ws("b", "1", foreign)}, want: []string{"conflict"},
		},
		"a rename that cannot happen keeps the old there": {
			wanted: all{ws("b", "1")}, existing: all{ws("a", "1"), ws("b", "2", foreign)},
			want: []string{"conflict", "keep a-1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := facts{
				kind: KindClaimSource, label: api.LabelClaimSource, owner: "ours", origin: "here",
				existing: test.existing, hold: test.hold,
				wantedElsewhere: map[string]bool{test.elsewhere: true},
			}
			for _, workspace := range test.wanted {
				f.wanted = append(f.wanted, rendering.Rendered{Workspace: &workspace})
			}
			decided := decide(f)
			var got []string
			for _, step := range decided.steps {
				got = append(got, string(step.verb)+" "+step.workspace.Name)
			}
			for range decided.conflicts {
				got = append(got, "conflict")
			}
			for _, name := range decided.unpruned {
				got = append(got, "keep "+name)
			}
			for _, name := range decided.removed {
				got = append(got, "list "+name)
			}
			require.Equal(t, test.want, got)
		})
	}
}

func TestOverlayKeepsWhatOthersAdded(t *testing.T) {
	rendered := ws("a", "1")
	rendered.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"b":1.0,"a":1e3}`)}
	stored := ws("a", "1", func(w *api.Workspace) {
		w.Labels["team"], w.Annotations[api.AnnotationExecutionAllowed], w.Finalizers = "x", "true",
			[]string{api.Finalizer}
		w.Spec.Suspend, w.Spec.AutoApply, w.Spec.Source.Path = true, new(true), "."
		w.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"a":1000,"b":1}`)}
	})
	_, changed := overlay(&stored, &rendered)
	require.False(t, changed)

	stale := stored.DeepCopy()
	stale.Labels[api.LabelClaimLifecycle] = "staging"
	stale.Annotations["note"], stale.Annotations[api.AnnotationClaimAnnotations] = "x", "note"
	stale.Annotations[api.AnnotationVariantOf] = "p"
	updated, changed := overlay(stale, &rendered)
	require.True(t, changed)
	require.Equal(t, stored.ObjectMeta, updated.ObjectMeta, "what the claim no longer has is dropped, and no more")
	require.True(t, updated.Spec.Suspend)
}

package backend

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestMayRelease(t *testing.T) {
	for _, test := range []struct {
		name, who string
		order     api.RunSpec
		want      bool
	}{
		{"nothing is released unasked", "runner@", api.RunSpec{}, false},
		{"the named ID is released", "someone@laptop", api.RunSpec{UnlockID: "id-1"}, true},
		{"part of an ID is not the ID", "someone@laptop", api.RunSpec{UnlockID: "id"}, false},
		{
			"an ended runner's lock is released", "runner@app-r1-apply-x",
			api.RunSpec{UnlockHost: "app-r1-apply-x"}, true,
		},
		{
			"a host that only ends alike is another host", "runner@my-app-r1-apply-x",
			api.RunSpec{UnlockHost: "app-r1-apply-x"}, false,
		},
		{"a user name is not a host", "app-r1-apply-x@laptop", api.RunSpec{UnlockHost: "app-r1-apply-x"}, false},
	} {
		assert.Equal(t, test.want, mayRelease(&api.StateLock{ID: "id-1", Who: test.who}, &test.order), test.name)
	}
}

func TestLockIn(t *testing.T) {
	const info = "Lock Info:\n  ID:        id-1\n  Path:      \n  Who:       me@pod\n  Version:   1\n  Created:   " +
		"today\n  Info:      \n"
	assert.Equal(t, &api.StateLock{ID: "id-1", Who: "me@pod", Created: "today"},
		lockIn(&toolchain.Error{Stderr: "Error: locked\n" + info}))
	assert.Equal(t, &api.StateLock{ID: "id-2"}, lockIn(
		&toolchain.Error{Stderr: "HTTP remote state already locked:\nID=id-2\n" + info}),
		"the attempt is not the holder")
	assert.Nil(t, lockIn(&toolchain.Error{Stderr: "Error: no such resource\n  ID: i-123\n"}))
	assert.Nil(t, lockIn(errors.New(info)))
}

func TestCompareStates(t *testing.T) {
	left := &api.StateInfo{Lineage: "ours", Resources: 2}
	for _, test := range []struct {
		name            string
		expected, found *api.StateInfo
		want            string
	}{
		{"a first run takes any state", nil, left, ""},
		{"a state that held nothing may be replaced", &api.StateInfo{Lineage: "old"}, left, ""},
		{"a person may remove some resources", left, &api.StateInfo{Lineage: "ours", Resources: 1}, ""},
		{
			"an emptied state stops the run", left, &api.StateInfo{Lineage: "ours"},
			"it held resources and is now empty",
		},
		{"another lineage stops the run", left, &api.StateInfo{Lineage: "other", Resources: 2}, "another lineage"},
	} {
		if err := compareStates(test.expected, test.found); test.want == "" {
			assert.NoError(t, err, test.name)
		} else {
			assert.ErrorIs(t, err, ErrStateChanged, test.name)
			assert.ErrorContains(t, err, test.want, test.name)
		}
	}
}

func TestAPreviewOpensNoBackendThatWouldCreateAState(t *testing.T) {
	for _, test := range []struct {
		known, proposed string
		asNew, refused  bool
	}{
		{known: "", proposed: "gcs", asNew: true},
		{known: "", proposed: "s3"},
		{known: "gcs", proposed: "gcs"},
		{known: "gcs", proposed: "s3"},
		{known: "s3", proposed: "gcs", refused: true},
		{known: api.BackendDefault, proposed: "pg", refused: true},
		{known: api.BackendDefault, proposed: "kubernetes"},
	} {
		s := &Session{Job: &job.Job{Run: &api.Run{}}}
		s.Run.Spec.ExpectedState, s.Config.Type = &api.StateInfo{Backend: test.known}, test.proposed
		assert.False(t, s.wouldCreateState() || s.checkBackendIsKept() != nil, "a real run opens any")
		s.Run.Spec.Preview = &api.PreviewOrder{NoStateYet: test.known == ""}
		assert.Equal(t, test.asNew, s.wouldCreateState(), "%+v", test)
		assert.Equal(t, test.refused, s.checkBackendIsKept() != nil, "%+v", test)
	}
}

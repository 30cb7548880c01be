package runner

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/statefile"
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
		lockIn(&engineError{stderr: "Error: locked\n" + info}))
	assert.Equal(t, &api.StateLock{ID: "id-2"}, lockIn(
		&engineError{stderr: "HTTP remote state already locked:\nID=id-2\n" + info}), "the attempt is not the holder")
	assert.Nil(t, lockIn(&engineError{stderr: "Error: no such resource\n  ID: i-123\n"}))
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
			"it held 2 resources and is now empty",
		},
		{"another lineage stops the run", left, &api.StateInfo{Lineage: "other", Resources: 2}, "another lineage"},
	} {
		if err := compareStates(test.expected, test.found); test.want == "" {
			assert.NoError(t, err, test.name)
		} else {
			assert.ErrorIs(t, err, errStateChanged, test.name)
			assert.ErrorContains(t, err, test.want, test.name)
		}
	}
}

func TestAMessageIsRedactedBeforeItIsCut(t *testing.T) {
	r := &runner{secrets: &redact.Redactor{}}
	r.log = newJournal(io.Discard, r.secrets)
	r.secrets.Add("MARKER-that-straddles-the-limit")
	for padding := maxMessage - 20; padding < maxMessage; padding++ {
		message := r.presentable(
			strings.Repeat("x", padding) + "MARKER-that-straddles-the-limit" + strings.Repeat("é", 20))
		require.LessOrEqual(t, len(message), maxMessage)
		require.True(t, utf8.ValidString(message))
		require.NotContains(t, message, "M")
	}
}

func TestALongLogKeepsItsStartAndItsEnd(t *testing.T) {
	log := newJournal(io.Discard, &redact.Redactor{})
	log.Printf("first")
	for range 10 {
		log.Printf("%s", strings.Repeat("x", 1<<20))
	}
	log.Printf("last")
	kept := string(log.Bytes())
	assert.Less(t, len(kept), logHead+logTail+100)
	assert.True(t, strings.HasPrefix(kept, "magos: first\n") && strings.HasSuffix(kept, "magos: last\n") &&
		strings.Contains(kept, "bytes are left out"))
}

func TestAnOutputsDigestFollowsItsValueAndCannotBeMadeWithoutTheState(t *testing.T) {
	digest := func(lineage, value string) string {
		output, _, err := describeOutput("a", statefile.Output{Value: []byte(value)}, lineage)
		require.NoError(t, err)
		return output.Digest
	}
	assert.Equal(t, "93e7271adb7db35a4290cef857f3fdaa", digest("l", "[1, 2]"),
		"consumers' stored fingerprints cover it")
	assert.Equal(t, digest("l", "[1, 2]"), digest("l", "[1,\n2]"))
	assert.NotEqual(t, digest("l", "1"), digest("l", `"1"`))
	assert.NotEqual(t, digest("l", "1"), digest("m", "1"))
}

// Package evidence keeps what runs have found out about each rotation of a Secret's key, and judges from a plan
// whether the infrastructure may still hold an earlier value. It does no I/O.
package evidence

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/flow"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// maxEarlier is how many earlier values of one key are looked for.
const maxEarlier = 100

// Input is the value that a run has of one key of a Secret.
type Input struct {
	Secret, Key, Value string
}

// Ledger is kept beside a state. It holds keyed hashes of values, and no value.
type Ledger struct {
	Salt []byte `json:"salt"`
	// Workspace is the name of the one that last wrote it, and Lineage that of the state that it speaks of.
	Workspace string `json:"workspace"`
	Lineage   string `json:"lineage,omitempty"`
	// Count is the highest number so far. All keys draw from it, so a number also rises when another key takes over.
	Count   int64   `json:"count"`
	Entries []Entry `json:"entries"`
	// Planned is what becomes true if the latest plan is applied.
	Planned *Planned `json:"planned,omitempty"`
}

// Planned is the outcome of a plan that is yet to be applied.
type Planned struct {
	RunID    string               `json:"runID"`
	Entries  []Entry              `json:"entries"`
	Evidence []api.SecretEvidence `json:"evidence"`
}

// Entry is about one key.
type Entry struct {
	Secret string `json:"secret"`
	Key    string `json:"key"`
	Number int64  `json:"number"`
	// Digest is that of the latest value. It is empty once the Workspace is no longer given the key.
	Digest string `json:"digest,omitempty"`
	// Earlier has the digests of the values before it. Without any, the key has not been seen to change.
	Earlier []string `json:"earlier,omitempty"`
	// Settled is true once nothing is left in doubt about the latest value. Until then, Proven has the arguments of
	// instances that are known to have it.
	Settled bool     `json:"settled,omitempty"`
	Proven  []string `json:"proven,omitempty"`
	// Sinks are the arguments that the key feeds, and those that it once fed and that may have kept the value.
	Sinks []flow.Sink `json:"sinks,omitempty"`
}

func (e *Entry) isRetired() bool { return e.Digest == "" }

func (l *Ledger) digest(value string) string {
	hash := hmac.New(sha256.New, l.Salt)
	hash.Write([]byte(value))
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func find(entries []Entry, secret, key string) *Entry {
	for i := range entries {
		if entries[i].Secret == secret && entries[i].Key == key {
			return &entries[i]
		}
	}
	return nil
}

// Number is zero for a key that the run is not given.
func (l *Ledger) Number(secret, key string) int64 {
	if entry := find(l.Entries, secret, key); entry != nil && !entry.isRetired() {
		return entry.Number
	}
	return 0
}

// HasSinks reports a key that feeds an argument, or once fed one that may have kept its value.
func (l *Ledger) HasSinks(secret, key string) bool {
	entry := find(l.Entries, secret, key)
	return entry != nil && len(entry.Sinks) > 0
}

// Observe notes the values that a run plans with, and the confirmations in the Workspace's status.
func (l *Ledger) Observe(inputs []Input, status []api.SecretEvidence) {
	for _, evidence := range status {
		entry := find(l.Entries, evidence.Secret, evidence.Key)
		if entry != nil && evidence.Confirmed && entry.Number == evidence.Rotation {
			entry.Settled = true
		}
	}
	next := l.Count + 1
	var entries []Entry
	for _, input := range inputs {
		entry, digest := Entry{}, l.digest(input.Value)
		if known := find(l.Entries, input.Secret, input.Key); known != nil {
			entry = *known
		} else if at := slices.IndexFunc(l.Entries, func(other Entry) bool {
			return other.Digest == digest && !isGiven(inputs, other)
		}); at >= 0 {
			entry = l.Entries[at] // The value has only moved to another Secret or key.
		}
		if entry.Secret, entry.Key = input.Secret, input.Key; entry.Digest != digest {
			entry.rotate(digest, next)
		}
		entries = append(entries, entry)
	}
	for _, entry := range l.Entries {
		moved := slices.ContainsFunc(entries, func(other Entry) bool { return other.Digest == entry.Digest })
		if isGiven(inputs, entry) || (moved && !entry.isRetired()) {
			continue
		}
		if !entry.isRetired() {
			entry.rotate("", next)
		}
		entries = append(entries, entry)
	}
	for _, entry := range entries {
		l.Count = max(l.Count, entry.Number)
	}
	l.Entries, l.Planned = entries, nil
}

func isGiven(inputs []Input, entry Entry) bool {
	return slices.ContainsFunc(inputs, func(input Input) bool {
		return input.Secret == entry.Secret && input.Key == entry.Key
	})
}

func (e *Entry) rotate(digest string, number int64) {
	earlier := slices.DeleteFunc(append(slices.Clone(e.Earlier), e.Digest), func(other string) bool {
		return other == "" || other == digest
	})
	e.Digest, e.Number, e.Earlier = digest, number, earlier[max(0, len(earlier)-maxEarlier):]
	e.Settled, e.Proven = false, nil
}

// Describes takes back all proof when the state is another one than the Ledger was kept for.
func (l *Ledger) Describes(lineage string) {
	if l.Lineage != "" && l.Lineage != lineage {
		for i := range l.Entries {
			l.Entries[i].Settled, l.Entries[i].Proven = false, nil
		}
	}
	l.Lineage = lineage
}

// Overtake notes a value that an apply reads again. If it is not the planned one, the infrastructure
// may get either, so the next run must count a rotation, even one back to the planned value.
func (l *Ledger) Overtake(input Input) {
	entry, digest := find(l.Entries, input.Secret, input.Key), l.digest(input.Value)
	if entry == nil || entry.Digest == digest {
		return
	}
	entry.rotate(digest, entry.Number)
	entry.rotate("overtaken", entry.Number)
	if l.Planned == nil {
		return
	}
	if planned := find(l.Planned.Entries, input.Secret, input.Key); planned != nil {
		*planned = *entry
	}
	for i, evidence := range l.Planned.Evidence {
		if evidence.Secret == input.Secret && evidence.Key == input.Key && len(entry.Sinks) > 0 {
			l.Planned.Evidence[i].Verdict = api.SecretOld
		}
	}
}

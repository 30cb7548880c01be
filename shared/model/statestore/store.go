// Package statestore is the default backend: a state and its earlier versions in Secrets, read and written by name.
//
// The head is the Secret that the engines' kubernetes backend would use. It holds a state of up to 1 MiB as they do,
// and for a larger one the list of its parts. Parts and versions lie in numbered slots. A save fills free slots and
// then writes the head once, so it leaves the old state or the new one wherever it is cut off.
package statestore

import (
	"regexp"
	"strconv"

	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// MaxSize is the largest compressed state that a plan may lead to.
	MaxSize = 64 << 20
	// MaxVersions is how many earlier versions are kept, while they fit in MaxSize together.
	MaxVersions = 10

	partSize = 1 << 20
	// maxParts is above MaxSize, because an apply adds values that its plan could not know.
	maxParts = 96
	// slots can hold the largest state and its successor at once.
	slots = 2 * maxParts

	// HeadSelector picks the heads, among other states of the kubernetes backend.
	HeadSelector = labelState + "=true," + labelEngineWorkspace + "=default"

	labelState           = "tfstate"
	labelSuffix          = "tfstateSecretSuffix"
	labelEngineWorkspace = "tfstateWorkspace"
)

// Store is the place of one state.
type Store struct {
	Client    kube.Client
	Namespace string
	// Suffix is names.StateSuffix of the state key.
	Suffix string
	// Room, if it is set, keeps spare slots from one save to the next, until Release.
	Room *Room
}

// For returns the place of the state with this key.
func For(client kube.Client, namespace, stateKey string) Store {
	return Store{Client: client, Namespace: namespace, Suffix: names.StateSuffix(stateKey)}
}

var headName = regexp.MustCompile(`^tfstate-default-(.*-s[0-9a-f]{16})$`)

// SuffixOf returns the suffix in a head's name, or empty for any other name.
func SuffixOf(secret string) string {
	if found := headName.FindStringSubmatch(secret); found != nil {
		return found[1]
	}
	return ""
}

// HeadName names the Secret that a reader starts from.
func (s Store) HeadName() string { return "tfstate-default-" + s.Suffix }

// LockName names the Lease.
func (s Store) LockName() string { return "lock-" + s.HeadName() }

// SlotNames names every Secret that may hold a part.
func (s Store) SlotNames() []string {
	all := make([]string, slots)
	for slot := range all {
		all[slot] = s.slotName(slot)
	}
	return all
}

// ContinuationNames names the Secrets in which Terraform's kubernetes backend goes on when the head is full.
func (s Store) ContinuationNames() []string {
	all := make([]string, MaxSize/partSize)
	for index := range all {
		all[index] = s.HeadName() + "-part-" + strconv.Itoa(index+1)
	}
	return all
}

func (s Store) slotName(slot int) string {
	return "magos-state-" + shorthash.Of(s.Suffix) + "-" + strconv.Itoa(slot)
}

// engineLabels are those by which the kubernetes backend finds the head and the lock.
func (s Store) engineLabels() map[string]string {
	return map[string]string{
		labelState: "true", labelSuffix: s.Suffix, labelEngineWorkspace: "default",
		"app.kubernetes.io/managed-by": "terraform",
	}
}

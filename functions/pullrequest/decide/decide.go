// Package decide holds every decision of the pullrequest function. Each is a function of facts that have been
// gathered, and the linter lets nothing here import a context or a client.
package decide

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const (
	maxMessageSize = 1000
	// maxListed bounds each list that is copied from a runner's report or from the repository's files.
	maxListed = 20
)

// Contact says what an attempt has had from the forge.
type Contact int

// Contacts.
const (
	// Unasked goes by what an earlier attempt stored.
	Unasked Contact = iota
	// Confirmed has had the forge's answer after it read the Workspaces. Only then may a plan be thrown away, since
	// what outdates it may be the merge that it was reviewed for.
	Confirmed
	// Away must leave the forge and git alone, after a failure.
	Away
)

// Wait is what keeps previews from being those of the pull request as it is now. Of two, the greater counts.
type Wait int

// Waits.
const (
	NoWait Wait = iota
	// ForGit lacks commits or files.
	ForGit
	// ForForge has plans to throw away, and is not Confirmed.
	ForForge
)

// Progress is what came of making previews, or of following the merge.
type Progress struct {
	Wait Wait
	// Ended is true when nothing is left to follow.
	Ended bool
	// Again is true when what was just done lets another attempt do more.
	Again bool
}

// headline is the phase, the reason and the message of a Preview or a PullRequest.
type headline struct {
	phase           api.Phase
	reason, message string
}

func (h headline) mark(summary *api.Summary) {
	switch message := bounded(h.message); h.phase {
	case api.PhaseFailed, api.PhaseValidationFailed:
		summary.MarkFailed(h.phase, h.reason, message)
	case api.PhasePending, api.PhasePlanning:
		summary.MarkWaiting(h.phase, h.reason, message)
	default:
		summary.MarkReady(h.phase, h.reason, message)
	}
}

func bounded(text string) string { return fmt.Sprintf("%.*s", maxMessageSize, text) }

func firstFew[T any](items []T) []T { return items[:min(len(items), maxListed)] }

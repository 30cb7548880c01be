package runner

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/changelist"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const (
	maxNamedChanges = 10
	maxChangeRunes  = 120
)

// progressLine is how both engines tell that a change begins or has ended. What a provisioner prints has its name
// after the address, and so never matches.
var progressLine = regexp.MustCompile(`(?m)^((?:[^\s"]|"(?:[^"\\\n]|\\.)*")+(?: \(deposed object \w+\))?): ` +
	`(Creat|Modif|Destr|Import)(?:(?:ing|ying|oying)\.\.\.|(?:ion|ications|uction)? (complete))`)

var actionOfProgress = map[string]string{"Creat": "create", "Modif": "update", "Destr": "delete", "Import": "import"}

// progressIn reads an apply's masked log.
func progressIn(log []byte) (done, begun []string) {
	for _, match := range progressLine.FindAllSubmatch(log, -1) {
		change := actionOfProgress[string(match[2])] + " " + string(match[1])
		if len(match[3]) == 0 {
			begun = append(begun, change)
			continue
		}
		// A deposed object is named as such when its deletion begins, and not always when that ends.
		at := slices.IndexFunc(begun,
			func(other string) bool { return other == change || strings.HasPrefix(other, change+" (deposed") })
		if at >= 0 {
			change = begun[at]
			begun = slices.Delete(begun, at, at+1)
		}
		done = append(done, change)
	}
	return done, begun
}

// madeChanges lists what a failed apply changed. The engines tell nothing of what only the state sees, such as a move.
func madeChanges(log []byte, planned []string) []string {
	made, doubtful := progressIn(log)
	for _, change := range planned {
		action, address, note := changelist.Split(change)
		if note != "" {
			doubtful = append(doubtful, "move "+address+" "+note)
		} else if action == string(planview.ActionForget) || action == string(planview.ActionInvoke) {
			doubtful = append(doubtful, change)
		}
	}
	for _, change := range doubtful {
		made = append(made, change+changelist.Unconfirmed)
	}
	return made
}

// noteEngineFailure is for an apply whose engine has run, and failed.
func noteEngineFailure(w *work) {
	status, log := &w.Run.Status, bytes.ToValidUTF8(w.Log.Bytes(), []byte("?"))
	status.Partial = partialApply(log)
	if planned, isWhole := changelist.Unpack(status.Planned()); isWhole && w.Log.IsWhole() {
		status.Made = new(changelist.Pack(madeChanges(log, planned)))
	}
}

// noteOtherFailure is for an apply that failed before it changed anything, or after it had changed everything.
func noteOtherFailure(w *work) {
	if !w.hasBegunToWrite {
		w.Run.Status.Made = &api.ChangeList{}
	} else if w.hasWritten {
		w.Run.Status.Made = new(w.Run.Status.Planned())
	}
}

// partialApply says from a failed apply's masked log what it had changed. It is empty if no change was begun.
func partialApply(log []byte) string {
	done, begun := progressIn(log)
	var sentences []string
	if len(done) > 0 {
		sentences = append(sentences, "Done before it failed: "+firstChanges(done)+".")
	} else if len(begun) > 0 {
		sentences = append(sentences, "No change was completed.")
	}
	if len(begun) > 0 {
		sentences = append(sentences, "Begun and not finished: "+firstChanges(begun)+".")
	}
	return strings.Join(sentences, " ")
}

// firstChanges names the deletions first, since they matter most.
func firstChanges(changes []string) string {
	var deletions, others []string
	for _, change := range changes {
		if change = shorten.ToRunes(change, maxChangeRunes, shorten.Ellipsis); strings.HasPrefix(change, "delete ") {
			deletions = append(deletions, change)
		} else {
			others = append(others, change)
		}
	}
	named := strings.Join(append(deletions, others...)[:min(len(changes), maxNamedChanges)], ", ")
	if len(changes) > maxNamedChanges {
		return fmt.Sprintf("%s and %d more", named, len(changes)-maxNamedChanges)
	}
	return named
}

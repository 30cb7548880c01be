package runner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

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

// partialApply says from a failed apply's masked log what it had changed. It is empty if no change was begun.
func partialApply(log []byte) string {
	var done, begun []string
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

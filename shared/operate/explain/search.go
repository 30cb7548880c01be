package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Search is the words that a person looks for, in lower case.
type Search []string

// SearchFor splits what was typed.
func SearchFor(text string) Search { return strings.Fields(strings.ToLower(text)) }

// Finds wants each word somewhere in the texts, in any case.
func (s Search) Finds(texts ...string) bool {
	for _, word := range s {
		if !slices.ContainsFunc(texts, func(text string) bool {
			return strings.Contains(strings.ToLower(text), word)
		}) {
			return false
		}
	}
	return true
}

// WordsOf are all that a list shows of a Workspace, and its latest run's error.
func WordsOf(ws *api.Workspace) []string {
	status, run := &ws.Status, cmp.Or(ws.Status.Run, &api.RunProgress{})
	words := []string{
		ws.Namespace + "/" + ws.Name, ws.Annotations[api.AnnotationExternalName], ws.Spec.ProjectRef.Name,
		cmp.Or(status.Reason, "Not handled yet"), status.Message, cmp.Or(run.Outcome, &api.Outcome{}).Message,
		string(status.CurrentRunTrigger), status.CurrentRunID, run.Commit,
	}
	for _, state := range StatesOf(ws) {
		words = append(words, string(state), state.Label())
	}
	if ws.DeletionTimestamp != nil {
		words = append(words, "Being deleted")
	}
	if status.Follows != nil {
		words = append(words, fmt.Sprint("Follows #", status.Follows.Number))
	}
	if waiting := status.AwaitingApproval; waiting != nil {
		words = append(words, "The plan has "+waiting.Summary.String())
	}
	return words
}

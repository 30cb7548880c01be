package advance

import (
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// maxSecretEvidence bounds what a runner reported. It puts the worst verdicts first.
const maxSecretEvidence = 1024

// keepSecretEvidence takes over the evidence of a run that is ending. One that made no plan has none, and leaves the
// last verdicts standing.
func (d *decider) keepSecretEvidence(result api.Result) {
	progress := d.status.Run
	if d.run == nil || d.run.Spec.ID != d.status.CurrentRunID || progress.Contested != nil {
		return
	}
	found := d.run.Status.DeepCopy().Secrets
	usesNone := result.Succeeded() && progress.Work() == api.RunReconcile
	if len(found) == 0 && !usesNone {
		return
	}
	found = found[:min(len(found), maxSecretEvidence)]
	// A person may have confirmed while the run was open.
	for i, evidence := range found {
		found[i].Confirmed = slices.ContainsFunc(d.status.Secrets, func(before api.SecretEvidence) bool {
			return before.Confirmed && before.Token() == evidence.Token()
		}) && evidence.Verdict == api.SecretUnconfirmed
	}
	d.status.Secrets = found
}

// newlyConfirmed indexes the evidence that the annotation answers for. Only a doubt that has been shown can be.
func (f *facts) newlyConfirmed(status *api.WorkspaceStatus) (indexes []int) {
	tokens := strings.Split(f.annotation(api.AnnotationConfirmSecret), ",")
	for i, evidence := range status.Secrets {
		isShown := func(shown api.SecretEvidence) bool {
			return shown.AwaitsConfirmation() && shown.Token() == evidence.Token()
		}
		if evidence.AwaitsConfirmation() && slices.Contains(tokens, evidence.Token()) &&
			slices.ContainsFunc(f.ws.Status.Secrets, isShown) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// confirmSecrets records a person's word in the status, and for the history.
func (d *decider) confirmSecrets() (notices []api.Notice) {
	for _, i := range d.newlyConfirmed(&d.status) {
		evidence := &d.status.Secrets[i]
		evidence.Confirmed = true
		notice := workspaceNotice(d.ws, events.TypeSecretConfirmed, api.ActionConfirmation,
			cut("No earlier value of "+evidence.Token()+" is in use at "+strings.Join(evidence.Resources, ", ")+".",
				maxNoticeRunes))
		notice.ID = "c-" + shorthash.Of(string(d.ws.UID), evidence.Token())[:10]
		notice.By = d.signer(api.AnnotationConfirmSecret, d.annotation(api.AnnotationConfirmSecret))
		notices = append(notices, notice)
	}
	return notices
}

package simulation

import (
	"fmt"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

const (
	keepsItsPlansAccount = "an apply has the default account of its plan"
	withholdsDefaults    = "no preview has a default account"
)

// changeDefaults gives a Project another account, or none, and perhaps slower drift checks.
func (w *world) changeDefaults(m *member) {
	if project := w.api.Peek("Project", namespace, m.project); project != nil {
		defaults := fmt.Sprintf(`{"serviceAccountName":%q,"sync":%s}`, w.fresh("account-"),
			pick(&w.scheduler, "null", `{"period":"50d"}`))
		w.must(w.api.Patch(w.ctx, project.DeepCopyObject().(*api.Project),
			fmt.Appendf(nil, `{"spec":{"defaults":%s}}`, pick(&w.scheduler, defaults, defaults, "null"))))
	}
}

// checkAccount is for a Job that has just been created.
func (w *world) checkAccount(job *batchv1.Job) {
	run, _ := names.RunOfJob(job.Name)
	account := job.Spec.Template.Spec.ServiceAccountName
	switch planned, wasPlanned := w.accounts[run]; job.Labels[api.LabelJobType] {
	case "preview":
		if account != api.PreviewServiceAccount {
			w.violate(withholdsDefaults, "Job %s has %s", job.Name, account)
		}
	case "plan":
		w.accounts[run] = account
	default:
		if wasPlanned && planned != account {
			w.violate(keepsItsPlansAccount, "Job %s has %s, and its plan had %s", job.Name, account, planned)
		}
	}
}

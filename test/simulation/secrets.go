package simulation

import api "github.com/magos-serverless/magos/shared/api/v1alpha1"

// reportSecrets gives the evidence of a plan or an apply. A simulated resource shows which value it holds.
func (r *runner) reportSecrets(p *plan) {
	verdict := api.SecretCurrent
	if held := r.member.deployed.secret; held != "" && held != p.wanted.secret {
		verdict = api.SecretOld
	}
	r.run.Status.Secrets = nil
	for _, source := range r.run.Spec.Inputs.Sources {
		if source.Kind == api.KindSecret {
			r.run.Status.Secrets = append(r.run.Status.Secrets,
				api.SecretEvidence{Secret: source.Name, Version: source.Version, Verdict: verdict})
		}
	}
}

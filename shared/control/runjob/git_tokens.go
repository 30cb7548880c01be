package runjob

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/githubapp"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func gitTokenName(run *api.Run, phase runprotocol.Phase, index int) string {
	if run.Spec.Basis != nil {
		return names.GitToken(accountOf(run), index)
	}
	return names.GitToken(names.Job(run.Name, runprotocol.KindOf(run, phase).Type), index)
}

// ensureGitTokens gives a Job a repository Secret in place of each forge Secret, so that an App's key enters no pod.
// With the run's account as their owner, they go when the run ends.
func ensureGitTokens(
	ctx context.Context, client kube.Client, run *api.Run, phase runprotocol.Phase, owned metav1.ObjectMeta,
) error {
	for index, access := range run.Spec.GitAccess {
		if !access.Forge {
			continue
		}
		forge, err := kube.Find[corev1.Secret](ctx, client, run.Namespace, access.Secret)
		if err != nil {
			return err
		}
		token := &corev1.Secret{ObjectMeta: *owned.DeepCopy()}
		token.Name = gitTokenName(run, phase, index)
		if token.Data, err = gitToken(ctx, forge, access.URL, run.Spec.IsForPullRequest()); ctx.Err() != nil {
			return ctx.Err()
		} else if errors.Is(err, githubapp.ErrUnavailable) {
			return err
		} else if err != nil {
			// The runner says so, unless it has nothing to fetch.
			token.Data = map[string][]byte{
				runprotocol.GitAccessFault: fmt.Appendf(nil, "the Secret %s: %v", access.Secret, err),
			}
		}
		if run.Spec.Basis != nil { // Probes share the Secret, as they do its owner.
			err = kube.Put(ctx, client, token)
		} else {
			err = kube.IgnoreExists(client.Create(ctx, token))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func gitToken(ctx context.Context, forge *corev1.Secret, repoURL string, isPreview bool) (map[string][]byte, error) {
	repository, err := address.ParseURL(repoURL)
	if err != nil {
		return nil, err
	}
	if forge == nil || address.ChooseSecret([]corev1.Secret{*forge}, repoURL) == nil || !address.IsForgeSecret(forge) {
		return nil, errors.New("it is gone, or no longer opens this repository")
	}
	credentials, err := address.CredentialsFor(forge, repository)
	if own := address.GitToken(forge); credentials.Password != "" && own != "" {
		credentials.Password = own
	} else if credentials.Password != "" && isPreview {
		// Unreviewed code chooses what is fetched, and the token may open more than the Secret is for.
		credentials.Within = address.Owner(forge)
	}
	if err == nil {
		credentials, err = githubapp.Exchange(ctx, credentials)
	}
	return map[string][]byte{
		address.KeyRepoURL: []byte(credentials.URL.String()), address.KeyUsername: []byte(credentials.Username),
		address.KeyPassword: []byte(credentials.Password), address.KeyCABundle: []byte(credentials.CABundle),
		address.KeyWithin: []byte(credentials.Within),
	}, err
}

package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

var errUnguarded = errors.New("the admission policy " + runprotocol.GuardPolicy + " is not in force")

// connect acts as the run's own account. A Job that a replica of format 1 made has only the pod's.
func (r *runner) connect() error {
	config, err := kube.LoadConfig("")
	if err != nil {
		return err
	}
	if dir := os.Getenv(runprotocol.EnvTokenDir); dir != "" {
		token, err := os.ReadFile(filepath.Join(dir, corev1.ServiceAccountTokenKey))
		if err != nil {
			return fmt.Errorf("read the run's token: %w", err)
		}
		config = rest.AnonymousClientConfig(config)
		config.BearerToken = string(token)
		r.secrets.Add(config.BearerToken)
	}
	client, err := kube.New(config)
	r.client = patientClient{Client: client, log: r.log}
	return err
}

// confirmGuard sees the admission policy refuse a write before any of the module's code gets the token. Without the
// policy, that code could create a Secret that Kubernetes fills with any account's token. The probe has the name of
// a Secret that exists, so it creates nothing either way. A preview's is refused only by a policy that knows previews.
func (r *runner) confirmGuard(ctx context.Context) error {
	if os.Getenv(runprotocol.EnvTokenDir) == "" {
		return nil
	}
	err := r.client.persist(ctx, func(ctx context.Context) error {
		answer := r.client.Client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.run.Namespace, Name: names.RunAccount(r.run.Name)},
			Type:       runprotocol.OutputsType,
		})
		if answer != nil && strings.Contains(answer.Error(), "Policy '"+runprotocol.GuardPolicy+"'") {
			return nil
		}
		return fmt.Errorf("%w (its test gave: %w)", errUnguarded, cmp.Or(answer, errors.New("no refusal")))
	})
	if err != nil {
		return fmt.Errorf("%w, so nothing was run: apply config/admission", err)
	}
	return nil
}

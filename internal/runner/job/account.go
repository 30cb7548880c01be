package job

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

// connect acts as the run's own account, and never as the pod's, whose rights the admission policy does not bound.
func (j *Job) connect() error {
	dir := j.Env[runprotocol.EnvTokenDir]
	if dir == "" {
		return fmt.Errorf("the pod has no token of its run (%s is not set), so nothing was run: "+
			"use functions of the same release as the runner image", runprotocol.EnvTokenDir)
	}
	token, err := os.ReadFile(filepath.Join(dir, corev1.ServiceAccountTokenKey))
	if err != nil {
		return fmt.Errorf("read the run's token: %w", err)
	}
	j.Log.Secrets.Add(string(token))
	config, err := kube.LoadConfig("")
	if err != nil {
		return err
	}
	config = rest.AnonymousClientConfig(config)
	config.BearerToken = string(token)
	client, err := kube.New(config)
	j.Client = patientClient{Client: client, log: j.Log}
	return err
}

// ConfirmGuard sees the admission policy refuse a write before any of the module's code gets the token. Without the
// policy, that code could create a Secret that Kubernetes fills with any account's token. The probe has the name of
// a Secret that exists, so it creates nothing either way. A preview's is refused only by a policy that knows previews.
func (j *Job) ConfirmGuard(ctx context.Context) error {
	err := j.Client.persist(ctx, func(ctx context.Context) error {
		answer := j.Client.Client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: j.Run.Namespace, Name: names.RunAccount(j.Run.Name)},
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

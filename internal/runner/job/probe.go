package job

import (
	"bytes"
	"context"
	"maps"
	"os"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// IsProbe reports a Job that only looks for a reason for a real run.
func (j *Job) IsProbe() bool { return j.Basis != nil }

func (j *Job) openProbe(ctx context.Context) (err error) {
	j.Client.Client = probeClient{j.Client.Client}
	j.Run, j.Basis, err = runprotocol.OpenProbe(ctx, j.Client, j.Env[runprotocol.EnvNamespace],
		j.Env[runprotocol.EnvRun], j.Env[runprotocol.EnvProbe])
	return err
}

// Answer ends a probe, and returns the exit code. It replaces whatever a module has put in the termination message.
func (j *Job) Answer(failure error) int {
	if failure != nil {
		j.Log.Printf("Stopped: %s", j.Log.Presentable(failure.Error()))
	}
	answer := runprotocol.AnswerOf(j.Run, j.Basis, failure)
	j.Log.Printf("The probe's finding: %s", answer.Finding)
	if err := os.WriteFile(j.Env[runprotocol.EnvAnswerFile], []byte(answer.String()), 0o600); err != nil {
		j.Log.Printf("Error: give the probe's answer: %v", err)
		return 1
	}
	return 0
}

// probeClient lets a probe run a real plan's stages. A write that would change nothing succeeds without being sent, and
// any other stops the probe. It is the account's rights that keep a module from writing.
type probeClient struct{ kube.Client }

func (probeClient) Create(context.Context, kube.Object) error { return runprotocol.ErrMustWrite }

func (c probeClient) Update(ctx context.Context, obj kube.Object) error {
	wanted, isSecret := obj.(*corev1.Secret)
	if !isSecret {
		return runprotocol.ErrMustWrite
	}
	stored, err := kube.Find[corev1.Secret](ctx, c, wanted.Namespace, wanted.Name)
	if err != nil {
		return err
	}
	if stored == nil || stored.Type != wanted.Type || !maps.EqualFunc(stored.Data, wanted.Data, bytes.Equal) {
		return runprotocol.ErrMustWrite
	}
	for key, value := range wanted.Annotations {
		if stored.Annotations[key] != value {
			return runprotocol.ErrMustWrite
		}
	}
	return nil
}

package podrunner

import (
	"context"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/local/process"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func isStep(container corev1.Container) bool {
	return strings.HasPrefix(container.Name, runprotocol.StepPrefix)
}

// prepareSteps gives each step's container a folder of its own. They share the pod's volumes.
func (s *sandbox) prepareSteps(ctx context.Context, options Options, resolver *resolver) error {
	for _, container := range resolver.pod.Spec.Containers[1:] {
		box := &sandbox{root: filepath.Join(s.root, ".steps", container.Name), container: container}
		if err := box.prepare(ctx, options, resolver); err != nil {
			return err
		}
		s.steps = append(s.steps, box)
	}
	return nil
}

// startSteps starts the containers beside the runner's. They print nothing: a step's output is in the runner's log.
func (s *sandbox) startSteps() (stop func(), _ error) {
	var started []*process.Process
	stop = func() {
		for _, child := range started {
			child.Kill()
		}
	}
	for _, box := range s.steps {
		child, err := box.start(filepath.Join(box.root, ".log"))
		if err != nil {
			return stop, err
		}
		started = append(started, child)
	}
	return stop, nil
}

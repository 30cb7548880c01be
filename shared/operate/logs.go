package operate

import (
	"context"
	"fmt"
	"io"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Phases are the parts of a run that have a log, in order.
var Phases = []string{names.JobPlan, names.JobApply}

// ReportOf returns the report of the runner that has taken up a phase, or nil.
func ReportOf(run *api.Run, phase string) *api.Report {
	report := map[string]*api.Report{names.JobPlan: run.Status.Plan, names.JobApply: run.Status.Apply}[phase]
	if report == nil || report.Pod == "" {
		return nil
	}
	return report
}

// LogOptions shape the reading of a pod's log. A stored log is always read whole.
type LogOptions struct {
	// Follow reads on until the pod ends.
	Follow bool
	// Tail, when set, is the number of lines to read from the end.
	Tail int
}

// Log copies a phase's log: the stored one when the runner has left one, and otherwise its pod's.
func (o *Operator) Log(ctx context.Context, run *api.Run, phase string, options LogOptions, out io.Writer) error {
	report := ReportOf(run, phase)
	if report == nil {
		return Missing(fmt.Sprintf("run %s has no %s log, since no runner has started that phase", run.Spec.ID, phase))
	}
	if report.Log != nil {
		content, err := artifact.Read(ctx, o.Client, run.Namespace, artifact.PlanLog, report.Log)
		if err != nil {
			return fmt.Errorf("read the %s log of run %s: %w", phase, run.Spec.ID, err)
		}
		_, err = out.Write(content)
		return err
	}
	request := o.Client.Raw().Get().AbsPath("/api/v1").Namespace(run.Namespace).Resource("pods").Name(
		report.Pod).SubResource("log").
		Param("container", runprotocol.KindOf(run, runprotocol.PhaseOfJob(phase)).Type).
		Param("follow", strconv.FormatBool(options.Follow))
	if options.Tail > 0 {
		request.Param("tailLines", strconv.Itoa(options.Tail))
	}
	stream, err := request.Stream(ctx)
	if apierrors.IsNotFound(err) {
		return o.logOfGonePod(ctx, run, phase, out)
	} else if err != nil {
		return fmt.Errorf("read the log of pod %s: %w", report.Pod, err)
	}
	defer func() { _ = stream.Close() }()
	_, err = io.Copy(out, stream)
	return err
}

// logOfGonePod looks again, since the runner may have stored its log after the Run was read.
func (o *Operator) logOfGonePod(ctx context.Context, run *api.Run, phase string, out io.Writer) error {
	fresh, err := kube.Find[api.Run](ctx, o.Client, run.Namespace, run.Name)
	if err != nil {
		return err
	}
	if fresh != nil {
		if report := ReportOf(fresh, phase); report != nil && report.Log != nil {
			return o.Log(ctx, fresh, phase, LogOptions{}, out)
		}
	}
	return Missing(fmt.Sprintf(
		"the %s log of run %s is lost: its pod is gone, and ended before it could store the log", phase, run.Spec.ID))
}

package console

import (
	"context"
	"io"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// A page shows the end of a log. The whole of it is one link away.
const (
	shownLogLines = 500
	shownLogBytes = 40 << 10
	maxLogBytes   = 8 << 20
)

// stage is one runner's part of a run.
type stage struct {
	*api.Report
	Phase, RawPath string
	State          explain.State
	Lines          []logLine
	// Cut is true when the start of the log is not shown.
	Cut    bool
	Remark *remark
}

type logLine struct{ Class, Text string }

func (v *visit) viewStage(ctx context.Context, run *runView, phase string) *stage {
	report := operate.ReportOf(run.Run, phase)
	if report == nil {
		return nil
	}
	s := &stage{Report: report, Phase: phase, RawPath: run.Path + "/logs/" + phase, State: explain.Failed}
	if report.Verdict == api.VerdictSucceeded {
		s.State = explain.Ready
	} else if report.Verdict == "" && run.Progress.Outcome == nil {
		s.State = explain.Running
	}
	log := tail{limit: shownLogBytes}
	s.Remark = remarkOn(v.Log(ctx, run.Run, phase, operate.LogOptions{Tail: shownLogLines + 1}, &log))
	if s.Remark != nil && !s.Remark.Fault && report.Log == nil {
		s.Remark.Text += " The log appears here when this step has ended."
	}
	for line := range strings.Lines(explain.Printable(string(log.kept))) {
		s.Lines = append(s.Lines, logLine{lineClass(line), line})
	}
	s.Cut, s.Lines = log.cut || len(s.Lines) > shownLogLines, s.Lines[max(0, len(s.Lines)-shownLogLines):]
	return s
}

func lineClass(line string) string {
	start, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return map[string]string{
		"Error:": "delete", "Warning:": "update", "+": "create", "~": "update", "-": "delete", "-/+": "delete",
		"+/-": "delete", "magos:": "own",
	}[start]
}

// tail keeps the end of what is written to it.
type tail struct {
	limit int
	kept  []byte
	cut   bool
}

func (t *tail) Write(text []byte) (int, error) {
	t.kept = append(t.kept, text...)
	if excess := len(t.kept) - t.limit; excess > 0 {
		t.kept, t.cut = t.kept[excess:], true
	}
	return len(text), nil
}

func (v *visit) rawLog(ctx context.Context) error {
	ws, err := v.Workspace(ctx, v.r.PathValue("namespace"), v.r.PathValue("name"))
	if err != nil {
		return err
	}
	run, err := v.Run(ctx, ws, v.r.PathValue("run"))
	if err != nil {
		return err
	}
	return v.writeLog(ctx, run, v.r.PathValue("phase"))
}

func (v *visit) writeLog(ctx context.Context, run *api.Run, phase string) error {
	log := tail{limit: maxLogBytes}
	if err := v.Log(ctx, run, phase, operate.LogOptions{}, &log); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if log.cut {
		_, _ = io.WriteString(v.w, "magos: this is the last 8 MiB of the log.\n")
	}
	_, _ = io.WriteString(v.w, explain.Printable(string(log.kept)))
	return nil
}

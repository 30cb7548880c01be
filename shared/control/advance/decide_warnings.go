package advance

import (
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var logLevels = []string{"TRACE", "DEBUG", "INFO", "WARN", "ERROR"}

func logLevel(ws *api.Workspace) (level, warning string) {
	text := ws.Annotations[api.AnnotationLogLevel]
	if level = strings.ToUpper(strings.TrimSpace(text)); level == "" || slices.Contains(logLevels, level) {
		return level, ""
	}
	return "", fmt.Sprintf("Ignoring %s: %.40q is not one of %s.", api.AnnotationLogLevel, text,
		strings.Join(logLevels, ", "))
}

func (d *decider) warnings() []string {
	_, driftWarning := d.driftCadence()
	_, pollWarning := PollInterval(d.ws)
	_, levelWarning := logLevel(d.ws)
	warnings := []string{driftWarning, pollWarning, levelWarning, d.operationWarning()}
	if success := d.status.LastSuccess; success != nil && success.Repeats >= convergenceLimit {
		warnings = append(warnings, "NotConverging: every drift check finds changes to apply, so checks are slowed. "+
			"Look for timestamp(), uuid(), or another system that changes the same resources.")
	}
	if host := d.annotation(api.AnnotationGitUnreachable); host != "" && d.ws.Spec.Source.RepoURL != "" {
		warnings = append(warnings, fmt.Sprintf(
			"GitUnreachable: %.300q did not answer when it was last asked, so a new commit may go unnoticed.", host))
	}
	if d.status.Outbox.Lost > 0 {
		warnings = append(warnings, "OutboxFull: the oldest events were given up, because the notify function has "+
			"not taken any for many runs. Run magos check.")
	}
	if d.status.Run != nil {
		warnings = append(warnings, d.status.Run.Warnings...)
	}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}

package explain

import (
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func probeOf(run *api.RunProgress) string {
	switch probe := run.Probe; {
	case probe == nil:
		return ""
	case probe.Finding != "":
		return "The drift check began as a probe, and went on as a real run: " + probe.Finding + "."
	case run.Open():
		return "A probe is checking that all is as run " + probe.BasisRunID + " left it."
	case run.IsOvertakenProbe():
		return "The drift check was a probe, and made way for a change."
	default:
		return "A probe found all as run " + probe.BasisRunID + " left it. The plan and the logs are that run's."
	}
}

package toolchain

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	// envForceLocal has an engine work here, whatever HCP Terraform says of the workspace.
	envForceLocal      = "TF_FORCE_LOCAL_BACKEND"
	defaultParallelism = "10"
)

// remoteRefusal finds what the engines say only of a workspace whose runs are HCP Terraform's own.
var remoteRefusal = regexp.MustCompile(`(?m)^Error: (Custom parallelism values are currently not supported|` +
	`Saving a generated plan is currently not supported|Applying a saved (local )?plan is (currently )?not supported|` +
	`(Saved plans|Apply) not allowed for workspaces with a VCS connection|` +
	`Insufficient rights to (generate a plan|apply changes))`)

// OnlyHere returns the flags that keep a plan from being made at HCP Terraform, where the engine would upload the
// module and its var files. No command tells where a workspace runs, but the engines refuse to start a remote run with
// any parallelism other than the default.
func (e *Engine) OnlyHere(backend string) []string {
	if (backend != "cloud" && backend != "remote") || e.tools.Env[envForceLocal] != "" {
		return nil
	}
	inForce := defaultParallelism
	for _, given := range append(e.tools.Flags.Parallelism("plan"), e.parallelism()...) {
		inForce = strings.TrimPrefix(given, "-parallelism=")
	}
	if inForce != defaultParallelism {
		return nil
	}
	return []string{"-parallelism=9"}
}

// explainRemoteExecution does not force a local run by itself, which would silently lack the workspace's variables.
func explainRemoteExecution(err error) error {
	if err == nil || !remoteRefusal.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("the workspace at HCP Terraform uses remote or agent execution, and the runner must plan and "+
		"apply by itself: give this Workspace the variables and credentials that are stored there, and then set that "+
		"workspace's execution mode to Local, or %s=1 in pod.env", envForceLocal)
}

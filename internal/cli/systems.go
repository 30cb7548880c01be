package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const inLinux = "run it in a Linux virtual machine, in a container or in WSL 2"

// linuxOnly says why, for each command that needs Linux.
var linuxOnly = map[string]string{
	"local":  "local mode runs Kubernetes' own servers",
	"demo":   "it starts local mode",
	"runner": "it is a part of local mode",
	"reaper": "it is a part of local mode",
	"serve":  "it is the cluster's server",
	"tools":  "it fetches programs for the machine that it is on, and runners are Linux",
}

// runsOn refuses a command before it has downloaded or written anything.
func runsOn(system string, command *cobra.Command) error {
	why := linuxOnly[command.Name()]
	if system == "linux" || why == "" || command.Parent() != command.Root() {
		return nil
	}
	return fmt.Errorf("%s needs Linux, because %s: %s", command.Name(), why, inLinux)
}

// checksRunOn refuses on Windows, where a check's command, its mounts and its time limit would not work.
func checksRunOn(system string, project *api.Project) error {
	if system != "windows" || !slices.ContainsFunc(project.Spec.Steps, api.Step.IsCheck) {
		return nil
	}
	return fmt.Errorf("the Project %s has checks, whose commands need Linux or macOS: %s, "+
		"or pass the Project without them with --filename", project.Name, inLinux)
}

// readText also takes the UTF-16 that Windows PowerShell's > writes, and a byte order mark.
func readText(name string) ([]byte, error) {
	text, err := os.ReadFile(name)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return text, err
}

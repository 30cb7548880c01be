package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestOnlyTheCommandsThatNeedLinuxAreRefusedElsewhere(t *testing.T) {
	for _, system := range []string{"darwin", "windows"} {
		var refused []string
		for _, command := range newRootCommand().Commands() {
			assert.NoError(t, runsOn("linux", command))
			if err := runsOn(system, command); err != nil {
				assert.Regexp(t, "^"+command.Name()+" needs Linux, because .+: run it in", err.Error())
				refused = append(refused, command.Name())
			}
		}
		assert.ElementsMatch(t, []string{"local", "demo", "runner", "reaper", "serve", "tools"}, refused)
	}
}

func TestChecksAreRefusedOnWindowsAndPoliciesAreNot(t *testing.T) {
	project := &api.Project{Spec: api.ProjectSpec{Steps: []api.Step{{When: api.BeforeInit}}}}
	assert.NoError(t, checksRunOn("windows", project))
	project.Spec.Steps[0].When = api.AfterPlan
	assert.ErrorContains(t, checksRunOn("windows", project), "need Linux or macOS")
	assert.NoError(t, checksRunOn("darwin", project))
}

func TestThePluginKnowsItsNameOnWindows(t *testing.T) {
	root := newRootCommand()
	asPlugin(root, "kubectl-magos.exe", nil)
	assert.Equal(t, "kubectl magos", root.DisplayName())
}

func runCommand(args ...string) (printed string, err error) {
	var out bytes.Buffer
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	err = root.Execute()
	return out.String(), err
}

func TestAPolicyIsTriedOnFilesThatPowerShellWrote(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": []}` + "\r\n",
		"rules.yaml": "{kind: Project, metadata: {name: p}, spec: {validation: {policySelector: {}}}}\r\n---\r\n" +
			"kind: ValidatingPolicy\r\nmetadata: {name: never}\r\nspec: {evaluation: {mode: JSON}, " +
			"validationActions: [Deny], validations: [{expression: 'false', message: déjà}]}\r\n",
	} {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(name, []byte(wide), 0o600))
	}
	printed, err := runCommand("policy", "test", "plan.json", "-f", "rules.yaml")
	assert.Equal(t, exitFailed, err)
	assert.Contains(t, printed, "déjà")
}

func TestACloneWithTheDefaultsOfWindowsIsWarnedOf(t *testing.T) {
	t.Chdir(t.TempDir())
	git := func(args ...string) {
		output, err := exec.Command("git", args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	require.NoError(t, os.MkdirAll("origin/app", 0o700))
	require.NoError(t, os.WriteFile("origin/app/main.tf", []byte("terraform {\n  backend \"s3\" {}\n}\n"), 0o600))
	require.NoError(t, os.WriteFile("origin/.opentofu-version", []byte("1.9.0\n"), 0o600))
	require.NoError(t, os.Symlink("app", filepath.Join("origin", "blue")))
	git("-C", "origin", "init")
	git("-C", "origin", "add", ".")
	git("-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "first")
	git("clone", "-c", "core.symlinks=false", "-c", "core.autocrlf=true", "origin", "windows")

	for dir, isWarned := range map[string]bool{"origin": false, "windows": true} {
		found, err := runCommand("discover", dir, "--repo-url", "https://git.example.com/a/b", "--revision", "main")
		require.NoError(t, err, found)
		assert.Contains(t, found, `version: "1.9.0"`)
		rendered, err := runCommand("render", dir, "--allow-empty")
		require.NoError(t, err, rendered)
		for _, said := range [][2]string{
			{found, "blue is a link in git"}, {rendered, "blue is a link in git"}, {rendered, "main.tf has LF in git"},
		} {
			assert.Equal(t, isWarned, strings.Contains(said[0], said[1]), "%s: %s", dir, said[0])
		}
	}
}

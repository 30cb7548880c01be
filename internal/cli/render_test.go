package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const exampleClaims = "../../shared/model/claimfile/testdata/examples"

func runRender(args ...string) (stdout, stderr string, err error) {
	var out, diagnostics bytes.Buffer
	root := newRootCommand()
	root.SetArgs(append([]string{"render"}, args...))
	root.SetOut(&out)
	root.SetErr(&diagnostics)
	err = root.Execute()
	return out.String(), diagnostics.String(), err
}

func TestRenderPrintsAList(t *testing.T) {
	stdout, stderr, err := runRender(exampleClaims, "-o", "json", "-n", "team", "--engine", "terraform",
		"--engine-version", "v1.9.0", "--auto-apply=false")
	require.NoError(t, err)
	require.Contains(t, stderr, "bucket.yaml:11: warning:")
	var list api.WorkspaceList
	require.NoError(t, json.Unmarshal([]byte(stdout), &list))
	require.Equal(t, "List", list.Kind)
	require.Len(t, list.Items, 3)
	require.Equal(t, "team", list.Items[0].Namespace)
	require.Equal(t, api.Terraform{Engine: api.EngineTerraform, Version: "1.9.0"}, list.Items[0].Spec.Terraform)
	require.Equal(t, new(false), list.Items[0].Spec.AutoApply)
}

func TestRenderExplains(t *testing.T) {
	stdout, _, err := runRender(exampleClaims+"/bucket.yaml", "--explain")
	require.NoError(t, err)
	require.Regexp(t, `s3-bucket-dr-us +values.region +"us-west-1" +override +\S*bucket.yaml:26`, stdout)
}

func TestRenderSpellsOutControlCharacters(t *testing.T) {
	content, err := os.ReadFile(exampleClaims + "/bucket.yaml")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a\x1b[2J.yaml"), content, 0o600))
	stdout, stderr, err := runRender(dir, "--root", dir, "--explain")
	require.NoError(t, err)
	require.Contains(t, stdout, `a\x1b[2J.yaml:26`)
	require.Contains(t, stderr, `a\x1b[2J.yaml:11: warning:`)
}

func TestRenderPrintsNothingWhenItFails(t *testing.T) {
	for want, args := range map[string][]string{
		"exit status 1":    {exampleClaims, "--strict"},
		"--allow-empty":    {t.TempDir()},
		"no such file":     {exampleClaims, "absent.yaml"},
		"yaml or json":     {exampleClaims, "-o", "xml"},
		"exact version":    {exampleClaims, "--engine-version", "1.x"},
		"not inside the r": {exampleClaims, "--root", t.TempDir()},
	} {
		stdout, _, err := runRender(args...)
		require.ErrorContains(t, err, want)
		require.Empty(t, stdout)
	}
}

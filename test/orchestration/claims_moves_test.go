package orchestration_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const fileModule = `
variable "path" {}
resource "local_file" "it" {
  filename = var.path
  content  = "standing"
}
`

func TestInfrastructureFollowsItsStateKey(t *testing.T) {
	t.Parallel()
	h, dir := withProject(t), t.TempDir()
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	fieldsA, fieldsB := []string{"tfStateKey: " + keyA, "values: {path: " + a + "}"}, []string{
		"tfStateKey: " + keyB, "values: {path: " + b + "}",
	}
	f := follow(h, map[string]string{
		"claims/main.tf": fileModule,
		"claims/old.yaml": claimFile("old",
			append(fieldsA, "variants: [{name: dr, overrides: {"+fieldsB[0]+", "+fieldsB[1]+"}}]")...),
	})
	awaitReason(h, "old-"+keyA, api.ReasonApplySucceeded, "")
	awaitReason(h, "old-dr-"+keyB, api.ReasonApplySucceeded, "")

	// A first run that finds nothing to do shows that nothing was destroyed before it.
	requireAdopted := func(name string) {
		t.Helper()
		status := h.AwaitPhase(name, api.PhaseApplied).Status
		require.Equal(t, api.ReasonNoChanges, status.Reason)
		require.EqualValues(t, 1, status.Run.Number)
		require.FileExists(t, a)
		require.FileExists(t, b)
	}
	t.Log("the claim is renamed, and its variant becomes a claim of its own")
	f.push(f.repo.Commit(map[string]string{
		"claims/old.yaml": claimFile("new", fieldsA...), "claims/own.yaml": claimFile("own", fieldsB...),
	}))
	f.requireStanding("new", "own")
	requireAdopted("new-" + keyA)
	requireAdopted("own-" + keyB)

	t.Log("a claim moves to the folder of another ClaimSource")
	h.Create(f.newSource("other", "other"))
	f.repo.Commit(map[string]string{"other/main.tf": fileModule, "other/own.yaml": claimFile("moved", fieldsB...)})
	f.push(f.repo.Remove("claims/own.yaml"))
	requireAdopted("moved-" + keyB)
	f.requireStanding("new", "moved")
}

func TestValuesAndFilesReachTheEngineExactly(t *testing.T) {
	t.Parallel()
	h := withProject(t)
	follow(h, map[string]string{
		"claims/note.txt": "${kept}\r\n",
		"claims/app.yaml": claimFile("app", "tfStateKey: "+keyA,
			"files: [{source: note.txt, destination: conf/note.txt}]",
			"values:", "  loose: {country: no, mode: on, text: '${var.x} %{ y }', id: 9007199254740993, none: null}",
			"  huge: 123456789012345678901234567890",
			"module: |", `  variable "loose" { type = any }`, `  variable "huge" { type = number }`,
			`  output "all" { value = jsonencode([var.loose, var.huge + 1, file("conf/note.txt")]) }`),
	})
	h.AwaitOutput("app-"+keyA, "all",
		`[{"country":"no","id":9007199254740993,"mode":"on","none":null,"text":"${var.x} %{ y `+
			`}"},123456789012345678901234567891,"${kept}\r\n"]`)
}

func TestARemoteModuleComesFromItsRef(t *testing.T) {
	t.Parallel()
	f := follow(withProject(t), map[string]string{"README.md": "no claims yet"})
	modules := f.repo.NewRepo("acme/modules")
	modules.Commit(map[string]string{
		"greet/main.tf": "variable \"who\" {}\noutput \"text\" { value = \"hello ${var.who}\" }\n",
	})
	modules.Tag("v1")
	modules.Commit(map[string]string{"greet/main.tf": "not HCL"})
	remote := func(name, key, module string) string {
		return "kind: TFWorkspaceClaim\nname: " + name + "\nproviders:\n  terraform: {name: " + name +
			", tfStateKey: " + key +
			", source: remote, policy: apply, values: {who: " + name + "}, module: '" + module + "'}\n"
	}
	f.push(f.repo.Commit(map[string]string{
		"claims/short.yaml":   remote("short", keyA, modules.URL+"/greet@v1"),
		"claims/address.yaml": remote("address", keyB, "git::"+modules.URL+"//greet?ref=v1"),
	}))
	f.AwaitOutput("short-"+keyA, "text", "hello short")
	f.AwaitOutput("address-"+keyB, "text", "hello address")
}

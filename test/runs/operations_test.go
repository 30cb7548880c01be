package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// as is another person, who has view and these roles.
func (f *shell) as(user string, roles ...string) *shell {
	for _, role := range append(roles, "view") {
		f.Kubectl("create", "rolebinding", user+"-"+role, "--clusterrole="+role, "--user="+user)
	}
	other := *f
	other.kubeconfig = f.KubeconfigFor(f.As(user))
	f.Eventually("the roles to count", func() bool { return other.try("", "list").status == 0 })
	return &other
}

// operate asks for an Operation on the Workspace, approves what it would do, and returns that.
func (f *shell) operate(line string) (shown string) {
	f.t.Helper()
	shown = f.exits(3, line+" --wait")
	f.magos("approve " + name + " --wait --run " + f.reach(name, api.ReasonOperationPlanned))
	return shown
}

// ledgered declares resources that write to a ledger when they are made and destroyed.
func ledgered(ledger string, resources ...string) (module string) {
	for _, resource := range resources {
		module += fmt.Sprintf(`
			resource "terraform_data" %[1]q {
			  input = "in the clear"
			  provisioner "local-exec" { command = "echo +%[1]s >> %[2]s" }
			  provisioner "local-exec" {
			    when    = destroy
			    command = "echo -%[1]s >> %[2]s"
			  }
			}`, resource, ledger)
	}
	return module + "\n"
}

func entriesOf(ledger string) []string {
	text, _ := os.ReadFile(ledger)
	return strings.Fields(string(text))
}

// onEachKindOfRoot gives a test a repository, which nothing tells of later commits, and a way to write its module.
func onEachKindOfRoot(t *testing.T, test func(t *testing.T, f *fixture, commit func(module string))) {
	t.Parallel()
	for kind, engine := range map[string]api.Terraform{
		"terraform on its own backend": story.Engines[1], "opentofu, encrypted": tofu, "terragrunt": tofu,
	} {
		t.Run(kind, func(t *testing.T) {
			f, repo, more := newFixture(t, engine), gitserver.NewRepo(t), files{}
			switch kind {
			case "terragrunt":
				f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
				more["unit/terragrunt.hcl"] = `inputs = { unused = 1 }`
			case "opentofu, encrypted":
				more["unit/keys.tf"] = `terraform {
					  encryption {
					    key_provider "pbkdf2" "key" {
					      passphrase = "a passphrase, long enough"
					      iterations = 200000
					      hash_function = "sha256"
					    }
					    method "aes_gcm" "key" { keys = key_provider.pbkdf2.key }
					    state { method = method.aes_gcm.key }
					  }
					}`
			default:
				f.useBackend()
			}
			f.git(repo, "unit")
			test(t, f, func(module string) {
				more["unit/main.tf"] = module
				repo.Commit(more)
			})
		})
	}
}

func TestEditsOfTheStateChangeNoInfrastructureAndCanBeUndone(t *testing.T) {
	onEachKindOfRoot(t, func(t *testing.T, f *fixture, commit func(string)) {
		ledger, sh := filepath.Join(t.TempDir(), "ledger"), f.shell()
		commit(ledgered(ledger, "a", "b"))
		f.start()
		sh.reach(name, api.ReasonApplySucceeded)

		t.Log("a bad rm: the next plan waits in spite of autoApply, and the state can be read meanwhile")
		assert.Contains(t, sh.operate("state rm "+name+" terraform_data.b"), "1 to forget")
		waiting := sh.reach(name, api.ReasonStateEdited)
		assert.Equal(t, "terraform_data.a\n", sh.magos("state list "+name))
		assert.Contains(t, sh.magos("state show "+name+" terraform_data.a"), "in the clear")
		assert.Equal(t, waiting, story.Current(f.H, name).Status.AwaitingApproval.RunID)
		assert.Contains(t, sh.magos("state versions "+name), "state rm terraform_data.b")
		edit := f.ended(2)
		isEncrypted := strings.Contains(t.Name(), "encrypted")
		assert.Equal(t, isEncrypted, !strings.Contains(f.read(edit.Status.StateCopy), "in the clear"))

		assert.Contains(t, sh.operate("state rollback "+name), "1 to import")
		sh.reach(name, api.ReasonNoChanges)

		t.Log("a rename, and a push of the state from before it")
		before := sh.magos("state pull " + name)
		commit(ledgered(ledger, "a", "c"))
		assert.Contains(t, sh.operate("state mv "+name+" terraform_data.b terraform_data.c"), "1 to move")
		sh.reach(name, api.ReasonNoChanges)
		file := filepath.Join(t.TempDir(), "state.json")
		require.NoError(t, os.WriteFile(file, []byte(before), 0o600))
		assert.Contains(t, sh.exits(2, "state push "+name+" "+file+" --wait"), "raise its serial")
		if !isEncrypted {
			foreign := regexp.MustCompile(`"lineage": ?"`).ReplaceAllString(before, `"lineage":"x`)
			require.NoError(t, os.WriteFile(file, []byte(foreign), 0o600))
			assert.Contains(t, sh.exits(2, "state push "+name+" "+file+" --wait"), "another lineage")
			raised := regexp.MustCompile(`"serial": ?`).ReplaceAllString(before, `"serial":10`)
			require.NoError(t, os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(raised, "\n", "\r\n")), 0o600))
			assert.Contains(t, sh.operate("state push "+name+" "+file), "1 to move")
			sh.reach(name, api.ReasonStateEdited)
			assert.Equal(t, "terraform_data.a\nterraform_data.b\n", sh.magos("state list "+name))
		}
		assert.ElementsMatch(t, []string{"+a", "+b"}, entriesOf(ledger))
	})
}

func TestAnOperationDoesOnlyWhatWasAsked(t *testing.T) {
	onEachKindOfRoot(t, func(t *testing.T, f *fixture, commit func(string)) {
		if strings.Contains(t.Name(), "encrypted") {
			f.spec.Terraform.Workspace = "named"
		}
		ledger, sh := filepath.Join(t.TempDir(), "ledger"), f.shell()
		file := filepath.Join(t.TempDir(), "file")
		module := fmt.Sprintf("resource \"local_file\" \"f\" {\nfilename = %q\ncontent = \"x\"\n}\n", file)
		commit(module + ledgered(ledger, "a"))
		f.start()
		sh.reach(name, api.ReasonApplySucceeded)
		applied := story.Current(f.H, name).Status.ObservedRevision

		assert.Contains(t, sh.operate("reconcile "+name+" --replace terraform_data.a"), "1 to replace")
		require.NoError(t, os.Remove(file))
		assert.Contains(t, sh.operate("reconcile "+name+" --refresh-only"), "1 to forget")
		assert.NoFileExists(t, file)
		commit(module + ledgered(ledger, "a", "wanted", "unwanted") + `
			resource "terraform_data" "adopted" {}
			resource "terraform_data" "broken" {
			  provisioner "local-exec" { command = "false" }
			}`)
		assert.Contains(t, sh.operate("reconcile "+name+" --target terraform_data.wanted"), "1 to create")
		assert.Contains(t, sh.operate("import "+name+` terraform_data.adopted ${id}"`), "1 to import")
		assert.Contains(t, sh.exits(2, "reconcile "+name+" --replace terraform_data.typo --wait"),
			"does not replace all")
		sh.exits(3, "reconcile "+name+" --target terraform_data.broken --wait")
		sh.exits(2, "approve "+name+" --wait --run "+sh.reach(name, api.ReasonOperationPlanned))

		last := story.Current(f.H, name).Status
		require.NoError(t, f.Send(routes.Workspace, f.Event("objects", "update", story.Current(f.H, name))))
		assert.Equal(t, last.CurrentRunID, story.Current(f.H, name).Status.CurrentRunID)
		assert.Contains(t, last.Message, "not tried again")
		assert.Equal(t, applied, last.ObservedRevision)
		assert.Equal(t, []string{"+a", "-a", "+a", "+wanted"}, entriesOf(ledger))
		assert.Contains(t, sh.magos("state show "+name+" terraform_data.adopted"), `${id}"`)
	})
}

func TestAnOperationNeedsItsRightAndPassesTheRules(t *testing.T) {
	f := newShell(t)
	ledger := filepath.Join(t.TempDir(), "ledger")
	f.create(name, ledgered(ledger, "a", "b"), func(spec *api.WorkspaceSpec) { spec.Policy = api.PolicyApply })
	f.reach(name, api.ReasonApplySucceeded)
	asker, checker := f.as("asker", "magos-operate", "magos-approve"), f.as("checker", "magos-approve")
	remove := "state rm " + name + " terraform_data.a --wait"
	assert.Contains(t, f.as("editor", "magos-edit").exits(1, remove), "forbidden")
	forged, err := f.TryKubectl(`{"apiVersion": "magosproject.io/v1alpha1", "kind": "Operation",
		"metadata": {"name": "x"},
		"spec": {"workspace": "`+name+`", "type": "Refresh",
			"requestedBy": "checker"}}`, "create", "-f", "-", "--as", "asker")
	assert.Contains(t, fmt.Sprint(forged, err), "must name yourself")
	assert.Contains(t, asker.exits(2, remove), "which policy apply does not allow")

	project, ws := &api.Project{ObjectMeta: f.Meta("project")}, &api.Workspace{ObjectMeta: f.Meta(name)}
	f.Edit(project, func() {
		project.Spec.Approvals = &api.Approvals{
			When: api.WhenDestructive, ExcludeRequester: true,
		}
	})
	f.Apply(fmt.Sprintf(`
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: %[1]s, labels: {test: %[1]s}}
spec:
  evaluation: {mode: JSON}
  validations:
    - expression: "!object.resource_changes.exists(r, r.name == 'b' && 'forget' in r.change.actions)"
      message: b must stay`, f.Namespace))
	f.Edit(ws, func() {
		ws.Spec.Policy, ws.Spec.Validation = api.PolicyFullControl, &api.Validation{
			PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"test": f.Namespace}},
		}
	})
	f.reach(name, api.ReasonNoChanges)
	assert.Contains(t, asker.exits(2, "state rm "+name+" terraform_data.b --wait"), "b must stay")

	t.Log("deleting it withdraws it")
	asker.exits(3, remove)
	f.Kubectl("delete", "operation", story.Current(f.H, name).Status.Run.Operation.Name)
	f.reach(name, api.ReasonNoChanges)

	asker.exits(3, remove)
	approve := "approve " + name + " --wait --run " + f.reach(name, api.ReasonOperationPlanned)
	assert.Contains(t, asker.exits(1, approve), "someone else must approve")
	checker.magos(approve)
	f.Eventually("the record", func() bool {
		return strings.Contains(f.try("", "history", "--by", "asker").stdout, "asked by asker, approved by checker")
	})
	ended := regexp.MustCompile(`state rm terraform_data.a +asker +r\S+ +ApplySucceeded`)
	f.Eventually("the Operation's result", func() bool { return ended.MatchString(f.magos("operations")) })

	t.Log("a state that has gone is pushed back, through the hold that it raised")
	f.reach(name, api.ReasonStateEdited)
	f.Kubectl("delete", "secret", statestore.For(nil, "", name).HeadName())
	f.exits(2, "reconcile "+name+" --wait")
	f.reach(name, api.ReasonStateChanged)
	assert.Contains(t, f.exits(1, remove), "are held")
	f.exits(3, "state rollback "+name+" --wait")
	checker.magos("approve " + name + " --wait --run " + f.reach(name, api.ReasonOperationPlanned))
	f.reach(name, api.ReasonNoChanges)
	assert.Len(t, entriesOf(ledger), 2)
}

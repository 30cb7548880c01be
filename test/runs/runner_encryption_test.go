package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func encrypted(fallback string) string {
	return oneResource + `
		variable "passphrase" {}
		variable "earlier" {}
		output "text" { value = "in the clear" }
		terraform {
		  encryption {
		    key_provider "pbkdf2" "key" {
		      passphrase = var.passphrase
		      iterations = 200000
		      hash_function = "sha256"
		    }
		    key_provider "pbkdf2" "earlier" {
		      passphrase               = var.earlier
		      iterations               = 200000
		      hash_function = "sha256"
		      encrypted_metadata_alias = "earlier"
		    }
		    method "aes_gcm" "key" { keys = key_provider.pbkdf2.key }
		    method "aes_gcm" "earlier" { keys = key_provider.pbkdf2.earlier }
		    method "unencrypted" "none" {}
		    plan { method = method.aes_gcm.key }
		    state {
		      ` + fallback + `
		    }
		  }
		}`
}

func TestAnEmptyPlanWritesTheStateUnderItsNewKey(t *testing.T) {
	f := newFixture(t, tofu)
	backend := f.useBackend()
	f.inline(oneResource + "\n" + `output "text" { value = "in the clear" }`)
	secret := f.secret("keys",
		map[string]string{"new": "a new passphrase, long enough", "old": "an old passphrase, long enough"})
	f.variables(fromSecret("passphrase", "keys", "new"), fromSecret("earlier", "keys", "old"))
	f.start()
	f.endedAs(1, api.ResultApplied)
	number := int64(1)
	runWith := func(policy api.ChangePolicy, method, fallback string) *api.Run {
		if method = "method = method.aes_gcm." + method; fallback != "" {
			method += "\nfallback { method = method." + fallback + " }"
		}
		f.edit(func(spec *api.WorkspaceSpec) {
			spec.Policy, spec.Source.Inline.Files["main.tf"] = policy, encrypted(method)
		})
		number++
		return f.endedAs(number, api.ResultNoChanges)
	}
	magos := &shell{f.H, t, testtools.Build(t, "./cmd/magos"), f.KubeconfigFor(f.Config)}

	t.Log("observe writes nothing, and does not say that it has")
	before := backend.stored()
	runWith(api.PolicyObserve, "earlier", "unencrypted.none")
	assert.Equal(t, before, backend.stored())
	magos.exits(3, "secrets keys")

	t.Log("new encryption leaves no clear text")
	runWith(api.PolicyApply, "earlier", "unencrypted.none")
	assert.NotContains(t, backend.stored(), "in the clear")

	t.Log("one that has only observed the state leaves it to its owner")
	before = backend.stored()
	other := f.named("other")
	other.inline(encrypted("method = method.aes_gcm.key\nfallback { method = method.aes_gcm.earlier }"))
	other.spec.Policy = api.PolicyObserve
	other.start()
	other.endedAs(1, api.ResultNoChanges)
	other.edit(func(spec *api.WorkspaceSpec) { spec.Policy = api.PolicyApply })
	assert.Contains(t, other.endedAs(2, api.ResultDiscarded).Status.Message, "had this state first")
	require.Equal(t, before, backend.stored())
	contestant := &api.Workspace{ObjectMeta: f.Meta(other.name)}
	f.remove(contestant)
	f.AwaitGone(contestant)

	t.Log("a key is rotated, and the same inputs write nothing more")
	runWith(api.PolicyApply, "key", "aes_gcm.earlier")
	magos.magos("secrets keys")
	before = backend.stored()
	f.annotate(api.AnnotationReconcileRequest, "again")
	f.endedAs(number+1, api.ResultNoChanges)
	assert.Equal(t, before, backend.stored())

	t.Log("the old key may go")
	f.Edit(secret, func() { secret.StringData = map[string]string{"old": "not the old passphrase any more"} })
	f.endedAs(number+2, api.ResultNoChanges)

	t.Log("an encrypted plan applies")
	f.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["more.tf"] = `output "more" { value = 1 }` })
	f.endedAs(number+3, api.ResultApplied)
	assert.Equal(t, map[string]string{"text": "in the clear", "more": "1"}, f.outputs())

	t.Log("an heir takes the place in one run, and writes in the next")
	before = backend.stored()
	owner := &api.Workspace{ObjectMeta: f.Meta(name)}
	f.remove(owner)
	f.AwaitGone(owner)
	heir := f.named("heir")
	heir.inline(encrypted("method = method.aes_gcm.earlier\nfallback { method = method.aes_gcm.key }") +
		"\n" + `output "more" { value = 1 }`)
	heir.start()
	assert.True(t, heir.endedAs(1, api.ResultNoChanges).Status.StateUnwritten)
	assert.Equal(t, before, backend.stored())
	heir.annotate(api.AnnotationReconcileRequest, "again")
	assert.False(t, heir.endedAs(2, api.ResultNoChanges).Status.StateUnwritten)
	assert.NotEqual(t, before, backend.stored())
}

func TestAStateThatAnEmptyPlanCannotWriteIsRescued(t *testing.T) {
	f := newFixture(t, tofu)
	backend := f.useBackend()
	f.inline(oneResource + "\n" + `output "text" { value = "in the clear" }`)
	f.secret("keys", map[string]string{"key": "a passphrase that is long enough"})
	f.variables(fromSecret("passphrase", "keys", "key"), fromSecret("earlier", "keys", "key"))
	f.start()
	f.endedAs(1, api.ResultApplied)

	backend.with(func() { backend.refusesWrites = true })
	f.edit(func(spec *api.WorkspaceSpec) {
		spec.Source.Inline.Files["main.tf"] = encrypted(
			"method = method.aes_gcm.key\nfallback { method = method.unencrypted.none }")
	})
	run := f.endedAs(2, api.ResultFailed)
	require.Equal(t, api.ReasonStateRescued, run.Status.Reason, run.Status.Message)
	assert.Contains(t, run.Status.RescuedState.Name, "room", "it fills the Secrets that were reserved")
	assert.Contains(t, f.read(run.Status.RescuedState), "encrypted_data")

	backend.with(func() { backend.refusesWrites = false })
	f.annotate(api.AnnotationRestoreState, run.Spec.ID)
	assert.True(t, f.endedAs(3, api.ResultNoChanges).Status.Restored)
	assert.NotContains(t, backend.stored(), "in the clear")
}

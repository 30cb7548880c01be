package packages_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/packaging"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/story"
)

var (
	otherFiles   = "h1:" + strings.Repeat("A", 43) + "="
	otherArchive = "zh:" + strings.Repeat("0", 64)
)

func macLock() []string { return []string{otherFiles, otherArchive, mirror.Releases["null"].Hash()} }

func TestAfterItsFirstRunAWorkspaceFetchesNothingAndSeesTheSameLock(t *testing.T) {
	t.Parallel()
	for _, engine := range story.Engines {
		for name, hashes := range map[string][]string{"no lock": nil, "a Mac's lock": macLock()} {
			t.Run(string(engine.Engine)+", "+name, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t)
				ws := f.workspace("app", hashes...)
				ws.Spec.Terraform = engine
				f.Create(ws)
				f.ended("app", 1, api.ResultApplied)
				f.awaitPackage()
				downloads := mirror.Downloads(f.tool.Name)
				if hashes != nil { // Without a lock, the engine asks for the newest version.
					mirror.SwitchOff(f.tool.Name)
				}

				f.runAgain("app", 2, api.ResultNoChanges)
				f.Edit(ws, func() { ws.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"word": "two"}`)} })
				used := f.ended("app", 3, api.ResultApplied).Status.Footprint.Tools
				assert.Equal(t, downloads, mirror.Downloads(f.tool.Name))
				require.Len(t, used, 1)
				assert.Equal(t, api.FromPackage, used[0].From)
				why := explain.Workspace(story.Current(f.H, "app"), nil, time.Now())
				assert.Contains(t, strings.Join(why.Tools, ""), "came from its package")

				runs := story.Runs(f.H, "app")
				log, err := artifact.Read(t.Context(), f.Client, f.Namespace, artifact.ApplyLog,
					runs[len(runs)-1].Status.Apply.Log)
				require.NoError(t, err)
				assert.Contains(t, string(log), "Using the package of "+f.tool.String())
				assert.NotContains(t, string(log), "Initializing")
				assert.NotContains(t, string(log), "development")
			})
		}
	}
}

func TestTheLockFileDecides(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Create(f.workspace("first"))
	found := f.awaitPackage()
	f.Create(f.workspace("same", found.FilesHash), f.workspace("other", otherFiles, otherArchive))

	assert.Equal(t, api.FromPackage, f.ended("same", 1, api.ResultApplied).Status.Footprint.Tools[0].From)
	assert.Contains(t, f.ended("other", 1, api.ResultFailed).Status.Message, "checksums")
}

func TestAnAlteredPackageNeverRunsAndIsMadeAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Create(f.workspace("app", macLock()...))
	f.ended("app", 1, api.ResultApplied)
	program, proof := filepath.Join(f.awaitPackage().Dir, "terraform-provider-null_v"+version), t.TempDir()+"/ran"
	require.NoError(t, os.Remove(program))
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\ntouch "+proof), 0o555))
	story.Delete(f.H, runjob.Packer(f.Settings, toolpackage.Make, f.tool)) // As its time to live would.

	ws := f.runAgain("app", 2, api.ResultNoChanges)
	assert.NoFileExists(t, proof)
	assert.Equal(t, api.FromDownload, ws.Status.Footprint.Tools[0].From)
	assert.Contains(t, strings.Join(ws.Status.Run.Warnings, ""), "its files have been altered")
	f.awaitPackage()
	assert.Equal(t, api.FromPackage, f.runAgain("app", 3, api.ResultNoChanges).Status.Footprint.Tools[0].From)
}

func TestThirtyFirstRunsMakeOnePackage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for i := range 30 {
		ws := f.workspace(fmt.Sprint("app", i))
		ws.Spec.Policy = api.PolicyObserve
		f.Create(ws)
	}
	for i := range 30 {
		f.ended(fmt.Sprint("app", i), 1, api.ResultObserved)
	}
	f.awaitPackage()
	assert.Equal(t, 31, mirror.Downloads(f.tool.Name), "one for each run, and one for the package")
}

func TestAPackageThatTheNodeCannotGetCostsADownload(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ws := f.workspace("app")
	f.Create(ws)
	f.ended("app", 1, api.ResultApplied)
	f.awaitPackage()
	require.NoError(t, os.RemoveAll(filepath.Join(f.Settings.ToolPackageDir, toolpackage.Folder, f.tool.Name)))
	// The stand-in for the kubelet can mount no image.
	image := toolpackage.Entry{Tool: f.tool, Image: "registry.test/tools@sha256:" + strings.Repeat("0", 64)}
	image.Made = time.Now()
	require.NoError(t, f.editor().Put(t.Context(), image))
	require.NoError(t, f.editor().NoteVolumesWork(t.Context(), time.Now()))

	f.Edit(ws, func() { ws.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"word": "two"}`)} })
	assert.Equal(t, api.FromDownload, f.ended("app", 2, api.ResultApplied).Status.Footprint.Tools[0].From)
	runs := story.Runs(f.H, "app")
	assert.NotEmpty(t, runs[len(runs)-1].Annotations[api.AnnotationWithoutPackages])

	t.Log("so does a policy that refuses the Job itself")
	f.Apply(fmt.Sprintf(refusePackages, f.Namespace))
	f.Eventually("the policy", func() bool {
		_, err := f.TryKubectl("", "create", "job", "refused", "--image=none", "--dry-run=server")
		return err != nil
	})
	f.runAgain("app", 3, api.ResultNoChanges)
}

const refusePackages = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}]
  validations:
    - expression: object.metadata.name != 'refused' && object.spec.template.spec.volumes.all(v, !has(v.image))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`

func TestAPackageThatNothingUsesIsRemoved(t *testing.T) {
	t.Parallel()
	unused, used := newFixture(t), newFixture(t)
	var dirs []string
	for _, f := range []fixture{unused, used} {
		f.Create(f.workspace("app"))
		f.ended("app", 1, api.ResultApplied)
		dirs = append(dirs, f.awaitPackage().Dir)
		require.NoError(t,
			f.editor().Put(t.Context(), toolpackage.Entry{Tool: f.tool, Made: time.Now().AddDate(0, 0, -31)}))
	}
	used.runAgain("app", 2, api.ResultNoChanges)

	require.NoError(t, packaging.Sweep(t.Context(), used.Env(routes.Schedule)))
	used.Eventually("the removal", func() bool { _, err := os.Stat(dirs[0]); return os.IsNotExist(err) })
	assert.NotContains(t, used.catalog().Entries, unused.tool)
	job, err := kube.Find[batchv1.Job](t.Context(), used.Client, used.Settings.SystemNamespace,
		runjob.Packer(used.Settings, toolpackage.Remove, used.tool).Name)
	require.NoError(t, err)
	assert.Nil(t, job)
}

func TestPodsAskForWhatEarlierRunsTook(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Create(story.Inline(f.H, "app", `resource "terraform_data" "large" {
	  provisioner "local-exec" { command = "head -c 300M /dev/zero >$MAGOS_WORK_DIR/large" }
	}`))
	took := f.ended("app", 1, api.ResultApplied).Status.Footprint
	assert.EqualValues(t, 384, took.DiskMiB)

	f.runAgain("app", 2, api.ResultNoChanges)
	jobs := story.Jobs(f.H, "app", "plan")
	asked := jobs[len(jobs)-1].Spec.Template.Spec.Containers[0].Resources.Requests
	assert.Equal(t, "384Mi", asked.StorageEphemeral().String())
	assert.EqualValues(t, took.MemoryMiB, asked.Memory().Value()>>20)
}

package workspacesync

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
)

func TestASetAdoptsOnlyWhatRunsItsRootAndWouldStayAsItIs(t *testing.T) {
	const adopted, ignored = "adopt app;", "create s-app;"
	const built = "status: {state: {resources: 1}}"
	type edits = []string
	hourly := map[string]string{api.AnnotationReconcileInterval: "1h", "note": "a"}
	appliesEvery := func(interval string) edits {
		return edits{"{spec: {policy: apply}, metadata: {annotations: {magosproject.io/reconcile-interval: " +
			interval + "}}}"}
	}
	for name, test := range map[string]struct {
		// Each edit is laid over the Workspace that magos discover would print.
		stored         edits
		override, want string
		files          []string
		renamedFrom    string
		annotations    map[string]string
	}{
		"as discovered": {stored: edits{""}, want: adopted},
		"spelt otherwise": {want: adopted, stored: edits{`spec: {policy: observe-only, terraform: {workspace: default},
  source: {repoURL: "git@git.example.com:acme/live", targetRevision: HEAD, path: ./app/}}`}},
		"suspended, with a key": {stored: edits{"spec: {suspend: true, stateKey: old}"}, want: adopted},
		"an observer's version": {stored: edits{"spec: {terraform: {version: 1.0.0}}"}, want: adopted},
		"autoApply goes off":    {stored: edits{""}, override: "autoApply: false", want: adopted},
		"both apply":            {stored: edits{"spec: {policy: apply}"}, override: "policy: apply", want: adopted},

		"another set's":      {stored: edits{"metadata: {labels: {magosproject.io/workspace-set: t}}"}, want: ignored},
		"a claim's":          {stored: edits{"metadata: {labels: {magosproject.io/claim-source: t}}"}, want: ignored},
		"another repository": {stored: edits{"spec: {source: {repoURL: https://example.com/b/c}}"}, want: ignored},
		"another branch":     {stored: edits{"spec: {source: {targetRevision: next}}"}, want: ignored},
		"another folder":     {stored: edits{"spec: {source: {path: app/sub}}"}, want: ignored},
		"another Project":    {stored: edits{"spec: {projectRef: {name: q}}"}, want: ignored},
		"another workspace":  {stored: edits{"spec: {terraform: {workspace: dev}}"}, want: ignored},
		"being deleted":      {stored: edits{"metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}"}, want: ignored},

		"moved before it was adopted": {
			stored: edits{"spec: {policy: apply, source: {path: old}}\n" + built}, want: ignored,
			renamedFrom: "app/app",
		},
		"gone, with nothing built": {stored: edits{"spec: {policy: apply, source: {path: old}}"}, want: ignored},
		"in a folder that is no root": {
			files: []string{"examples/a/main.tf"}, want: ignored,
			stored: edits{"spec: {policy: apply, source: {path: examples/a}}\n" + built},
		},

		"an observer's interval": {stored: edits{""}, annotations: hourly, want: adopted},
		"an equal interval": {
			stored: appliesEvery("1h"), override: "policy: apply", annotations: hourly, want: adopted,
		},
		"an interval of its own": {stored: appliesEvery("9h"), override: "policy: apply", want: adopted},
		"another interval": {
			stored: appliesEvery("9h"), override: "policy: apply", annotations: hourly,
			want: "change the annotation magosproject.io/reconcile-interval:",
		},
		"an applier's log level": {
			stored: edits{"spec: {policy: apply}"}, override: "policy: apply",
			annotations: map[string]string{api.AnnotationLogLevel: "DEBUG"},
			want:        "change the annotation magosproject.io/tf-log-level:",
		},

		"a higher policy": {stored: edits{""}, override: "policy: apply", want: "policy from observe to apply:"},
		"a lower policy":  {stored: edits{"spec: {policy: apply}"}, want: "change spec.policy from apply to observe:"},
		"autoApply on":    {stored: edits{"spec: {autoApply: false}"}, want: "change spec.autoApply:"},
		"more rights": {
			stored: edits{""}, override: "deletionPolicy: Destroy, allowEmpty: true, serviceAccountName: admin",
			want: "change spec.allowEmpty, spec.deletionPolicy, spec.serviceAccountName:",
		},
		"a check is dropped": {stored: edits{"spec: {steps: [{name: check}]}"}, want: "change spec.steps:"},
		"another state":      {stored: edits{"spec: {backend: {config: {key: k}}}"}, want: "change spec.backend:"},
		"an applier's version": {
			stored: edits{"spec: {policy: apply, terraform: {version: 1.0.0}}"}, override: "policy: apply",
			want: "change spec.terraform.version:",
		},
		"a label": {stored: edits{"metadata: {labels: {team: red}}"}, want: "change the label team:"},
		"Flux's":  {stored: edits{"metadata: {labels: {kustomize.toolkit.fluxcd.io/name: a}}"}, want: "another tool"},
		"an operator's": {
			stored: edits{"metadata: {ownerReferences: [{kind: App, name: a, controller: true}]}"},
			want:   "App a controls",
		},
		"two run it": {stored: edits{"", "metadata: {name: twin}"}, want: "whether to adopt app or twin"},

		"each backend's own": {
			files: []string{"app/eu.tfbackend", "app/new.tfbackend", "app/us.tfbackend"},
			stored: edits{
				"{metadata: {name: one}, spec: {backend: {configFiles: [app/us.tfbackend]}}}",
				"{metadata: {name: two}, spec: {backend: {configFiles: [app/eu.tfbackend]}}}",
			},
			want: "adopt two;create s-app-new;adopt one;",
		},
		"its name is another root's": {
			files: []string{"db/main.tf"}, stored: edits{"metadata: {name: s-db}"}, want: "adopt s-db;create s-db-",
		},
	} {
		t.Run(name, func(t *testing.T) {
			override, err := yaml.YAMLToJSON([]byte("{" + test.override + "}"))
			require.NoError(t, err)
			set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
				RepoURL: "https://git.example.com/acme/live.git", TargetRevision: "main",
				Template: api.WorkspaceTemplate{
					Metadata: api.TemplateMetadata{
						Labels: map[string]string{"team": "blue"}, Annotations: test.annotations,
					},
					Spec: runtime.RawExtension{
						Raw: []byte(`{"projectRef": {"name": "p"}, "terraform": {"version": "1.2.3"}}`),
					},
				},
				Overrides: []api.RootOverride{{
					Paths: []string{"app"}, Template: &api.PartialTemplate{Spec: &runtime.RawExtension{Raw: override}},
				}},
			}})
			repository := fstest.MapFS{}
			for _, file := range append(test.files, "app/main.tf") {
				repository[file] = &fstest.MapFile{Data: []byte("terraform {\nbackend \"s3\" {}\n}\n")}
			}
			namespace := Namespace{DefaultRef: "refs/heads/main"}
			for _, edit := range test.stored {
				var ws api.Workspace
				require.NoError(t, yaml.Unmarshal([]byte(`{metadata: {name: app}, spec: {projectRef: {name: p},
  policy: observe, autoApply: true, terraform: {version: 1.2.3},
  source: {repoURL: "https://git.example.com/acme/live.git", targetRevision: main, path: app}}}`), &ws))
				require.NoError(t, yaml.UnmarshalStrict([]byte(edit), &ws))
				namespace.Workspaces = append(namespace.Workspaces, ws)
			}

			steps, problems := set.foresee(repository, namespace)
			if !strings.Contains(test.want, ";") {
				assert.Empty(t, steps)
				require.Len(t, problems, 1)
				assert.Contains(t, problems[0].Message, test.want)
				return
			}
			assert.Empty(t, problems)
			taken := ""
			for _, next := range steps {
				taken += fmt.Sprintf("%s %s;", next.verb, next.workspace.Name)
				assert.True(t, set.Owns(next.workspace))
				assert.Equal(t, test.renamedFrom, next.workspace.Annotations[api.AnnotationRenamedFrom])
			}
			assert.Regexp(t, "^"+test.want+`(\w{6};)?$`, taken)
			if test.want == adopted {
				before, after := namespace.Workspaces[0].Spec, steps[0].workspace.Spec
				assert.Equal(t, []any{before.StateKey, before.Suspend}, []any{after.StateKey, after.Suspend})
				namespace.Workspaces[0] = *steps[0].workspace
				steps, _ = set.foresee(repository, namespace)
				assert.Empty(t, steps, "it is then a member like any other")

				member := &namespace.Workspaces[0]
				record := stateowner.NoteFor(member)
				record.Origin, member.DeletionTimestamp = "built before its adoption", new(metav1.Now())
				namespace.Records = []*stateowner.Record{record}
				steps, _ = set.foresee(repository, namespace)
				assert.Empty(t, steps, "no other state stands in for it while it is being deleted")
			}
		})
	}
}

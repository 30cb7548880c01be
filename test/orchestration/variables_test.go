package orchestration_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// echo is a module whose output "all" holds the variables, each declared with its type.
func echo(types map[string]string) string {
	var module, fields strings.Builder
	for name, kind := range types {
		fmt.Fprintf(&module, "variable %q {\n type = %s\n default = null\n}\n", name, kind)
		fmt.Fprintf(&fields, "%q = var.%s\n", name, name)
	}
	return module.String() + "output \"all\" {\n value = {\n" + fields.String() + "}\n}\n"
}

func echoed(h *harness.H, workspace string) string {
	var outputs corev1.Secret
	h.Get(names.Outputs(workspace), &outputs)
	return string(outputs.Data["all"])
}

func rotate(h *harness.H, secret *corev1.Secret, value string) {
	h.Edit(secret, func() { secret.Data["password"] = []byte(value) })
}

func TestSetsComposeInOrderAndReportTheirSources(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Apply(`
apiVersion: magosproject.io/v1alpha1
kind: VariableSet
metadata: {name: platform-shared}
spec:
  description: What every Workspace needs
  variables:
    - {name: region, value: us-east-1}
    - {name: tier, value: shared}
    - {name: size, value: small}
    - name: db_admin_password
      valueFrom: {secretKeyRef: {name: networking-db-admin, key: password}}
    - name: log_retention_days
      valueFrom: {configMapKeyRef: {name: platform-defaults, key: log_retention_days, optional: true}}
`)
	ws := story.Inline(h, "vpc", echo(map[string]string{
		"region": "string", "tier": "string", "size": "string", "db_admin_password": "string",
		"log_retention_days": "number",
	}))
	ws.Spec.VariableSetRef = story.Refs("env-prod")
	absent := story.FromSecret("size", "absent", "size")
	absent.ValueFrom.SecretKeyRef.Optional = true
	h.Create(story.Project(h, "platform-shared", "env-defaults"), ws,
		story.Set(h, "env-defaults", story.Literal("region", "eu-west-1"), story.Literal("tier", "default")))

	assert.Contains(t, story.AwaitReason(h, "vpc", api.ReasonUnresolvedVariables).Status.Message,
		"VariableSet env-prod does not exist")
	h.Create(story.Set(h, "env-prod", story.Literal("region", "eu-south-2"), absent))
	awaitUnresolved := func(reason, message string) {
		set := harness.Await(h, "platform-shared", reason, func(set *api.VariableSet) bool {
			return len(set.Status.UnresolvedReferences) == 1 && set.Status.UnresolvedReferences[0].Reason == reason
		})
		assert.Equal(t, api.UnresolvedReference{
			Variable: "db_admin_password", Kind: "Secret", Name: "networking-db-admin", Key: "password", Reason: reason,
		},
			set.Status.UnresolvedReferences[0])
		assert.Equal(t, []any{api.PhaseFailed, api.ReasonUnresolvedReferences, int32(3)},
			[]any{set.Status.Phase, set.Status.Reason, set.Status.ResolvedVariables})
		harness.Await(h, "vpc", message, func(ws *api.Workspace) bool {
			return ws.Status.Phase == api.PhaseFailed && strings.Contains(ws.Status.Message, message) &&
				!strings.Contains(ws.Status.Message, "env-prod")
		})
		assert.Empty(t, story.Jobs(h, "vpc", names.JobPlan))
	}
	awaitUnresolved(api.ReasonResourceNotFound, "Secret networking-db-admin does not exist")
	secret := story.Secret(h, "networking-db-admin", "user", "admin")
	h.Create(secret)
	awaitUnresolved(api.ReasonKeyNotFound, "has no key password")

	rotate(h, secret, "first-password")
	story.AwaitEnd(h, "vpc", 1)
	assert.JSONEq(t,
		`{"region":"eu-south-2","tier":"default","size":"small","db_admin_password":"first-password",
			"log_retention_days":null}`, echoed(h, "vpc"))

	h.Create(&corev1.ConfigMap{
		ObjectMeta: h.Meta("platform-defaults"), Data: map[string]string{"log_retention_days": "30"},
	})
	assert.Equal(t, api.TriggerVariables, story.AwaitEnd(h, "vpc", 2).Status.CurrentRunTrigger)
	assert.Contains(t, echoed(h, "vpc"), `"log_retention_days":30`)
	set := harness.Await(h, "platform-shared", "both sources applied", func(set *api.VariableSet) bool {
		return len(set.Status.Sources) == 2 && set.Status.Sources[1].AppliedCount == 1
	})
	assert.Equal(t, []any{api.PhaseReady, api.ReasonAllReferencesResolved, int32(5)},
		[]any{set.Status.Phase, set.Status.Reason, set.Status.ResolvedVariables})
	assert.Equal(t, api.SourceStatus{Kind: "Secret", Name: secret.Name, ResourceVersion: secret.ResourceVersion,
		Keys:    []string{"password"},
		Applied: []string{"vpc"}, AppliedCount: 1}, set.Status.Sources[0])
	env := story.Jobs(h, "vpc", names.JobPlan)[0].Spec.Template.Spec.Containers[0].Env
	days := env[slices.IndexFunc(env, func(variable corev1.EnvVar) bool {
		return variable.Name == "TF_VAR_log_retention_days"
	})]
	assert.True(t, *days.ValueFrom.ConfigMapKeyRef.Optional)
}

func TestMalformedSetsAreRefusedAtAdmission(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	both, twoSources := story.FromSecret("a", "s", "k"), story.FromSecret("a", "s", "k")
	both.Value, twoSources.ValueFrom.ConfigMapKeyRef = new("x"), twoSources.ValueFrom.SecretKeyRef
	for _, test := range []struct {
		variables []api.Variable
		message   string
	}{
		{[]api.Variable{{Name: "a"}}, "exactly one of value and valueFrom"},
		{[]api.Variable{both}, "exactly one of value and valueFrom"},
		{[]api.Variable{twoSources}, "exactly one of secretKeyRef and configMapKeyRef"},
		{
			[]api.Variable{{Name: "a", ValueFrom: &api.VariableSource{}}},
			"exactly one of secretKeyRef and configMapKeyRef",
		},
		{[]api.Variable{story.Literal("a", "1"), story.Literal("a", "2")}, "Duplicate value"},
		{[]api.Variable{story.Literal("1st", "1")}, "spec.variables[0].name"},
	} {
		assert.ErrorContains(t, h.Client.Create(t.Context(), story.Set(h, "bad", test.variables...)), test.message)
	}
}

func TestValuesArriveExactlyAndWinOverEveryVarFile(t *testing.T) {
	t.Parallel()
	texts := map[string]string{
		"empty": "", "lines": "one\n  two\n", "quotes": `"a" 'b' \n`, "dollars": "$$ $$$ ${x}",
		"expansion": "$(HOME) $(TF_VAR_empty) $$(PATH)",
		"unicode":   "ñandú 東京 🙂", "with-hyphen": "yes",
	}
	for _, engine := range story.Engines {
		t.Run(string(engine.Engine), func(t *testing.T) {
			t.Parallel()
			h := harness.New(t)
			types := map[string]string{"list": "list(string)", "map": "map(number)", "from_file": "string"}
			want := map[string]any{"list": []string{"a", "b"}, "map": map[string]int{"x": 1}, "from_file": "file"}
			secret := story.Secret(h, "texts", "map", "{ x = 1 }")
			variables := []api.Variable{
				story.Literal("list", `["a", "b"]`), story.FromSecret("map", "texts", "map"),
				story.Literal("undeclared", "x"),
			}
			for name, text := range texts {
				secret.Data[name] = []byte(text)
				variables = append(variables, story.Literal(name, text),
					story.FromSecret("secret_"+name, "texts", name))
				types[name], types["secret_"+name], want[name], want["secret_"+name] = "string", "string", text, text
			}
			repo := gitserver.NewRepo(t)
			repo.Commit(map[string]string{
				"app/main.tf":               echo(types),
				"app/terraform.tfvars":      "empty = \"file\"\r\nfrom_file = \"file\"\r\n",
				"app/terraform.tfvars.json": `{"lines": "file"}`,
				"app/a.auto.tfvars":         "quotes = <<-TEXT\n  file\n  TEXT\nlist = [\n  \"file\",\n]\n",
				"app/b.auto.tfvars.json":    `{"secret_dollars": "file", "map": {"file": 0}}`,
				"envs/prod.tfvars":          `with-hyphen = "file"`,
			})
			ws := story.Git(h, "app", repo.URL)
			ws.Spec.Source.Path, ws.Spec.Terraform, ws.Spec.VariableSetRef = "app", engine, story.Refs("all")
			ws.Spec.Terraform.TfvarsPath = "envs/prod.tfvars"
			h.Create(secret, story.Set(h, "all", variables...), story.Project(h), ws)

			require.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, "app", 1).Status.Reason)
			wanted, err := json.Marshal(want)
			require.NoError(t, err)
			assert.JSONEq(t, string(wanted), echoed(h, "app"))
		})
	}
}

func TestOnlyAnEffectiveSourceStartsARun(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	used, shadowed, unrelated := story.Secret(h, "used", "password", "v0"),
		story.Secret(h, "shadowed", "password", "s0"), story.Secret(h, "unrelated", "password", "u0")
	h.Create(used, shadowed, unrelated, story.Set(h, "early", story.FromSecret("password", "shadowed", "password")),
		story.Set(h, "late", story.FromSecret("password", "used", "password")), story.Project(h, "early", "late"),
		story.Inline(h, "app", `variable "password" {}`+journal.Resource("var.password")))
	story.AwaitEnd(h, "app", 1)
	awaitApplied := func() {
		harness.Await(h, "late", "the report", func(set *api.VariableSet) bool {
			return set.Status.Sources[0].ResourceVersion == used.ResourceVersion &&
				set.Status.Sources[0].AppliedCount == 1
		})
	}
	awaitApplied()

	h.Eventually("the Run's record", func() bool { return story.Runs(h, "app")[0].Status.Result != "" })
	restore := h.Drop(nil)
	writes := len(h.Writes())
	rotate(h, unrelated, "u1")
	require.NoError(t, h.Send(routes.VariableSet, h.Event("references", "update", unrelated)))
	assert.Len(t, h.Writes(), writes, "a Secret that no set refers to causes no write")

	rotate(h, shadowed, "s1")
	require.NoError(t, h.Send(routes.VariableSet, h.Event("references", "update", shadowed)))
	assert.EqualValues(t, 1, story.Current(h, "app").Status.Run.Number, "a shadowed source starts nothing")

	restore()
	resume := journal.Pause()
	rotate(h, used, "v1")
	journal.Await("v1")
	for i := 2; i <= 11; i++ {
		rotate(h, used, fmt.Sprint("v", i))
	}
	harness.Await(h, "late", "app still pending", func(set *api.VariableSet) bool {
		return set.Status.Sources[0].ResourceVersion == used.ResourceVersion &&
			slices.Equal(set.Status.Sources[0].Pending, []string{"app"})
	})
	resume()
	awaitApplied()
	assert.EqualValues(t, 3, story.Current(h, "app").Status.Run.Number, "ten rotations during a run lead to one more")
	assert.Equal(t, []string{"v0", "v1", "v11"}, journal.Applied())
}

func TestRotationMakesThePlanJobInTheVariableSetFunction(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	secret := story.Secret(h, "db", "password", "v0")
	h.Create(secret, story.Set(h, "db", story.FromSecret("password", "db", "password")), story.Project(h, "db"),
		story.Inline(h, "app", `variable "password" {}`))
	story.AwaitEnd(h, "app", 1)
	h.Drop(nil)
	rotate(h, secret, "v1")
	require.NoError(t, h.Send(routes.VariableSet, h.Event("references", "update", secret)))
	assert.True(t, slices.ContainsFunc(story.Jobs(h, "app", names.JobPlan), func(job batchv1.Job) bool {
		return job.Labels[api.LabelRunID] == names.RunID(story.Current(h, "app").UID, 2)
	}))
}

func TestSecretValueIsFoundNowhereButInSecrets(t *testing.T) {
	t.Parallel()
	const marker = "marker-7f3a9c1e5b"
	h := harness.New(t)
	h.Create(story.Secret(h, "db", "password", marker),
		story.Set(h, "db", story.FromSecret("password", "db", "password")), story.Project(h, "db"))
	modules := map[string]string{
		"shown": `resource "terraform_data" "x" { input = "db://${var.password}@host" }` + "\n" +
			`output "x" { value = var.password }`,
		"plan": `output "x" { value = tonumber(var.password) }`,
		"apply": "resource \"terraform_data\" \"x\" {\n provisioner \"local-exec\" { command = \"echo " +
			"${var.password} ${base64encode(var.password)}; exit 1\" }\n}",
	}
	for name, module := range modules {
		ws := story.Inline(h, name, "variable \"password\" {}\n"+module)
		ws.Annotations = map[string]string{api.AnnotationLogLevel: "TRACE"}
		h.Create(ws)
	}
	assert.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, "shown", 1).Status.Reason)
	assert.Contains(t, story.AwaitEnd(h, "plan", 1).Status.Message, "cannot convert")
	assert.Contains(t, story.AwaitEnd(h, "apply", 1).Status.Message, "exit status 1")
	h.AwaitOutput("shown", "x", marker)

	places := map[string]string{
		"objects":       h.Kubectl("get", "magos,jobs,pods,configmaps,events,leases,roles", "-o", "json"),
		"function logs": strings.Join(h.Logs(), "\n"),
	}
	for _, delivery := range h.Deliveries() {
		places["incoming events"] += delivery.Event.String()
	}
	for _, sent := range h.Sent() {
		places["outgoing events"] += sent.String()
	}
	for name := range modules {
		run := story.Runs(h, name)[0]
		stored := []*api.Artifact{run.Status.ReadablePlan}
		for _, report := range []*api.Report{run.Status.Plan, run.Status.Apply} {
			if report != nil {
				stored = append(stored, report.Log)
				places["pod logs"] += h.PodLog(report.Pod)
			}
		}
		for _, ref := range slices.DeleteFunc(stored, func(ref *api.Artifact) bool { return ref == nil }) {
			content, err := artifact.Read(t.Context(), h.Client, h.Namespace, artifact.ReadablePlan, ref)
			require.NoError(t, err)
			places["stored logs and plans"] += string(content)
		}
	}
	require.Len(t, places, 6)
	for place, text := range places {
		assert.NotEmpty(t, text, place)
		assert.False(t, strings.Contains(text, marker), "the value is in %s", place)
		assert.False(t, strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(marker))),
			"its base64 is in %s", place)
	}
}

package claimfile

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const (
	someKey = "a1850b50-677d-4a81-92a4-1318503b5568"
	// header takes six lines, so what follows it is on line 7.
	header = "kind: TFWorkspaceClaim\nname: app\nproviders:\n  terraform:\n    name: app\n    source: Inline\n"
)

// under indents fields of providers.terraform and puts the header before them.
func under(fields ...string) string {
	return header + "    " + strings.ReplaceAll(strings.Join(fields, "\n"), "\n", "\n    ") + "\n"
}

func renamed(document, name string) string {
	return strings.ReplaceAll(document, "name: app", "name: "+name)
}

// renderWith renders claims/app.yaml, beside a module and any other files given as name and content.
func renderWith(options Options, document string, others ...string) rendering.Result {
	files := fstest.MapFS{"claims/app.yaml": {Data: []byte(document)}, "claims/main.tf": {Data: []byte("locals {}\n")}}
	for i := 0; i < len(others); i += 2 {
		files[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	return Render(options, Tree{FS: files, Path: "claims"})
}

func mustRender(t *testing.T, document string, others ...string) (workspaces []*api.Workspace) {
	t.Helper()
	result := renderWith(Options{}, document, others...)
	require.Zero(t, result.Errors(), "%v", result.Problems)
	for _, rendered := range result.Workspaces {
		workspaces = append(workspaces, rendered.Workspace)
	}
	return workspaces
}

func TestExamples(t *testing.T) {
	result := Render(Options{Project: "p", Explain: true}, Tree{FS: os.DirFS("testdata"), Path: "examples"})
	require.Equal(t, 2, result.Claims)
	require.Len(t, result.Workspaces, 3)
	require.Len(t, result.Problems, 2)
	for _, problem := range result.Problems {
		require.Contains(t, problem.String(), "warning: this Inline claim has no module")
	}

	consumer, parent, variant := result.Workspaces[0].Workspace, result.Workspaces[1].Workspace,
		result.Workspaces[2].Workspace
	require.Equal(t, "s3-bucket-f80f93ac-c19f-57ec-97d7-4d00cca8c245", parent.Name,
		"a derived key is where state is kept, and may never change")
	require.Equal(t, "s3-bucket-dr-us-"+variant.Spec.StateKey, variant.Name)
	require.NotEqual(t, parent.Spec.StateKey, variant.Spec.StateKey)
	require.JSONEq(t, `{"bucket_name":"foo-staging-data","environment":"staging","region":"eu-west-1"}`,
		string(parent.Spec.Values.Raw))
	require.JSONEq(t, `{"bucket_name":"foo-staging-data-dr","environment":"staging-dr","region":"us-west-1"}`,
		string(variant.Spec.Values.Raw))
	require.Equal(t, &api.Context{
		Providers: []api.NameRef{{Name: "aws-foo-us"}}, Backend: &api.NameRef{Name: "tfstate-foo-staging"},
	}, variant.Spec.Context)
	require.Subset(t, variant.Annotations, map[string]string{
		api.AnnotationClaimRef: "TFWorkspaceClaim/s3-bucket", api.AnnotationExternalName: "s3-bucket-dr-us",
		api.AnnotationVariantOf: "s3-bucket",
	})
	require.Equal(t, map[string]string{
		api.LabelClaimName: "s3-bucket", api.LabelClaimVariant: "dr-us", api.LabelClaimLifecycle: "staging",
	}, variant.Labels)
	require.NotContains(t, parent.Annotations, api.AnnotationVariantOf)
	require.Equal(t, api.DeletionDestroy, variant.Spec.DeletionPolicy)
	require.Equal(t, &api.InlineModule{}, parent.Spec.Source.Inline)

	require.Equal(t, api.PolicyObserve, consumer.Spec.Policy)
	require.Equal(t, api.DeletionRetain, consumer.Spec.DeletionPolicy)
	require.Contains(t, string(consumer.Spec.Values.Raw), `"${{ tfworkspace:s3-bucket-dr-us:outputs.bucket_arn }}"`)

	at := func(line int) yamltree.Position { return yamltree.Position{File: "examples/bucket.yaml", Line: line} }
	require.Subset(t, result.Workspaces[2].Origins, []rendering.Origin{
		{Path: "values.region", Value: `"us-west-1"`, From: "override", At: at(26)},
		{Path: "context.backend.name", Value: `"tfstate-foo-staging"`, From: "parent", At: at(14)},
		{Path: "tfStateKey", Value: `"` + variant.Spec.StateKey + `"`, From: "derived", At: at(21)},
	})
}

func TestErrorsNameTheLine(t *testing.T) {
	variant := func(entry string) string { return under("variants:", "- "+entry) }
	for name, test := range map[string]struct{ document, want string }{
		"overriding source": {
			variant("{name: v, overrides: {source: Remote}}"), ":8: error: a variant cannot override source",
		},
		"overriding module": {
			variant("{name: v, overrides: {module: x}}"), ":8: error: a variant cannot override module",
		},
		"overriding name": {
			variant("{name: v, overrides: {name: x}}"), ":8: error: a variant cannot override name",
		},
		"a variant with no name": {variant("{overrides: {}}"), ":8: error: a variant needs a name"},
		"no overrides":           {variant("{name: v}"), ":8: error: a variant needs overrides"},
		"nested variants": {
			variant("{name: v, overrides: {variants: []}}"), ":8: error: a variant cannot have variants",
		},
		"an override out of place": {
			variant("{name: v, overrides: {}, values: {a: 1}}"),
			":8: error: values belongs under the variant's overrides",
		},
		"two variants of one name": {
			variant("{name: v, overrides: {}}\n- {name: v, overrides: {}}"),
			`:9: error: the logical name "app-v" is also used at claims/app.yaml:8`,
		},
		"the parent's key, in upper": {
			under("tfStateKey: "+someKey, "variants: [{name: v, overrides: {tfStateKey: "+strings.ToUpper(someKey)+
				"}}]"), ":8: error: the tfStateKey",
		},
		"a key that is no UUID": {under("tfStateKey: abc"), `:7: error: tfStateKey "abc" is not a UUID`},
		"an unknown policy":     {under("policy: all"), `:7: error: the policy "all" is not one of`},
		"sync above the policy": {
			under("policy: apply", "sync: {policy: full-control}"), ":8: error: sync.policy full-control allows more",
		},
		"a period and a schedule": {
			under("sync: {period: 1h, schedule: '* * * * *'}"), ":7: error: sync takes a period or a schedule",
		},
		"a bad period":   {under("sync: {period: 1h30m}"), ":7: error: sync.period"},
		"a bad schedule": {under("sync: {schedule: '61 * * * *'}"), ":7: error: "},
		"a bad time zone": {
			under("sync: {schedule: '1 * * * *', schedule_timezone: Mars/Base}"), "Mars/Base",
		},
		"enabled as a word":  {under("sync: {enabled: no}"), ":7: error: sync.enabled must be true or false"},
		"values as a list":   {under("values: [a]"), ":7: error: values must be a map"},
		"a broken reference": {under("values:", "  a: ${{ tfworkspace:x }}"), ":8: error: values.a: "},
		"a misspelt variants": {
			under("variant: []"), `:7: error: the field "variant" is not known: did you mean variants?`,
		},
		"a misspelt state key": {under("tfstatekey: " + someKey), "did you mean tfStateKey?"},
		"variants without indent": {
			header + "variants: []\n", ":7: error: variants belongs under providers.terraform",
		},
		"a misspelt kind": {strings.Replace(header, "Claim", "claim", 1), ":1: error: the kind"},
		"a lost kind": {
			strings.SplitN(header, "\n", 2)[1], ":1: error: this looks like a claim but has no kind",
		},
		"a file cut short": {
			"kind: TFWorkspaceClaim\nname: app\n", ":1: error: the claim needs providers.terraform",
		},
		"claims in a list":        {"- kind: TFWorkspaceClaim\n", ":1: error: claims cannot be in a list"},
		"a name that is a path":   {renamed(header, "../x"), `:5: error: the name "../x"`},
		"a name that is too long": {renamed(header, strings.Repeat("x", 220)), "cannot name a Workspace"},
		"an unknown source": {
			strings.Replace(header, "Inline", "git", 1),
			":6: error: providers.terraform.source must be Inline or Remote",
		},
		"Remote with no module": {
			strings.Replace(header, "Inline", "Remote", 1), ":6: error: a Remote claim needs module",
		},
		"a file outside": {
			under("files: [{source: ../../etc/passwd, destination: x}]"),
			":7: error: the file \"../../etc/passwd\" cannot be read: it is outside the repository",
		},
		"a file by absolute path": {
			under("files: [{source: /claims/main.tf, destination: x}]"), "outside the repository",
		},
		"a file in .git": {
			under("files: [{source: ../.git/config, destination: x}]"), "outside the repository",
		},
		"a destination outside": {
			under("files: [{source: main.tf, destination: ../x}]"), ":7: error: the destination",
		},
		"a schema on the network": {
			under("valuesSchema: {$ref: 'https://schemas.invalid/x.json'}"), "only files in the repository are read",
		},
		"a schema outside":      {under("valuesSchema: file:../../x.json"), "outside the repository"},
		"a schema that is none": {under("valuesSchema: file:main.tf"), ":7: error: valuesSchema cannot be used"},
		"a key given twice": {
			under("policy: apply", "policy: observe"), `:8: error: "policy" is already set on line 7`,
		},
		"a bare ? in a schedule":       {under("sync:", "  schedule: ? * * * *"), "begins with ? or *"},
		"a bare * in a schedule":       {under("sync:", "  schedule: */5 * * * *"), "begins with ? or *"},
		"a tab for indentation":        {header + "\tpolicy: apply\n", "indent with spaces"},
		"a no-break space after a key": {strings.Replace(header, " ", "\u00a0", 1), "line 1 has a no-break space"},
		"no-break spaces as indent": {
			header + "\u00a0\u00a0\u00a0\u00a0variants: []\n", ":7: error: this line is indented with no-break spaces",
		},
		"a Markdown fence": {
			"```yaml\n" + header + "```\n",
			":1: error: not valid YAML: found character that cannot start any token; remove the ``` lines",
		},
		"an unknown tag":    {under("values: {a: !Ref b}"), ":7: error: the tag !Ref"},
		"infinity":          {under("values: {a: .inf}"), ":7: error: .inf is not a number"},
		"an oversized file": {header + strings.Repeat("#\n", MaxFileBytes), "larger than the limit"},
		"an oversized Workspace": {
			under("module: " + strings.Repeat("x", MaxWorkspaceBytes)), "use a Remote module",
		},
		"deep nesting": {
			under("values: {a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}"), "levels deep",
		},
		"bottomless nesting": {under("values: " + strings.Repeat("[", 500_000)), "max depth"},
		"an alias of itself": {under("values: &a {b: *a}"), "levels deep"},
		"exploding aliases":  {under("values:", aliasBomb()), "once aliases are expanded"},
	} {
		t.Run(name, func(t *testing.T) {
			result := renderWith(Options{}, test.document, "claims/good.yaml", renamed(header, "good"),
				".git/config", "token")
			var messages []string
			for _, problem := range result.Problems {
				require.Equal(t, "claims/app.yaml", problem.At.File)
				messages = append(messages, problem.String())
			}
			require.Contains(t, strings.Join(messages, "\n"), test.want)
			require.Len(t, result.Workspaces, 1, "the bad claim is left out, and the other is not")
			require.Equal(t, "good", result.Workspaces[0].LogicalName())
		})
	}
}

func aliasBomb() string {
	bomb := "  a: &a [x, x, x, x, x, x, x, x, x]"
	for letter := 'b'; letter <= 'z'; letter++ {
		bomb += "\n  " + string(letter) + ": &" + string(letter) + " [" +
			strings.Repeat("*"+string(letter-1)+", ", 9) + "]"
	}
	return bomb
}

func TestStrictTurnsWarningsIntoErrors(t *testing.T) {
	for want, document := range map[string]string{
		"longer than 10 characters": under("variants: [{name: a-very-long-name, overrides: {}}]"),
		`override "colour"`:         under("variants: [{name: v, overrides: {colour: red}}]"),
		`field "colour"`:            under("colour: red"),
		"has no module":             under("module: ' '"),
		"keep its zeros":            under("values: {account: 012345678901}"),
		"more digits than":          under("values: {n: 123456789012345678901234567890}"),
		"cannot set the annotation": header + "annotations: {magosproject.io/approved: r1}\n",
	} {
		t.Run(want, func(t *testing.T) {
			lenient, strict := renderWith(Options{}, document), renderWith(Options{Strict: true}, document)
			require.Len(t, lenient.Problems, 1)
			require.Contains(t, lenient.Problems[0].Message, want)
			require.NotContains(t, lenient.Workspaces[0].Workspace.Annotations, api.AnnotationApproved)
			require.Equal(t, 1, strict.Errors())
			require.Empty(t, strict.Workspaces)
		})
	}
}

func TestACollisionStopsBothClaims(t *testing.T) {
	for name, other := range map[string]string{
		"a variant's name": renamed(header, "app-v"),
		"a state key":      renamed(under("tfStateKey: "+someKey), "other"),
		"a claim's name":   strings.Replace(header, "    name: app", "    name: other", 1),
	} {
		t.Run(name, func(t *testing.T) {
			result := renderWith(Options{}, under("tfStateKey: "+someKey, "variants: [{name: v, overrides: {}}]"),
				"claims/sub/other.yml", other)
			require.Empty(t, result.Workspaces)
			require.Equal(t, "claims/app.yaml", result.Problems[0].At.File)
			require.Contains(t, result.Problems[0].Message, "claims/sub/other.yml:")
		})
	}
}

func TestOtherFilesArePassedOver(t *testing.T) {
	workspaces := mustRender(t, "kind: Group\nx: !Ref y\nx: .nan\n---\n"+header+"---\n",
		"claims/README.md", ": not yaml [", "claims/list.yaml", "- a\n", "claims/empty.yml", "",
		"claims/.github/ci.yaml", "[",
		"claims/component.yaml", strings.Replace(header, Kind, "ComponentClaim", 1), "elsewhere/app.yaml", header)
	require.Len(t, workspaces, 1)
}

func TestEachVariantHasItsOwnStatePolicyAndSchedule(t *testing.T) {
	workspaces := mustRender(t, renamed(under("tfStateKey: "+someKey, "policy: full-control",
		"sync: {period: 1h, policy: observe}", "values: {a: 1}", "variants:",
		"- {name: Cron_1, overrides: {policy: apply, sync: {schedule: '0 3 L * *', schedule_timezone: Europe/Madrid}}}",
		"- {name: quiet, overrides: {values: , sync: {enabled: false}}}"), "My_App"))
	require.Equal(t, "my-app-"+someKey, workspaces[0].Name)
	require.Equal(t, "My_App-Cron_1", workspaces[1].Annotations[api.AnnotationExternalName])
	require.NotEqual(t, someKey, workspaces[1].Spec.StateKey)
	require.Equal(t, api.DeletionRetain, workspaces[1].Spec.DeletionPolicy)
	require.Equal(t, &api.Sync{
		Enabled: new(true), Schedule: "0 3 L * *", Timezone: "Europe/Madrid", Policy: api.PolicyObserve,
	}, workspaces[1].Spec.Sync)
	require.Equal(t, &api.Sync{Enabled: new(false), Period: "1h", Policy: api.PolicyObserve}, workspaces[2].Spec.Sync)
	require.JSONEq(t, `{"a":1}`, string(workspaces[2].Spec.Values.Raw), "an empty override wipes nothing")
}

func TestRemoteModules(t *testing.T) {
	for address, want := range map[string]api.Source{
		"https://git.test/org/repo@v1": {
			RepoURL: "https://git.test/org/repo", Path: ".", TargetRevision: "v1",
		},
		"https://git.test/org/repo/mods/s3@release/2": {
			RepoURL: "https://git.test/org/repo", Path: "mods/s3", TargetRevision: "release/2",
		},
		"https://git.test/group/sub/repo.git/mods@main": {
			RepoURL: "https://git.test/group/sub/repo.git", Path: "mods", TargetRevision: "main",
		},
		"https://git.test:8443/a/b/c//mods@main": {
			RepoURL: "https://git.test:8443/a/b/c", Path: "mods", TargetRevision: "main",
		},
		"git::https://git.test/org/repo.git//mod?ref=v1": {Module: "git::https://git.test/org/repo.git//mod?ref=v1"},
		"git@git.test:org/repo.git":                      {Module: "git@git.test:org/repo.git"},
		"org/bucket/aws":                                 {Module: "org/bucket/aws"},
	} {
		require.Equal(t, want,
			mustRender(t, strings.Replace(under("module: "+address), "Inline", "remote", 1))[0].Spec.Source)
	}
	for _, address := range []string{
		"./local", "https://me:hunter2@git.test/org/repo", "https://git.test/org/repo/../..@v1",
	} {
		result := renderWith(Options{}, strings.Replace(under("module: "+address), "Inline", "Remote", 1))
		require.Equal(t, 1, result.Errors(), address)
		require.NotContains(t, result.Problems[0].Message, "hunter2")
	}
}

func TestModuleAndFilesBesideTheClaim(t *testing.T) {
	spec := mustRender(t,
		under("files: [{source: ../shared/a.txt, destination: ./conf/a.txt}, {source: b.bin, destination: b}]"),
		"claims/vars.tf.json", "{}", "claims/.#main.tf", "x", "shared/a.txt", "a\r\n",
		"claims/b.bin", "\xff\x00")[0].Spec
	require.Equal(t, map[string]string{"main.tf": "locals {}\n", "vars.tf.json": "{}"}, spec.Source.Inline.Files)
	require.Equal(t, []api.File{
		{Destination: "conf/a.txt", Content: "a\r\n"}, {Destination: "b", BinaryContent: []byte{0xff, 0}},
	}, spec.Files)
	require.Equal(t, map[string]string{"main.tf": "# own"},
		mustRender(t, under("module: '# own'"))[0].Spec.Source.Inline.Files)
}

func TestValuesSchema(t *testing.T) {
	schemas := []string{
		"schemas/x.json", "\uFEFF{\r\n\t\"required\": [\"size\"],\r\n\t\"additionalProperties\": " +
			"false,\r\n\t\"properties\": {\"size\": {\"$ref\": \"size.yaml\"}}\r\n}",
		"schemas/size.yaml", "{type: integer, maximum: 9}",
	}
	withSize := func(size, rest string) string {
		return under("valuesSchema: file:/schemas/x.json", "values:", "  size: "+size, rest)
	}
	mustRender(t, withSize("3", ""), schemas...)
	mustRender(t, withSize("${{ tfworkspace:other:outputs.size }}", ""), schemas...)

	result := renderWith(Options{}, withSize("3", "variants: [{name: v, overrides: {values: {size: 10}}}]"), schemas...)
	require.Len(t, result.Problems, 1)
	require.Contains(t, result.Problems[0].String(),
		"claims/app.yaml:10: error: values.size of app-v does not fit valuesSchema: maximum")
	result = renderWith(Options{}, under("valuesSchema: ../schemas/x.json"), schemas...)
	require.Contains(t, result.Problems[0].Message, "missing property 'size'")
}

func TestAClaimCannotNameSteps(t *testing.T) {
	result := renderWith(Options{}, under("steps: [{name: x, when: BeforeInit, command: [sh]}]"))
	require.NotEmpty(t, result.Problems)
	for _, rendered := range result.Workspaces {
		require.Empty(t, rendered.Workspace.Spec.Steps)
	}
}

func TestAClaimsOwnNameMayBeAnyText(t *testing.T) {
	workspace := mustRender(t, strings.Replace(header, "name: app", "name: Red de Málaga", 1))[0]
	require.Equal(t, "TFWorkspaceClaim/Red de Málaga", workspace.Annotations[api.AnnotationClaimRef])
	require.Regexp(t, `^[0-9a-f]{16}$`, workspace.Labels[api.LabelClaimName])
}

package discovery_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/discovery"
)

func overridesOf(t *testing.T, text string) (overrides []api.RootOverride) {
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &overrides))
	return overrides
}

func TestListedWorkspacesEachBecomeARoot(t *testing.T) {
	const atlantis = "version: 3\nprojects: [{dir: a, workspace: dev}]"
	for name, test := range map[string]struct {
		content               files
		listed, want, warning string
	}{
		"none is named by a file": {files{"a/main.tf": named, "b/main.tf": stateful}, "y,x", "a#x#[] a#y#[] b##[]", ""},
		"default is listed":       {files{"a/main.tf": named}, "default,x", "a##[] a#x#[]", ""},
		"those of var files stay": {
			files{"a/main.tf": named, "a/x.tfvars": "", "a/common.tfvars": ""}, "y",
			"a#x#[a/common.tfvars a/x.tfvars] a#y#[a/common.tfvars]", "",
		},
		"the list says what var files are for": {
			files{"a/main.tf": stateful, "a/x.tfvars": "", "a/y.tfvars": "", "a/z.tfvars": ""}, "x,y",
			"a#x#[a/x.tfvars] a#y#[a/y.tfvars]", "its var files for z are not used",
		},
		"only default keeps a lone var file": {
			files{"a/main.tf": stateful, "a/x.tfvars": ""}, "default,y", "a##[a/x.tfvars] a#y#[]", "",
		},
		"in each backend": {
			files{"a/main.tf": partial, "a/eu.tfbackend": "", "a/us.tfbackend": "", "a/eu.tfvars": ""}, "x",
			"a#x#eu[a/eu.tfvars] a#x#us[]", "",
		},
		"a unit": {files{"a/terragrunt.hcl": "", "a/main.tf": stateful}, "x,y", "a#x#[] a#y#[]", ""},
		"atlantis.yaml decides": {
			files{"a/main.tf": named, "atlantis.yaml": atlantis}, "dev,x", "a#dev#[]", "workspaces x are left out",
		},
	} {
		listed, err := discovery.ParseWorkspaces("a=" + test.listed)
		require.NoError(t, err)
		result := render(test.content, discovery.Options{Overrides: []api.RootOverride{listed}})
		var found []string
		for _, rendered := range result.Workspaces {
			ws := rendered.Workspace
			found = append(found, fmt.Sprint(ws.Annotations[api.AnnotationSetRoot], ws.Spec.Terraform.VarFiles))
		}
		assert.Equal(t, test.want, strings.ReplaceAll(strings.Join(found, " "), " [", "["), name)
		if test.warning == "" {
			assert.Empty(t, result.Problems, name)
		} else {
			assert.Contains(t, fmt.Sprint(result.Problems), test.warning, name)
		}
	}
	for _, text := range []string{"dev", "=dev", "a=", "a=dev,", "a=x/y", "a[=dev"} {
		_, err := discovery.ParseWorkspaces(text)
		assert.Error(t, err, text)
	}
}

func TestOverridesAreLaidOverTheTemplateInOrder(t *testing.T) {
	overrides := overridesOf(t, `
- {paths: [apps/web], workspaces: [dev, prod]}
- paths: [apps]
  template:
    metadata: {labels: {team: apps}}
    spec: {policy: apply, values: {tags: {b: 2}}, variableSetRef: [{name: apps}], source: null}
- {paths: ["*/web", typo], workspaces: [dev], template: {spec: {policy: full-control, autoApply: false}}}`)
	require.NoError(t, discovery.CheckOverrides(overrides))
	template := discovery.Template{
		Overrides: overrides, Metadata: api.TemplateMetadata{Labels: files{"team": "all", "x": "1"}},
	}
	require.NoError(t, json.Unmarshal([]byte(`{"terraform": {"version": "1.0.0"}, "source": {"repoURL": "here"},
		"values": {"id":12345678901234567890,"tags":{"a":1}}, "variableSetRef": [{"name": "all"}]}`), &template.Spec))
	result := discovery.Find(treeOf(files{"apps/web/main.tf": named, "network/main.tf": stateful}),
		discovery.Options{Overrides: overrides}).Render(template)
	var found []string
	for _, rendered := range result.Workspaces {
		ws := rendered.Workspace
		assert.Equal(t, "here", ws.Spec.Source.RepoURL)
		found = append(found, fmt.Sprintf("%s %s %v %s %v %v", ws.Name, ws.Spec.Policy, ws.Spec.AutoApply != nil,
			ws.Spec.Values.Raw, ws.Spec.VariableSetRef, ws.Labels))
	}
	assert.Equal(t, []string{
		`apps-web-dev full-control true {"id":12345678901234567890,"tags":{"a":1,"b":2}} [{apps}] map[team:apps x:1]`,
		`apps-web-prod apply false {"id":12345678901234567890,"tags":{"a":1,"b":2}} [{apps}] map[team:apps x:1]`,
		`network observe false {"id":12345678901234567890,"tags":{"a":1}} [{all}] map[team:all x:1]`,
	}, found)
	require.Len(t, result.Problems, 1)
	assert.Contains(t, result.Problems[0].Message, `no root is in or under "typo"`)
}

func TestAnOverrideThatCannotBeUsedIsRefused(t *testing.T) {
	for template, want := range map[string]string{
		"{spec: {polcy: apply}}":                                 `unknown field "polcy"`,
		"{spec: {suspend: true}}":                                "use magos suspend",
		"{spec: {stateKey: one}}":                                "each root has of its own",
		"{spec: {projectRef: {name: other}}}":                    "a set has one Project",
		"{spec: {terraform: {workspace: dev}}}":                  "an override that has no template",
		"{metadata: {annotations: {magosproject.io/unlock: a}}}": "cannot set magosproject.io/unlock",
	} {
		err := discovery.CheckOverrides(overridesOf(t, "[{paths: [a]}, {paths: [a], template: "+template+"}]"))
		assert.ErrorContains(t, err, "overrides[1]: ")
		assert.ErrorContains(t, err, want)
	}
	for overrides, want := range map[string]string{
		"[{template: {}}]":                    "set paths or roots",
		`[{roots: ["a##"], workspaces: [x]}]`: "roots needs a template",
	} {
		assert.ErrorContains(t, discovery.CheckOverrides(overridesOf(t, overrides)), want)
	}
}

func TestAnOverrideWithATemplateOnlySelects(t *testing.T) {
	tree := treeOf(files{
		"network/main.tf": stateful, "unit/terragrunt.hcl": "", "unit/main.tf": stateful,
		"web/main.tf": named, "web/dev.tfvars": "", "web/prod.tfvars": "",
		"app/main.tf": partial, "app/dev.tfbackend": "", "app/prod.tfbackend": "",
	})
	for selector, test := range map[string]struct{ raised, warning string }{
		"paths: [.], workspaces: [dev]":           {"web#dev#", ""},
		"paths: [network], workspaces: [default]": {"network##", ""},
		"paths: [.], workspaces: [dev, prd]":      {"web#dev#", `overrides[0] selects no root by the workspace "prd"`},
		"paths: [network], workspaces: [dev]":     {"", "list it in an override that has no template"},
		"paths: [typo], workspaces: [dev]":        {"", `no root is in or under "typo"`},
		`roots: ["app##dev"]`:                     {"app##dev", ""},
		`roots: ["app##dev"], paths: [network]`:   {"app##dev network##", ""},
		`roots: ["web#prod#", app]`:               {"web#prod#", `no root is "app"`},
	} {
		overrides := overridesOf(t, "[{"+selector+", template: {spec: {policy: apply}}}]")
		require.NoError(t, discovery.CheckOverrides(overrides))
		result := discovery.Find(tree, discovery.Options{Overrides: overrides}).Render(discovery.Template{
			Overrides: overrides, Spec: api.WorkspaceSpec{
				Terraform: api.Terraform{Version: "1.0.0", Terragrunt: &api.Terragrunt{Version: "1.0.0"}},
			},
		})
		var all, raised []string
		for _, rendered := range result.Workspaces {
			id := rendered.Workspace.Annotations[api.AnnotationSetRoot]
			if all = append(all, id); rendered.Workspace.Spec.Policy == api.PolicyApply {
				raised = append(raised, id)
			}
		}
		assert.Equal(t, "app##dev app##prod network## unit## web#dev# web#prod#", strings.Join(all, " "), selector)
		assert.Equal(t, test.raised, strings.Join(raised, " "), selector)
		if test.warning == "" {
			assert.Empty(t, result.Problems, selector)
		} else if assert.Len(t, result.Problems, 1, selector) {
			assert.Contains(t, result.Problems[0].Message, test.warning, selector)
		}
	}
}

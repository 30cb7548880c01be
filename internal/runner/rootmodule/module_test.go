package rootmodule_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const resource = `resource "a" "b" {}`

// files maps paths to their text, or to "-> target" for a symbolic link.
type files map[string]string

// engineData begins the names of files that are in the engine's own folder.
const engineData = "data:"

// open makes a working copy whose root module is in app.
func open(t *testing.T, engine api.Engine, content files) *rootmodule.Module {
	tree := t.TempDir()
	for name, text := range content {
		path := filepath.Join(tree, name)
		if data, isData := strings.CutPrefix(name, engineData); isData {
			path = filepath.Join(rootmodule.EngineDataDir(tree), data)
		}
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			require.NoError(t, os.Symlink(target, path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	module, err := rootmodule.Open(tree, "app", engine, environ.OfProcess())
	require.NoError(t, err)
	t.Cleanup(func() { _ = module.Close() })
	return module
}

func read(t *testing.T, module *rootmodule.Module, name string) string {
	text, err := os.ReadFile(module.Path(name))
	require.NoError(t, err)
	return string(text)
}

func call(source string) string { return `module "m" { source = "` + source + `" }` }

func TestNothingIsWrittenOrReadOutsideTheWorkingCopy(t *testing.T) {
	outside := t.TempDir()
	module := open(t, api.EngineTerraform, files{"app/main.tf": resource, "out": "-> " + outside, "in": "-> app"})
	for _, destination := range []string{"../../x", filepath.Join(outside, "x"), "../out/x"} {
		require.Error(t, module.AddFiles([]api.File{{Destination: destination}}), destination)
	}
	assert.NoFileExists(t, filepath.Join(outside, "x"))
	_, _, err := module.ReadSource("../x.tfvars")
	require.ErrorContains(t, err, "outside the source")
	_, err = rootmodule.Open(module.Path(".."), "out", api.EngineTerraform, nil)
	require.ErrorContains(t, err, "leads outside the source")

	removed, err := rootmodule.RemoveEscapingLinks(module.Path(".."))
	require.NoError(t, err)
	require.ErrorContains(t, removed["out"], "leads outside the source")
	assert.NoFileExists(t, module.Path("../out"))
	assert.FileExists(t, module.Path("../in/main.tf"))
}

func TestVarFilesAreRankedOutsideTheWorkingCopyAndNoEphemeralOneIsSaved(t *testing.T) {
	const own = "own = 1 # kept\r\n"
	module := open(t, api.EngineTerraform, files{"app/terraform.tfvars": own, "app/main.tf": `
		variable "flag" {}
		variable "list" { type = list(string) }
		variable "token" { ephemeral = true }`})
	declared, err := module.Declarations()
	require.NoError(t, err)
	require.NoError(t, module.SetVarSources([]rootmodule.VarSource{
		{Name: "flag", Text: []byte("${a}")}, {Name: "env/all.tfvars", Text: []byte("\ufefffile = 2"), IsFile: true},
		{Name: "list", Text: []byte(`["a"] # b`)}, {Name: "undeclared"}, {Name: "token", Text: []byte("t")},
	}, declared))
	given, err := module.VarFiles()
	require.NoError(t, err)
	var texts []string
	for _, file := range given {
		assert.False(t, filepath.IsLocal(filepath.Join("app", file)), file)
		texts = append(texts, strings.Join(strings.Fields(read(t, module, file)), " "))
	}
	assert.Equal(t, []string{`{ "flag": "${a}" }`, "file = 2", `list = ( ["a"] # b )`, `{ "token": "t" }`}, texts)
	assert.Equal(t, own, read(t, module, "terraform.tfvars"))

	isSet, err := module.SetInFiles()
	require.NoError(t, err)
	assert.Equal(t, []bool{true, true, true, false}, []bool{isSet("own"), isSet("file"), isSet("list"), isSet("other")})
	saved, err := module.PrivateFiles()
	require.NoError(t, err)
	assert.Len(t, saved, 3)
}

func TestAnImportHoldsNeitherItsIDNorItsKeys(t *testing.T) {
	module := open(t, api.EngineTerraform, files{"app/main.tf": resource})
	variables, err := module.AddImport(`module.m["key"].a.b[2]`, "${id}", true)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"magos_import_0": "key", "magos_import_1": "${id}"}, variables)
	assert.Equal(t, "import {\n  to = module.m[var.magos_import_0].a.b[2]\n  id = var.magos_import_1\n}\n",
		read(t, module, "magos_import.tf"))

	_, err = module.AddImport(`a.b["key"]`, "${id}", false)
	require.NoError(t, err)
	assert.Equal(t, "import {\n  to = a.b[\"key\"]\n  id = \"$${id}\"\n}\n", read(t, module, "magos_import.tf"))
}

func TestProviderBlocks(t *testing.T) {
	t.Setenv("TOKEN", "${not-a-template}")
	config := func(name, settings string) api.NamedProviderConfig {
		return api.NamedProviderConfig{
			Name: name, Spec: api.ProviderConfigSpec{
				Type: "aws", Config: settings, Secrets: []api.ProviderSecret{{Name: "TOKEN"}},
			},
		}
	}
	module := open(t, api.EngineTerraform, files{"app/main.tf": resource})
	main := config("main", `{"token": "${a}$${{ secrets.TOKEN }}", "tags": ["{{ tfStateKey }}"]}`)
	secrets, err := module.AddProviders([]api.NamedProviderConfig{main, config("west", `{"alias": "west"}`)}, "key")
	require.NoError(t, err)
	require.Len(t, secrets, 1)
	for variable, value := range secrets {
		assert.Equal(t, "${not-a-template}", value)
		assert.JSONEq(t, `{"provider": {"aws": {"token": "$${a}${\"$\"}${var.`+variable+`}", "tags": ["key"]}}}`,
			read(t, module, "zz_magos_providers_override.tf.json"))
	}
	assert.JSONEq(t, `{"provider": {"aws": [{"alias": "west"}]}}`, read(t, module, "magos_providers.tf.json"))

	for want, configs := range map[string][]api.NamedProviderConfig{
		"give one of them an alias": {main, main},
		"add PATH to its secrets":   {config("a", `{"a": "${{ secrets.PATH }}"}`)},
		"is not a JSON object":      {config("a", `region = "x"`)},
	} {
		_, err := module.AddProviders(configs, "key")
		require.ErrorContains(t, err, want)
	}
}

func TestOnlyAPartThatIsUsedIsMissed(t *testing.T) {
	for name, test := range map[string]struct {
		mainTF, part string
		used         bool
	}{
		"elsewhere":                 {resource, "vendor/docs", false},
		"in the folder, unnamed":    {resource, "app/docs", false},
		"a module":                  {call("../vendor/net/vpc"), "vendor/net", true},
		"named in the folder":       {`locals { a = file("docs/a") }`, "app/docs", true},
		"named from above":          {`locals { a = file("../docs/a") }`, "docs", true},
		"named by cutting a path":   {`locals { a = file(replace(path.cwd, "/app", "/docs/a")) }`, "docs", true},
		"another is named":          {`locals { a = file("../docs/a") }`, "themes", false},
		"a folder is read whole":    {`locals { a = fileset(".", "**") }`, "app/docs", true},
		"another is read whole":     {`locals { a = fileset("../files", "*") }`, "web/docs", false},
		"its parent is read whole":  {`locals { a = fileset("../web", "**") }`, "web/docs", true},
		"a var file":                {resource, "app/prod.auto.tfvars", true},
		"a name that it can't have": {`locals { a = "docs" }`, "docs", false},
	} {
		survey, err := open(t, api.EngineTerraform, files{"app/main.tf": test.mainTF}).Survey()
		require.NoError(t, err)
		assert.Equal(t, test.used, survey.Uses(test.part), name)
	}
}

func TestTheWorkspacesNameIsWrittenIntoEveryModule(t *testing.T) {
	module := open(t, api.EngineOpenTofu, files{
		"app/main.tf": `locals {
			a = "x-${terraform.workspace}" # terraform.workspace
			b = [tofu.workspace, terraform["workspace"], "terraform.workspace", var.terraform.workspace]
		}`,
		"lib/main.tf.json": `{"locals": {"a": "${upper(terraform.workspace)}", "b": "terraform.workspace <"}}`,

		engineData + "modules/modules.json": `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "lib", "Dir": "../lib"}]}`,
	})
	require.NoError(t, module.WriteInWorkspace("prod"))
	assert.Equal(t, `locals {
			a = "x-${("prod")}" # terraform.workspace
			b = [("prod"), ("prod"), "terraform.workspace", var.terraform.workspace]
		}`, read(t, module, "main.tf"))
	assert.JSONEq(t, `{"locals": {"a": "${upper((\"prod\"))}", "b": "terraform.workspace <"}}`,
		read(t, module, "../lib/main.tf.json"))
}

func TestTextFillsAListOrAMap(t *testing.T) {
	nested := cty.Object(map[string]cty.Type{"tags": cty.Map(cty.String), "name": cty.String})
	for _, test := range []struct {
		value    string
		declared cty.Type
		want     string
	}{
		{`"{\"a\": \"${b}\"}"`, cty.Map(cty.String), `{"a":"${b}"}`},
		{`"{a = 1}\n"`, cty.Map(cty.Number), `{"a":1}`},
		{`{"tags": "{\"a\": \"b\"}", "name": "[1]"}`, nested, `{"tags":{"a":"b"},"name":"[1]"}`},
		{`["[1]"]`, cty.List(cty.List(cty.Number)), `[[1]]`},
		{`"[1]"`, cty.String, `"[1]"`}, {`"[1]"`, cty.DynamicPseudoType, `"[1]"`}, {`"[1]"`, cty.NilType, `"[1]"`},
		{`null`, nested, `null`},
	} {
		got, err := rootmodule.Typed([]byte(test.value), test.declared)
		require.NoError(t, err)
		assert.JSONEq(t, test.want, string(got))
	}
	_, err := rootmodule.Typed([]byte(`"hunter2 !"`), cty.Map(cty.String))
	require.EqualError(t, err, "the module wants a map of string, and the text is neither JSON nor HCL")
}

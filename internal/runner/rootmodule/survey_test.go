package rootmodule_test

import (
	"fmt"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/accesslog"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestSurvey(t *testing.T) {
	anyName := []string{"./", ".gitmodules", "app"}
	opened := func(paths ...string) accesslog.Access { return accesslog.Access{Opened: paths} }
	many, manyOpened := files{"app/main.tf": resource}, []string{"top"}
	for i := range 65 {
		manyOpened = append(manyOpened, fmt.Sprint("src/", i))
	}
	for _, name := range manyOpened {
		many[name] = ""
	}
	for _, test := range []struct {
		name       string
		files      files
		watchPaths []string
		access     accesslog.Access
		want       []string
		wantError  string
	}{
		{name: "local modules are followed to any depth", want: []string{".gitmodules", "app", "lib/a", "lib/b"},
			files: files{
				"app/main.tf": call("../lib/a"), "lib/a/main.tf.json": `{"module": {"m": {"source": "../b"}}}`,
				"lib/b/main.tf": call("../a"),
			}},
		{name: "a link adds its target", want: []string{".gitmodules", "app", "common/versions.tf"},
			files: files{"app/versions.tf": "-> ../common/versions.tf", "common/versions.tf": resource}},
		{name: "a linked module adds the link and its target",
			want:  []string{".gitmodules", "app", "current", "v2/net"},
			files: files{"app/main.tf": call("../current/net"), "current": "-> v2", "v2/net/main.tf": resource}},
		{
			name: "watchPaths are added", watchPaths: []string{"scripts/", "app/x"},
			want: []string{".gitmodules", "app", "scripts"}, files: files{"app/main.tf": resource},
		},
		{
			name: "an expanded argument is not a path", want: []string{".gitmodules", "app"},
			files: files{"app/main.tf": `locals { a = merge(var.b...) }`},
		},
		{
			name: "watching the root watches everything", watchPaths: []string{"."},
			files: files{"app/main.tf": resource},
		},
		{
			name: "a path that leads above makes every name count", want: anyName,
			files: files{"app/main.tf": `locals { a = file("${path.module}/../a") }`},
		},
		{
			name: "so does one in a var file", want: anyName, files: files{
				"app/main.tf": resource, "app/a.auto.tfvars": `a = "../a"`,
			},
		},
		{
			name: "and an absolute path that is cut short", want: anyName,
			files: files{"app/main.tf": `locals { a = file("${trimsuffix(abspath(path.root), "/app")}/a") }`},
		},
		{
			name: "and one that a module cuts short", want: anyName, files: files{
				"app/main.tf": call("./m") + "\nlocals { here = path.cwd }",
				"app/m/m.tf":  `locals { a = file(replace(var.here, "/app", "/a")) }`,
			},
		},
		{
			name: "an absolute path that is only added to stays inside", want: []string{".gitmodules", "app"},
			files: files{"app/main.tf": `locals { a = file("${abspath(path.module)}/a") }`},
		},
		{
			name: "and a computed module source", want: anyName,
			files: files{"app/main.tf": `module "m" { source = var.where }`},
		},
		{
			name: "what was opened elsewhere counts, but not what the run made", want: append(anyName, "lib/a"),
			files: files{"app/main.tf": resource, "lib/a": "", "lib/b": ""}, access: opened("lib/a", "lib/made"),
		},
		{
			name: "a folder that was listed elsewhere makes every name count", want: anyName,
			files: files{"app/main.tf": resource, "lib/a": ""}, access: accesslog.Access{Listed: []string{"lib"}},
		},
		{
			name: "so does a template that looks for a file", want: anyName, access: opened("app/a.tftpl"),
			files: files{"app/main.tf": resource, "app/a.tftpl": "${fileexists(where)}"},
		},
		{
			name: "a folder stands for many files", files: many, access: opened(manyOpened...),
			want: append(anyName, "src", "top"),
		},
		{
			name: "another root beneath counts only by its names, and by what was opened", access: opened("app/b/read"),
			files: files{"app/main.tf": resource, "app/bin/run": "", "app/b/main.tf": resource, "app/b/read": ""},
			want:  []string{".gitmodules", "app/", "app/b/read", "app/bin", "app/main.tf"},
		},
		{
			name: "unless watchPaths names the folder", watchPaths: []string{"app"},
			files: files{"app/main.tf": resource, "app/b/main.tf": resource}, want: []string{".gitmodules", "app"},
		},
		{
			name: "git may find the root", files: files{"app/main.tf": resource},
			access: opened(".git/HEAD", ".git/config"), want: []string{".gitmodules", "app"},
		},
		{
			name: "any other question to git makes every commit count", files: files{"app/main.tf": resource},
			access: opened(".git/refs/heads/main"),
		},
		{
			name: "comments are no configuration", files: files{"app/main.tf": "# soon\n", "app/.hidden.tf": resource},
			wantError: "holds no configuration",
		},
		{
			name: "another engine's files are no configuration", files: files{"app/main.tofu": resource},
			wantError: "holds no configuration",
		},
		{
			name: "a module cannot be above the checkout", files: files{"app/main.tf": call("../../other")},
			wantError: "is outside the source",
		},
		{
			name:      "a link cannot leave the checkout",
			files:     files{"app/main.tf": call("./data/up"), "app/data/up": "-> ../../.."},
			wantError: `"app/data/up" leads outside the source`,
		},
		{
			name:  "a broken link is not an absent file",
			files: files{"app/main.tf": "-> gone.tf", "app/other.tf": resource}, wantError: "is a broken link",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			module := open(t, api.EngineTerraform, test.files)
			survey, err := module.Survey()
			if test.wantError != "" {
				require.ErrorContains(t, err, test.wantError)
				return
			}
			require.NoError(t, err)
			survey.AddInputs(
				&api.RunConfig{WorkspaceSpec: api.WorkspaceSpec{Source: api.Source{WatchPaths: test.watchPaths}}})
			assert.Equal(t, test.want, survey.Watched(os.DirFS(module.Path("..")), test.access))
		})
	}
}

func TestEveryWayOfClimbingMakesTheWholeRepositoryReadable(t *testing.T) {
	readable := func(more files, spec api.WorkspaceSpec) []string {
		tree := files{"app/main.tf": resource}
		maps.Copy(tree, more)
		survey, err := open(t, api.EngineTerraform, tree).Survey()
		require.NoError(t, err)
		survey.AddInputs(&api.RunConfig{WorkspaceSpec: spec})
		return survey.Readable("/checkout")
	}
	assert.Contains(t, readable(files{"app/more.tf": `locals { a = var.parent }`}, api.WorkspaceSpec{}), "app")
	for name, text := range map[string]string{
		"app/run.sh":  `cd "$(dirname "$(dirname "$0")")"`,
		"app/cut.sh":  `cd "${PWD%/*}"`,
		"app/run.py":  `root = Path(sys.argv[0]).resolve().parents[2]`,
		"app/more.tf": `locals { a = fileset(trimsuffix(abspath(path.root), "/app"), "*") }`,
		"app/find.tf": `locals { a = fileexists(var.where) }`,
		"app/exec.tf": "resource \"a\" \"c\" {\n provisioner \"local-exec\" {}\n}",
	} {
		assert.Nil(t, readable(files{name: text}, api.WorkspaceSpec{}), text)
	}
	for _, file := range []api.File{{Content: "#!/bin/sh\n../x"}, {BinaryContent: []byte("../x")}} {
		assert.Nil(t, readable(nil, api.WorkspaceSpec{Files: []api.File{file}}), file)
	}
}

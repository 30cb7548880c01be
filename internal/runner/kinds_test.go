package runner

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/job"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func TestEachJobFindsItsKindOfWork(t *testing.T) {
	operation := func(asked api.OperationType) api.RunSpec {
		return api.RunSpec{Operation: &api.TakenOperation{Spec: api.OperationSpec{Type: asked}}}
	}
	read := operation(api.OperationRead)
	read.Preview = &api.PreviewOrder{}
	for name, test := range map[string]struct {
		phase runprotocol.Phase
		spec  api.RunSpec
		row   int
	}{
		"a read is no preview":  {runprotocol.Plan, read, 1},
		"the plan of an edit":   {runprotocol.Plan, operation(api.OperationMove), 2},
		"a removal's preview":   {runprotocol.Plan, api.RunSpec{Preview: &api.PreviewOrder{ListsResources: true}}, 3},
		"a preview":             {runprotocol.Plan, api.RunSpec{Preview: &api.PreviewOrder{}}, 4},
		"an import is a plan":   {runprotocol.Plan, operation(api.OperationImport), 5},
		"the apply of an edit":  {runprotocol.Apply, operation(api.OperationPush), 6},
		"a destroy is an apply": {runprotocol.Apply, api.RunSpec{Kind: api.RunDestroy}, 7},
	} {
		assert.Same(t, &kinds[test.row], kindOf(&job.Job{Phase: test.phase, Run: &api.Run{Spec: test.spec}}), name)
	}
	probe := &job.Job{Phase: runprotocol.Plan, Run: &api.Run{Spec: api.RunSpec{Basis: &api.Basis{}}}, Basis: &api.Run{}}
	assert.Same(t, &kinds[0], kindOf(probe), "a probe is no preview")
}

func TestOnlyStartUpUsesTheProcesssEnvironment(t *testing.T) {
	uses := regexp.MustCompile(`\bos\.(Getenv|LookupEnv|Setenv|Unsetenv|Environ|ExpandEnv)\b|\bOfProcess\(`)
	var users []string
	require.NoError(t, filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		text, err := os.ReadFile(file)
		if uses.Match(text) {
			users = append(users, file)
		}
		return err
	}))
	assert.Equal(t, []string{"environ/environ.go", "runner.go"}, users)
}

package runs_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/engine"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/monorepo"
	"github.com/magos-serverless/magos/test/support/s3server"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// estate is a team's repository, checked out, and the bucket with the states that they have applied by hand.
type estate struct {
	*fixture
	repo     *gitserver.Repo
	s3       *minio.Client
	checkout string
	env      []string
}

func (f *fixture) newEstate(content files) *estate {
	e := &estate{fixture: f, repo: gitserver.NewRepo(f.t), s3: s3server.Start(f.t), checkout: f.t.TempDir()}
	e.repo.Commit(content)
	output, err := exec.Command("git", "clone", "--quiet", e.repo.URL, e.checkout).CombinedOutput()
	require.NoError(f.t, err, "%s", output)
	// The address is that of every AWS service, so nothing leaves loopback.
	variables := map[string]string{
		"AWS_ENDPOINT_URL": e.s3.EndpointURL().String(), "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": s3server.AccessKey, "AWS_SECRET_ACCESS_KEY": s3server.SecretKey,
	}
	f.spec.Pod = &api.PodOverrides{}
	for name, value := range variables {
		e.env, f.spec.Pod.Env = append(e.env, name+"="+value),
			append(f.spec.Pod.Env, corev1.EnvVar{Name: name, Value: value})
	}
	e.env = append(e.env, "CHECKPOINT_DISABLE=1", "HOME="+f.t.TempDir(), "PATH="+os.Getenv("PATH"),
		testtools.CollectorPace(),
		"TG_TF_PATH="+testtools.Path(f.t, engine.Program(f.spec.Terraform.Engine)), "TG_NON_INTERACTIVE=true")
	return e
}

func (e *estate) take(steps ...monorepo.Step) error {
	for _, step := range steps {
		program := engine.Program(e.spec.Terraform.Engine)
		if step.Terragrunt {
			program = "terragrunt"
		}
		for _, line := range step.Commands {
			command := exec.CommandContext(e.t.Context(), testtools.Path(e.t, program), strings.Fields(line)...)
			command.Dir, command.Env = filepath.Join(e.checkout, step.Dir), e.env
			if output, err := command.CombinedOutput(); err != nil {
				return fmt.Errorf("%s %s in %s: %w\n%s", program, line, step.Dir, err, output)
			}
		}
	}
	return nil
}

// states returns every object of the bucket, by key.
func (e *estate) states() files {
	found := files{}
	for listed := range e.s3.ListObjects(e.t.Context(), s3server.Bucket, minio.ListObjectsOptions{Recursive: true}) {
		require.NoError(e.t, listed.Err)
		object, err := e.s3.GetObject(e.t.Context(), s3server.Bucket, listed.Key, minio.GetObjectOptions{})
		require.NoError(e.t, err)
		content, err := io.ReadAll(object)
		require.NoError(e.t, err)
		found[listed.Key] = string(content)
	}
	return found
}

// giving waits for a reason and its message. Any other failure ends the test.
func (f *fixture) giving(reason string, fragments ...string) *api.Workspace {
	f.t.Helper()
	return harness.Await(f.H, f.name, reason+": "+strings.Join(fragments, ", "), func(ws *api.Workspace) bool {
		found := ws.Status.Reason == reason && ws.Status.ObservedGeneration == ws.Generation &&
			!slices.ContainsFunc(fragments, func(part string) bool {
				return !strings.Contains(ws.Status.Message, part)
			})
		if !found && ws.Status.Phase == api.PhaseFailed && ws.Status.ObservedGeneration == ws.Generation &&
			!strings.HasSuffix(reason, "Failed") {
			f.t.Fatalf("%s failed: %s", f.name, ws.Status.Message)
		}
		return found
	})
}

package story

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const stepsGuide = "steps.md"

// Shell builds a step that runs a script.
func Shell(name string, when api.StepTime, script string) api.Step {
	return api.Step{Name: name, When: when, Command: []string{"sh", "-ec", script}}
}

// Recipe is the guide's step of this name, with pairs of texts replaced. It creates the step's ConfigMaps.
func Recipe(h *harness.H, name string, replaced ...string) api.Step {
	h.T.Helper()
	blocks := testtools.GuideBlocks(h.T, stepsGuide, "yaml")
	find := func(text string) string {
		for _, block := range blocks {
			if strings.Contains(block, text) {
				return block
			}
		}
		require.FailNow(h.T, "no block of the guide holds "+text)
		return ""
	}
	var spec api.ProjectSpec
	block := strings.NewReplacer(replaced...).Replace(find("- name: " + name + "\n"))
	require.NoError(h.T, yaml.UnmarshalStrict([]byte(block), &spec))
	for _, volume := range spec.Steps[0].Volumes {
		h.Apply(find("metadata: {name: " + volume.ConfigMap.Name + "}"))
	}
	return spec.Steps[0]
}

// WithProgram puts the real program of the step's name on its PATH, as its image would.
func WithProgram(h *harness.H, step api.Step) api.Step {
	path := filepath.Dir(testtools.Path(h.T, step.Name)) + ":" + os.Getenv("PATH")
	step.Env = append(step.Env, corev1.EnvVar{Name: "PATH", Value: path})
	return step
}

// EditProject changes the spec of the named Project.
func EditProject(h *harness.H, name string, change func(*api.ProjectSpec)) {
	h.T.Helper()
	project := &api.Project{ObjectMeta: h.Meta(name)}
	h.Edit(project, func() { change(&project.Spec) })
}

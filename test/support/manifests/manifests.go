// Package manifests renders the shipped kustomizations and the chart for tests.
package manifests

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/magos-serverless/magos/test/support/testtools"
)

// Objects are rendered manifests, in the order in which they apply.
type Objects []*unstructured.Unstructured

// Render builds the kustomization in a folder, which is absolute or named from deploy/.
func Render(t testing.TB, folder string) Objects {
	t.Helper()
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(testtools.Root(t), "deploy", folder)
	}
	objects, err := printedBy(t, exec.Command(testtools.Path(t, "kubectl"), "kustomize", folder))
	require.NoError(t, err)
	return objects
}

// Chart is the Helm chart's folder.
func Chart(t testing.TB) string { return filepath.Join(testtools.Root(t), "deploy", "helm", "magos") }

// RenderChart builds the chart with values in YAML. It asks no cluster.
func RenderChart(t testing.TB, values string, flags ...string) (Objects, error) {
	return RenderChartIn(t, Chart(t), values, flags...)
}

// RenderChartIn is RenderChart for a copy of the chart.
func RenderChartIn(t testing.TB, chart, values string, flags ...string) (Objects, error) {
	command := exec.Command(testtools.Path(t, "helm"),
		append([]string{"template", "magos", chart, "--namespace", "magos-system", "--values", "-"}, flags...)...)
	command.Stdin = strings.NewReader(values)
	return printedBy(t, command)
}

func printedBy(t testing.TB, command *exec.Cmd) (Objects, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	rendered, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, &complaints)
	}

	var objects Objects
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(rendered)); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		require.NoError(t, err)
		objects = append(objects, object)
	}
}

// Where returns the objects that pass a test.
func (objects Objects) Where(passes func(*unstructured.Unstructured) bool) (passed Objects) {
	for _, object := range objects {
		if passes(object) {
			passed = append(passed, object)
		}
	}
	return passed
}

// OfKind returns the objects of one kind.
func (objects Objects) OfKind(kind string) Objects {
	return objects.Where(func(object *unstructured.Unstructured) bool { return object.GetKind() == kind })
}

// Stream is the objects as input for `kubectl apply -f -`.
func (objects Objects) Stream(t testing.TB) string {
	var stream strings.Builder
	for _, object := range objects {
		encoded, err := object.MarshalJSON()
		require.NoError(t, err)
		stream.Write(encoded)
	}
	return stream.String()
}

// IsEventing says whether an object needs Knative Eventing.
func IsEventing(object *unstructured.Unstructured) bool {
	group := object.GroupVersionKind().Group
	return group == "eventing.knative.dev" || group == "sources.knative.dev"
}

// Package manifests renders the shipped kustomizations for tests.
package manifests

import (
	"bytes"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/magos-serverless/magos/test/testtools"
)

// Objects are rendered manifests, in the order in which they apply.
type Objects []*unstructured.Unstructured

// Render builds the kustomization in a folder, which is absolute or named from deploy/.
func Render(t testing.TB, folder string) Objects {
	t.Helper()
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(testtools.Root(t), "deploy", folder)
	}
	var complaints bytes.Buffer
	command := exec.Command(testtools.Path(t, "kubectl"), "kustomize", folder)
	command.Stderr = &complaints
	rendered, err := command.Output()
	require.NoError(t, err, "%s", &complaints)

	var objects Objects
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(rendered)); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects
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

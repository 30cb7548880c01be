//go:build schemas

package install

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/magos-serverless/magos/internal/local/controlplane"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// openTop matches where a schema admits unknown fields at its top, which would let a misspelt one through.
var openTop = regexp.MustCompile(`(?m)^ {8,12}x-kubernetes-preserve-unknown-fields: true.*\n`)

func TestEventingSchemas(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("EVENTING_SCHEMAS"), "*.yaml"))
	require.NotEmpty(t, files,
		"set EVENTING_SCHEMAS to a folder with Knative's CRDs of Broker, Trigger, ApiServerSource and PingSource")
	options := controlplane.Options{
		Dir: t.TempDir(), LogDir: t.TempDir(), Disposable: true,
		APIServer: testtools.Path(t, "kube-apiserver"), ControllerManager: testtools.Path(t, "kube-controller-manager"),
		Manifests: [][]byte{[]byte("apiVersion: v1\nkind: Namespace\nmetadata: {name: magos-system}")},
	}
	for _, file := range files {
		crd, err := os.ReadFile(file)
		require.NoError(t, err)
		options.Manifests = append(options.Manifests, openTop.ReplaceAll(crd, nil))
	}
	plane, err := controlplane.Start(t.Context(), options)
	require.NoError(t, err)
	defer plane.Stop()

	validate := func(object *unstructured.Unstructured) error {
		body, err := object.MarshalJSON()
		require.NoError(t, err)
		return plane.Client.Raw().Verb(http.MethodPost).AbsPath(
			kube.Path(object.GroupVersionKind(), object.GetNamespace())).
			Param("fieldValidation", "Strict").Param("dryRun", "All").SetHeader("Content-Type",
			"application/json").Body(body).Do(t.Context()).Error()
	}
	for _, folder := range []string{"knative", "overlays/knative-kafka", "overlays/knative-labelled"} {
		objects := manifests.Render(t, folder).Where(manifests.IsEventing)
		require.NotEmpty(t, objects)
		for _, object := range objects {
			assert.NoError(t, validate(object), "%s: %s %s", folder, object.GetKind(), object.GetName())
			require.NoError(t, unstructured.SetNestedField(object.Object, true, "spec", "misspelt"))
			assert.ErrorContains(t, validate(object), "misspelt", "validation is strict for %s", object.GetKind())
		}
	}
}

package controlplane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (p *Plane) install(ctx context.Context) error {
	return Apply(ctx, p.Client, p.options.Manifests...)
}

// Apply applies YAML files on the server side, and waits until the kinds that they define are served.
// A namespaced object must name its namespace.
func Apply(ctx context.Context, client *kube.REST, manifests ...[]byte) error {
	var definitions []*unstructured.Unstructured
	for _, manifest := range manifests {
		decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest))
		for {
			object := &unstructured.Unstructured{}
			if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return fmt.Errorf("read a manifest: %w", err)
			}
			if len(object.Object) == 0 {
				continue
			}
			if err := applyObject(ctx, client, object); err != nil {
				return fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
			}
			if object.GetKind() == "CustomResourceDefinition" {
				definitions = append(definitions, object)
			}
		}
	}
	for _, definition := range definitions {
		if err := awaitEstablished(ctx, client, definition); err != nil {
			return fmt.Errorf("wait for %s: %w", definition.GetName(), err)
		}
	}
	return nil
}

func applyObject(ctx context.Context, client *kube.REST, object *unstructured.Unstructured) error {
	body, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	return client.Raw().Patch(types.ApplyPatchType).
		AbsPath(path.Join(kube.Path(object.GroupVersionKind(), object.GetNamespace()), object.GetName())).
		Param("fieldManager", "magos-local").Param("force", "true").Param("fieldValidation", "Strict").Body(body).Do(
		ctx).Error()
}

func awaitEstablished(ctx context.Context, client *kube.REST, definition *unstructured.Unstructured) error {
	return wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := client.Get(ctx, "", definition.GetName(), definition)
		conditions, _, _ := unstructured.NestedSlice(definition.Object, "status", "conditions")
		return slices.ContainsFunc(conditions, func(item any) bool {
			condition, _ := item.(map[string]any)
			return condition["type"] == "Established" && condition["status"] == "True"
		}), err
	})
}

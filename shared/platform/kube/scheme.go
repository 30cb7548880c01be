package kube

import (
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Scheme holds the typed kinds that a Client knows. Use unstructured objects for the rest.
var Scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(api.AddToScheme, corev1.AddToScheme, batchv1.AddToScheme, rbacv1.AddToScheme,
		coordinationv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}()

// KindOf returns the kind of an object, or of a list's items.
func KindOf(obj runtime.Object) schema.GroupVersionKind {
	kind := obj.GetObjectKind().GroupVersionKind()
	switch obj.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata, *metav1.PartialObjectMetadataList:
	default:
		kinds, _, err := Scheme.ObjectKinds(obj)
		if err != nil {
			panic(fmt.Sprintf("kube: %T is not in the scheme", obj))
		}
		kind = kinds[0]
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	return kind
}

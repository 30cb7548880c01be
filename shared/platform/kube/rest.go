package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// LoadConfig reads the kubeconfig at path or, with no path, $KUBECONFIG, ~/.kube/config or the pod's own account.
func LoadConfig(path string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("find the API server: %w", err)
	}
	return config, nil
}

// REST is the Client of a real API server.
type REST struct {
	rest  *rest.RESTClient
	reads parallel.Queue[rest.Result]
}

// New connects lazily. It leaves rate limiting to the API server's priority and fairness.
func New(config *rest.Config) (*REST, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.ContentType = runtime.ContentTypeJSON
	config.NegotiatedSerializer = serializer.NewCodecFactory(Scheme).WithoutConversion()
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("configure the API client: %w", err)
	}
	return &REST{rest: client}, nil
}

// Raw gives access to what Client leaves out, such as watches and pod logs. Use it with AbsPath.
func (c *REST) Raw() *rest.RESTClient { return c.rest }

// Path is the URL path of a kind's collection, in one namespace or, with none, in all.
func Path(kind schema.GroupVersionKind, namespace string) string {
	root := path.Join("/apis", kind.Group, kind.Version)
	if kind.Group == "" {
		root = path.Join("/api", kind.Version)
	}
	if namespace != "" {
		root = path.Join(root, "namespaces", namespace)
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return path.Join(root, resource.Resource)
}

// at aims a request at a collection or one of its objects. Names come from events, so each must be one path segment.
func at(request *rest.Request, obj runtime.Object, namespace string, segments ...string) (*rest.Request, error) {
	for _, segment := range append([]string{namespace}, segments...) {
		if problems := rest.IsValidPathSegmentName(segment); len(problems) > 0 {
			return nil, fmt.Errorf("invalid name %q: %s", segment, strings.Join(problems, "; "))
		}
	}
	if len(segments) > 0 && segments[0] == "" {
		return nil, fmt.Errorf("the %s has no name", KindOf(obj).Kind)
	}
	return request.AbsPath(Path(KindOf(obj), namespace), path.Join(segments...)), nil
}

// Get implements Reader.
func (c *REST) Get(ctx context.Context, namespace, name string, into Object) error {
	request, err := at(c.rest.Get(), into, namespace, name)
	if err != nil {
		return err
	}
	if _, metadataOnly := into.(*metav1.PartialObjectMetadata); metadataOnly {
		request.SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
	}
	return c.read(ctx, request, into)
}

// List implements Reader.
func (c *REST) List(ctx context.Context, query Query, into ObjectList) error {
	request, err := at(c.rest.Get(), into, query.Namespace)
	if err != nil {
		return err
	}
	for name, value := range map[string]string{
		"labelSelector": query.Labels, "fieldSelector": query.Fields, "continue": query.Continue,
	} {
		if value != "" {
			request.Param(name, value)
		}
	}
	if _, metadataOnly := into.(*metav1.PartialObjectMetadataList); metadataOnly {
		request.SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1")
	}
	if query.Limit > 0 {
		request.Param("limit", strconv.FormatInt(query.Limit, 10))
	}
	return c.read(ctx, request, into)
}

// read lets callers who ask the same at once share a request. Each gets the answer to one that was sent after
// it asked, so the answer is as fresh as its own would have been.
func (c *REST) read(ctx context.Context, request *rest.Request, into runtime.Object) error {
	// The type decides which form of the object is asked for. A caller who gave up has no answer for the others.
	result, _ := c.reads.Take(fmt.Sprintf("%T %s", into, request.URL()), func() (rest.Result, error) {
		return request.Do(ctx), ctx.Err()
	})
	return decode(result, into)
}

// Create implements Client.
func (c *REST) Create(ctx context.Context, obj Object) error {
	return send(ctx, c.rest.Post(), obj)
}

// Update implements Client.
func (c *REST) Update(ctx context.Context, obj Object) error {
	return send(ctx, c.rest.Put(), obj, obj.GetName())
}

// UpdateStatus implements Client.
func (c *REST) UpdateStatus(ctx context.Context, obj Object) error {
	return send(ctx, c.rest.Put(), obj, obj.GetName(), "status")
}

// Patch implements Client.
func (c *REST) Patch(ctx context.Context, obj Object, mergePatch []byte) error {
	request, err := at(c.rest.Patch(types.MergePatchType), obj, obj.GetNamespace(), obj.GetName())
	if err != nil {
		return err
	}
	return decode(request.Body(mergePatch).Do(ctx), obj)
}

// Delete implements Client.
func (c *REST) Delete(ctx context.Context, obj Object) error {
	if obj.GetUID() == "" {
		return c.delete(ctx, obj, nil)
	}
	return c.delete(ctx, obj, metav1.NewUIDPreconditions(string(obj.GetUID())))
}

// DeleteVersion conflicts if the object has changed since it was read.
func (c *REST) DeleteVersion(ctx context.Context, obj Object) error {
	return c.delete(ctx, obj, &metav1.Preconditions{ResourceVersion: new(obj.GetResourceVersion())})
}

// DeleteUnchanged implements Client.
func (c *REST) DeleteUnchanged(ctx context.Context, obj Object) error {
	err := c.DeleteVersion(ctx, obj)
	if apierrors.IsConflict(err) {
		return nil
	}
	return IgnoreNotFound(err)
}

func (c *REST) delete(ctx context.Context, obj Object, only *metav1.Preconditions) error {
	request, err := at(c.rest.Delete(), obj, obj.GetNamespace(), obj.GetName())
	if err != nil {
		return err
	}
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground), Preconditions: only}
	body, err := json.Marshal(options)
	if err != nil {
		return err
	}
	return request.SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(ctx).Error()
}

func send(ctx context.Context, request *rest.Request, obj Object, segments ...string) error {
	request, err := at(request, obj, obj.GetNamespace(), segments...)
	if err != nil {
		return err
	}
	obj.GetObjectKind().SetGroupVersionKind(KindOf(obj))
	body, err := json.Marshal(obj)
	if err != nil {
		return err
	}
	return decode(request.SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(ctx), obj)
}

func decode(result rest.Result, into runtime.Object) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	// Decoding merges into maps and leaves absent fields alone, so start from nothing.
	reflect.ValueOf(into).Elem().SetZero()
	return kjson.Unmarshal(body, into)
}

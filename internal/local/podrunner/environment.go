package podrunner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

// configError is a fault in what a container's environment refers to.
type configError struct{ error }

// resolver reads what one pod refers to, each object once.
type resolver struct {
	reader kube.Reader
	// client is only for tokens.
	client  *kube.REST
	pod     *corev1.Pod
	objects map[object]map[string][]byte
	// firstMount has the real place of each volume and subPath, which later mounts link to.
	firstMount map[[2]string]string
}

// object names a Secret or a ConfigMap.
type object struct{ kind, name string }

func secret(name string) object    { return object{"Secret", name} }
func configMap(name string) object { return object{"ConfigMap", name} }

func newResolver(reader kube.Reader, client *kube.REST, pod *corev1.Pod) *resolver {
	return &resolver{
		reader: reader, client: client, pod: pod, objects: map[object]map[string][]byte{},
		firstMount: map[[2]string]string{},
	}
}

func isSet(flag *bool) bool { return flag != nil && *flag }

// data returns an object's keys, or none when it is optional and missing.
func (r *resolver) data(ctx context.Context, of object, optional *bool) (map[string][]byte, error) {
	if data, read := r.objects[of]; read {
		return data, nil
	}
	data := map[string][]byte{}
	var err error
	if of.kind == "Secret" {
		var found corev1.Secret
		err = r.reader.Get(ctx, r.pod.Namespace, of.name, &found)
		maps.Copy(data, found.Data)
	} else {
		var found corev1.ConfigMap
		err = r.reader.Get(ctx, r.pod.Namespace, of.name, &found)
		maps.Copy(data, found.BinaryData)
		for key, value := range found.Data {
			data[key] = []byte(value)
		}
	}
	switch {
	case err == nil:
		r.objects[of] = data
		return data, nil
	case kube.IgnoreNotFound(err) != nil:
		return nil, err
	case isSet(optional):
		return nil, nil
	default:
		return nil, fmt.Errorf("%s %q not found", strings.ToLower(of.kind), of.name)
	}
}

// environment resolves envFrom and then env. Only literal values are relocated and expanded.
func (r *resolver) environment(
	ctx context.Context, container corev1.Container, relocate func(string) string,
) (map[string]string, error) {
	env := map[string]string{}
	for _, from := range container.EnvFrom {
		var data map[string][]byte
		var err error
		if from.SecretRef != nil {
			data, err = r.data(ctx, secret(from.SecretRef.Name), from.SecretRef.Optional)
		} else {
			data, err = r.data(ctx, configMap(from.ConfigMapRef.Name), from.ConfigMapRef.Optional)
		}
		if err != nil {
			return nil, configError{err}
		}
		for key, value := range data {
			env[from.Prefix+key] = string(value)
		}
	}
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			// A module's inputs reach its resources, so they stay as written.
			if !strings.HasPrefix(variable.Name, "TF_VAR_") {
				variable.Value = relocate(variable.Value)
			}
			env[variable.Name] = expand(variable.Value, env)
		} else if value, present, err := r.valueFrom(ctx, variable.ValueFrom); err != nil {
			return nil, configError{err}
		} else if present {
			env[variable.Name] = value
		}
	}
	return env, nil
}

func (r *resolver) valueFrom(ctx context.Context, from *corev1.EnvVarSource) (value string, present bool, err error) {
	switch {
	case from.SecretKeyRef != nil:
		return r.key(ctx, secret(from.SecretKeyRef.Name), from.SecretKeyRef.Key, from.SecretKeyRef.Optional)
	case from.ConfigMapKeyRef != nil:
		return r.key(ctx, configMap(from.ConfigMapKeyRef.Name), from.ConfigMapKeyRef.Key, from.ConfigMapKeyRef.Optional)
	case from.FieldRef != nil:
		value, err = field(r.pod, from.FieldRef.FieldPath)
		return value, true, err
	default:
		return "", false, errors.New("local mode reads variables only from secretKeyRef, configMapKeyRef and fieldRef")
	}
}

func (r *resolver) key(ctx context.Context, of object, key string, optional *bool) (string, bool, error) {
	data, err := r.data(ctx, of, optional)
	value, present := data[key]
	if err == nil && !present && !isSet(optional) {
		err = fmt.Errorf("couldn't find key %s in %s %s/%s", key, of.kind, r.pod.Namespace, of.name)
	}
	return string(value), present, err
}

func field(pod *corev1.Pod, path string) (string, error) {
	for prefix, values := range map[string]map[string]string{
		"metadata.labels['": pod.Labels, "metadata.annotations['": pod.Annotations,
	} {
		if key, ok := strings.CutPrefix(path, prefix); ok {
			return values[strings.TrimSuffix(key, "']")], nil
		}
	}
	value, known := map[string]string{
		"metadata.name": pod.Name, "metadata.namespace": pod.Namespace, "metadata.uid": string(pod.UID),
		"spec.nodeName": nodeName, "spec.serviceAccountName": pod.Spec.ServiceAccountName,
		"status.hostIP": nodeIP, "status.hostIPs": nodeIP, "status.podIP": nodeIP, "status.podIPs": nodeIP,
	}[path]
	if !known {
		return "", fmt.Errorf("local mode does not know the field %s", path)
	}
	return value, nil
}

// expand follows Kubernetes: $(NAME) is replaced when NAME is defined, and $$ is one dollar sign.
func expand(text string, env map[string]string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, rest, isClosed := strings.Cut(after, ")")
		switch {
		case strings.HasPrefix(after, "$"):
			out.WriteByte('$')
			text = after[1:]
		case strings.HasPrefix(after, "(") && isClosed:
			value, defined := env[name[1:]]
			if !defined {
				value = "$" + name + ")"
			}
			out.WriteString(value)
			text = rest
		default:
			out.WriteByte('$')
			text = after
		}
	}
}

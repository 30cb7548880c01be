package rotations

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/evidence"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// givenSecret is one key of a Secret, with every way by which it has reached the pod.
type givenSecret struct {
	evidence.Input
	// variables are the module's, each perhaps with a path into it.
	variables []string
	// env names environment variables, and files are paths.
	env, files []string
	// inPod is true when it is there for any program, and not for a provider or a backend by name.
	inPod bool
	// unitOutput is true for an output of a Terragrunt dependency.
	unitOutput bool
	// outputDigest is set for another Workspace's output.
	outputDigest string
}

// onlyFills reports a secret that has no way into the module but these variables.
func (g *givenSecret) onlyFills(variables []string) bool {
	isOther := func(name string) bool { return !slices.Contains(variables, name) }
	hasOtherWay := len(g.env)+len(g.files) > 0 || g.unitOutput || slices.ContainsFunc(g.variables, isOther)
	return len(g.variables) > 0 && !hasOtherWay
}

type givenSecrets []*givenSecret

func (g *givenSecrets) add(secret, key, value string) *givenSecret {
	for _, given := range *g {
		if given.Secret == secret && given.Key == key {
			return given
		}
	}
	*g = append(*g, &givenSecret{Input: evidence.Input{Secret: secret, Key: key, Value: value}})
	return (*g)[len(*g)-1]
}

func (g *givenSecrets) addEnv(secret, key, name, value string, inPod bool) {
	given := g.add(secret, key, value)
	if variable, isVariable := strings.CutPrefix(name, runprotocol.VariablePrefix); isVariable {
		given.variables = append(given.variables, variable)
	} else {
		given.env, given.inPod = append(given.env, name), given.inPod || inPod
	}
}

func (g givenSecrets) inputs() (inputs []evidence.Input) {
	for _, given := range g {
		inputs = append(inputs, given.Input)
	}
	return inputs
}

// readGivenSecrets must come before anything changes the environment.
func (t *Tracker) readGivenSecrets() (given givenSecrets, _ error) {
	for _, variable := range t.Run.Spec.Variables {
		from := cmp.Or(variable.ValueFrom, &api.VariableSource{}).SecretKeyRef
		if text, isGiven := t.VariableText(variable); from != nil && isGiven {
			given.addEnv(from.Name, from.Key, runprotocol.VariablePrefix+variable.Name, text, false)
		}
	}
	if err := t.addReferencedSecrets(&given); err != nil {
		return nil, err
	}
	for _, provider := range runprotocol.ProviderConfigs(&t.Run.Spec.RunConfig) {
		for _, secret := range provider.Spec.Secrets {
			if value, isSet := t.Env[secret.Name]; isSet {
				given.addEnv(secret.SecretKeyRef.Name, secret.SecretKeyRef.Key, secret.Name, value, false)
			}
		}
	}
	return given, given.addPod(t.Env, cmp.Or(t.Workspace().Pod, &api.PodOverrides{}))
}

func (t *Tracker) addReferencedSecrets(given *givenSecrets) error {
	contents, err := t.Env.Mount(runprotocol.EnvReferencesDir)
	if err != nil {
		return err
	}
	places := map[string][]string{}
	if values := t.Workspace().Values; values != nil {
		var tree any
		_ = json.Unmarshal(values.Raw, &tree) // The API server admits only an object.
		findReferences(tree, "", places)
	}
	for index, reference := range t.Run.Spec.References {
		if content, isGiven := contents[strconv.Itoa(index)]; isGiven || reference.Null {
			secret := given.add(reference.Secret.Name, reference.Secret.Key, string(content))
			secret.variables = append(secret.variables, places[reference.Reference]...)
			secret.unitOutput = secret.unitOutput || strings.HasPrefix(reference.Reference, valueref.KindUnit+":")
			secret.outputDigest = cmp.Or(secret.outputDigest, reference.Digest)
		}
	}
	return nil
}

// findReferences notes where each reference stands, by the names of the members that lead to it.
func findReferences(value any, place string, places map[string][]string) {
	if members, isObject := value.(map[string]any); isObject {
		for name, member := range members {
			findReferences(member, strings.TrimPrefix(place+"."+name, "."), places)
		}
		return
	}
	text, _ := json.Marshal(value) // It came from JSON.
	refs, _ := valueref.Find(text) // The functions have refused one that cannot be read.
	for _, ref := range refs {
		places[ref.String()] = append(places[ref.String()], place)
	}
}

func (g *givenSecrets) addPod(env environ.Env, pod *api.PodOverrides) error {
	for _, variable := range pod.Env {
		from := cmp.Or(variable.ValueFrom, &corev1.EnvVarSource{}).SecretKeyRef
		if value, isSet := env[variable.Name]; from != nil && isSet {
			g.addEnv(from.Name, from.Key, variable.Name, value, true)
		}
	}
	for index, from := range pod.EnvFrom {
		files, err := env.Mount(runprotocol.EnvFromMount(index))
		if err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(files)) {
			g.addEnv(from.SecretRef.Name, key, from.Prefix+key, string(files[key]), true)
		}
	}
	for index, mount := range pod.VolumeMounts {
		dir := env[runprotocol.EnvRedactPrefix+"MOUNT_"+strconv.Itoa(index)]
		files, err := environ.ReadMount(dir)
		if err != nil {
			return err
		}
		for _, file := range slices.Sorted(maps.Keys(files)) {
			for _, ref := range keysBehind(pod.Volumes, mount, path.Join(mount.SubPath, file)) {
				given := g.add(ref.Name, ref.Key, string(files[file]))
				given.files, given.inPod = append(given.files, mount.MountPath, dir), true
			}
		}
	}
	return nil
}

// keysBehind names the keys that a file of a volume may come from. Of whole Secrets in one volume, it may be any's.
func keysBehind(volumes []corev1.Volume, mount corev1.VolumeMount, file string) (refs []api.KeyRef) {
	add := func(secret string, items []corev1.KeyToPath) {
		if len(items) == 0 {
			refs = append(refs, api.KeyRef{NameRef: api.NameRef{Name: secret}, Key: file})
		}
		for _, item := range items {
			if path.Clean(item.Path) == file {
				refs = append(refs, api.KeyRef{NameRef: api.NameRef{Name: secret}, Key: item.Key})
			}
		}
	}
	for _, volume := range volumes {
		if volume.Name != mount.Name {
			continue
		}
		if volume.Secret != nil {
			add(volume.Secret.SecretName, volume.Secret.Items)
		}
		for _, part := range cmp.Or(volume.Projected, &corev1.ProjectedVolumeSource{}).Sources {
			if part.Secret != nil {
				add(part.Secret.Name, part.Secret.Items)
			}
			// A token is new in every pod, and is no Secret's.
			if token := part.ServiceAccountToken; token != nil && path.Clean(token.Path) == file {
				return nil
			}
		}
	}
	return refs
}

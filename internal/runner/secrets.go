package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// learnSecrets gives the redactor every secret value that this pod holds, or that an earlier one did.
func (r *runner) learnSecrets() error {
	inputs := func() ([]string, error) { return r.inputSecrets(nil) }
	for _, read := range []func() ([]string, error){r.accessSecrets, r.readKnownSecrets, inputs} {
		values, err := read()
		if err != nil {
			return fmt.Errorf("read the secrets to keep out of the log: %w", err)
		}
		r.treatAsSecret(values...)
	}
	return nil
}

// accessSecrets open the repository and the bucket. A plan does not hold them, so they are not saved with it.
func (r *runner) accessSecrets() (values []string, _ error) {
	hasPassword := false
	for _, mount := range r.gitMounts() {
		data := r.handed[mount]
		values = append(values, string(data[address.KeyPassword]), string(data[address.KeySSHPrivateKey]))
		hasPassword = hasPassword || len(data[address.KeyPassword]) > 0
	}
	if url, err := address.ParseURL(r.workspace().Source.RepoURL); err == nil && !url.IsSSH() {
		user, password := url.UserInfo()
		if values = append(values, password); password == "" && !hasPassword {
			values = append(values, user) // A user without a password is a token.
		}
	}
	links, err := readMount(os.Getenv(runprotocol.EnvBucketLinksDir))
	return append(values,
		string(links[http.MethodPut]), string(links[http.MethodGet]), string(links[http.MethodDelete])), err
}

// inputSecrets are those that the module is given, except the named variables and references.
func (r *runner) inputSecrets(except map[string]bool) (values []string, _ error) {
	for _, name := range runprotocol.SecretVariables(&r.run.Spec.RunConfig) {
		if !except[name] {
			values = append(values, os.Getenv(name))
		}
	}
	for _, variable := range r.run.Spec.Variables {
		isSecret := variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil
		if isSecret && slices.Contains(r.run.Spec.FileVariables, variable.Name) &&
			!except[runprotocol.VariablePrefix+variable.Name] {
			text, _ := r.variableText(variable)
			values = append(values, text)
		}
	}
	references, err := readMount(os.Getenv(runprotocol.EnvReferencesDir))
	if err != nil {
		return nil, err
	}
	for index, reference := range r.run.Spec.References {
		if reference.Sensitive && !except[reference.Reference] {
			values = append(values, string(references[strconv.Itoa(index)]))
		}
	}
	for mount, dir := range environment(runprotocol.EnvRedactPrefix) {
		files, err := readMount(string(dir))
		if err != nil {
			return nil, err
		}
		for key, content := range files {
			if !except[r.variableFor(mount, key)] {
				values = append(values, string(content))
			}
		}
	}
	return values, nil
}

// variableFor names the environment variable that pod.envFrom makes of a key of a mounted Secret, if it makes one.
func (r *runner) variableFor(mount, key string) string {
	for index, source := range cmp.Or(r.workspace().Pod, &api.PodOverrides{}).EnvFrom {
		if runprotocol.EnvRedactPrefix+mount == runprotocol.EnvFromMount(index) {
			return source.Prefix + key
		}
	}
	return ""
}

// readMount returns the files of a Secret's mount, by path. The mount may be a single file, or absent.
func readMount(path string) (map[string][]byte, error) {
	files := map[string][]byte{}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		files[""], err = os.ReadFile(path)
		return files, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// The kubelet keeps its own folders under such names.
		if strings.HasPrefix(entry.Name(), "..") {
			continue
		}
		inner, err := readMount(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		for name, content := range inner {
			files[filepath.Join(entry.Name(), name)] = content
		}
	}
	return files, nil
}

// environment returns the variables that begin with prefix, by the rest of their names.
func environment(prefix string) map[string][]byte {
	found := map[string][]byte{}
	for _, variable := range os.Environ() {
		if rest, ok := strings.CutPrefix(variable, prefix); ok {
			name, value, _ := strings.Cut(rest, "=")
			found[name] = []byte(value)
		}
	}
	return found
}

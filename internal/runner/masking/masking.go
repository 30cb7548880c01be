// Package masking finds the values that a run must not show, and remembers them for the runs that follow.
package masking

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/redact"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// Secrets are the values that this run or an earlier one was given as secrets. A state goes on holding them after a
// rotation, in attributes and outputs that carry no mark.
type Secrets struct {
	*job.Job
	// Copied are the values that the engine marks as sensitive in one place and prints in another.
	Copied []string
	// Prepared are the variables that steps have set.
	Prepared map[string]string
	// superseded are the earlier values of rotated secrets, which only the plan reveals.
	superseded []string
	// stored are those of earlier runs, the oldest first.
	stored [][]byte
	// inState is their Secret's StateSecretsKey.
	inState []byte
	// finder has them all, and the state's copies of sensitive attributes. Unlike the log's redactor, it has no value
	// that only an output shows, which a module may do on purpose with nonsensitive().
	finder redact.Redactor
}

// Add treats values as secret from now on.
func (s *Secrets) Add(values ...string) {
	s.Log.Secrets.Add(values...)
	s.finder.Add(values...)
}

// AddPrepared treats a step's variables as secret.
func (s *Secrets) AddPrepared(variables map[string]string) {
	if s.Prepared == nil {
		s.Prepared = map[string]string{}
	}
	for name, value := range variables {
		s.Prepared[name] = value
		s.Add(value)
	}
}

// AddCopies is Add for values that the engine marks as sensitive in one place and not in another.
func (s *Secrets) AddCopies(values ...string) {
	s.Log.MaskCopies(values...)
	s.finder.AddCopies(values...)
}

// FoundIn reports a text that holds one of them.
func (s *Secrets) FoundIn(text string) bool { return s.finder.String(text) != text }

// LearnFromPlan masks the secrets that only a plan reveals.
func (s *Secrets) LearnFromPlan(readable *planview.Plan, planJSON []byte) error {
	s.superseded, s.Copied = readable.Superseded(s.finder.String), readable.CopiedSecrets()
	s.Add(s.superseded...)
	s.Log.MaskCopies(s.Copied...)
	return s.learnFromWarnings(readable.Warnings, planJSON)
}

// Earlier are the values that this plan supersedes, and those that earlier runs were given.
func (s *Secrets) Earlier() []string {
	values := slices.Clone(s.superseded)
	for _, value := range s.stored {
		values = append(values, string(value))
	}
	return values
}

// LearnFromPod masks every secret value that this pod holds, or that an earlier one did.
func (s *Secrets) LearnFromPod() error {
	given := func() ([]string, error) { return s.inputSecrets(nil) }
	for _, read := range []func() ([]string, error){s.accessSecrets, s.readKnownSecrets, given} {
		values, err := read()
		if err != nil {
			return fmt.Errorf("read the secrets to keep out of the log: %w", err)
		}
		s.Add(values...)
	}
	return nil
}

// accessSecrets open the repository and the bucket. A plan does not hold them, so they are not saved with it.
func (s *Secrets) accessSecrets() (values []string, _ error) {
	hasPassword := false
	for _, mount := range s.GitMounts() {
		data := s.Handed[mount]
		values = append(values, string(data[address.KeyPassword]), string(data[address.KeySSHPrivateKey]))
		hasPassword = hasPassword || len(data[address.KeyPassword]) > 0
	}
	if url, err := address.ParseURL(s.Workspace().Source.RepoURL); err == nil && !url.IsSSH() {
		user, password := url.UserInfo()
		if values = append(values, password); password == "" && !hasPassword {
			values = append(values, user) // A user without a password is a token.
		}
	}
	links, err := s.Env.Mount(runprotocol.EnvBucketLinksDir)
	return append(values,
		string(links[http.MethodPut]), string(links[http.MethodGet]), string(links[http.MethodDelete])), err
}

// inputSecrets are those that the module is given, except the named variables and references.
func (s *Secrets) inputSecrets(except map[string]bool) (values []string, _ error) {
	for _, name := range runprotocol.SecretVariables(&s.Run.Spec.RunConfig) {
		if !except[name] {
			values = append(values, s.Env[name])
		}
	}
	for _, variable := range s.Run.Spec.Variables {
		isSecret := variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil
		if isSecret && slices.Contains(s.Run.Spec.FileVariables, variable.Name) &&
			!except[runprotocol.VariablePrefix+variable.Name] {
			text, _ := s.VariableText(variable)
			values = append(values, text)
		}
	}
	references, err := s.Env.Mount(runprotocol.EnvReferencesDir)
	if err != nil {
		return nil, err
	}
	for index, reference := range s.Run.Spec.References {
		if reference.Sensitive && !except[reference.Reference] {
			values = append(values, string(references[strconv.Itoa(index)]))
		}
	}
	for mount, dir := range s.Env.WithPrefix(runprotocol.EnvRedactPrefix) {
		files, err := environ.ReadMount(dir)
		if err != nil {
			return nil, err
		}
		for key, content := range files {
			if !except[s.variableFor(mount, key)] {
				values = append(values, string(content))
			}
		}
	}
	return values, nil
}

// variableFor names the environment variable that pod.envFrom makes of a key of a mounted Secret, if it makes one.
func (s *Secrets) variableFor(mount, key string) string {
	for index, source := range cmp.Or(s.Workspace().Pod, &api.PodOverrides{}).EnvFrom {
		if runprotocol.EnvRedactPrefix+mount == runprotocol.EnvFromMount(index) {
			return source.Prefix + key
		}
	}
	return ""
}

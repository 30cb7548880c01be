// Package cliargs reads TF_CLI_ARGS and its kin. The engine would take them unseen, so that one could change what a run
// means, or lose to a flag of the runner's own. Here each flag either takes effect or is refused.
package cliargs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

const variable = tfconfig.FlagsVariable

// Flags are the accepted flags of the commands init, plan and apply.
type Flags map[string][]string

// Take reads the variables of env, and leaves in their place only what the engine should see.
func Take(env map[string]string) (Flags, error) {
	given := maps.Clone(env)
	maps.DeleteFunc(given, func(name, _ string) bool { return !IsVariable(name) })
	flags, err := Parse(given)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(env, func(name, _ string) bool { return IsVariable(name) })
	flags.Export(env)
	return flags, nil
}

// Export sets each command's variable in env. Of a flag that is repeated, the engine takes the last.
func (f Flags) Export(env map[string]string) {
	for command, list := range f {
		env[variable+"_"+command] = Quote(list...)
	}
}

// IsVariable reports the name of TF_CLI_ARGS or one of its kin.
func IsVariable(name string) bool { return name == variable || strings.HasPrefix(name, variable+"_") }

// Parse checks the variables, given by name. Its errors quote no value, since one may be a credential.
func Parse(variables map[string]string) (Flags, error) {
	flags := Flags{}
	// The general variable sorts first, so a command's own flags win over it.
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		words, err := shellwords.Parse(variables[name])
		if err != nil {
			return nil, fmt.Errorf("%s cannot be split into words: close its quotes", name)
		}
		only := strings.TrimPrefix(strings.TrimPrefix(name, variable), "_")
		given, stray := tfconfig.Flags(words)
		if stray {
			return nil, fmt.Errorf("%s holds a word that is no flag: write each as -name or -name=value", name)
		}
		for _, flag := range given {
			if err := flags.add(flag, only); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return flags, nil
}

func (f Flags) add(flag, only string) error {
	takers, whyNot := tfconfig.FlagTakers(flag, only)
	if name, _, _ := strings.Cut(flag, "="); whyNot != "" {
		return fmt.Errorf("-%s is refused, because %s", name, whyNot)
	}
	for _, command := range takers {
		f[command] = append(f[command], "-"+flag)
	}
	return nil
}

// Quote writes words as a shell reads them.
func Quote(words ...string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(quoted, " ")
}

func (f Flags) values(command, name string) (values []string) {
	for _, flag := range f[command] {
		if value, ok := strings.CutPrefix(flag, "-"+name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// BackendConfig returns the values of init's -backend-config, in order.
func (f Flags) BackendConfig() []string { return f.values("init", "backend-config") }

// Parallelism returns the values of a command's -parallelism, in order.
func (f Flags) Parallelism(command string) []string { return f.values(command, "parallelism") }

// InitVariables are the flags by which a Terragrunt unit gives init its variables.
func (f Flags) InitVariables() []string {
	isOther := func(flag string) bool { return !strings.HasPrefix(flag, "-var") }
	return slices.DeleteFunc(slices.Clone(f["init"]), isOther)
}

// WithoutBackend returns init's flags less -backend-config.
func (f Flags) WithoutBackend() Flags {
	return Flags{"init": slices.DeleteFunc(slices.Clone(f["init"]), isBackendSetting)}
}

func isBackendSetting(flag string) bool { return strings.HasPrefix(flag, "-backend-config=") }

// CheckBackend refuses a -backend-config that the Workspace's own backend settings could override.
func (f Flags) CheckBackend(settings []string) error {
	for _, value := range f.BackendConfig() {
		key, _, isPair := strings.Cut(value, "=")
		if slices.Contains(settings, key) || (!isPair && len(settings) > 0) {
			return fmt.Errorf("%s: -backend-config is refused, because the Workspace's own settings (%s) would win "+
				"over it. Put the setting in backend.config, or pass only other keys, as KEY=VALUE",
				variable, strings.Join(settings, ", "))
		}
	}
	return nil
}

// Has reports whether any command is given a flag.
func (f Flags) Has(name string) bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(f))...), func(flag string) bool {
		return strings.HasPrefix(strings.TrimLeft(flag, "-")+"=", name+"=")
	})
}

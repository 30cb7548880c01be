package cliargs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
)

func TestEachFlagTakesEffectOrIsRefused(t *testing.T) {
	for setting, want := range map[string]string{
		"_plan=-target=a.b":               "Workspace of their own",
		"_plan=--target a.b":              "Workspace of their own",
		"=-exclude=a.b":                   "Workspace of their own",
		`_plan=-replace='a.b["hunter2"]'`: "replace_triggered_by",
		"_plan=-destroy":                  "deletionPolicy",
		"_plan=-refresh-only":             "policy: observe",
		"_plan=-refresh=false":            "policy: observe",
		"_plan=-var pw=hunter2":           "VariableSet",
		"_apply=-lock=false":              "-lock-timeout",
		"_init=-upgrade":                  "lock file",
		"_plan=-out=x":                    "cannot honour",
		"_destroy=-parallelism=2":         "Give it to plan or apply",
		"_plan=-parallelism=many":         "number above zero",
		"_apply=hunter2":                  "no flag",
		"_plan=-lock-timeout='hunter2":    "close its quotes",

		"=":                                    "map[]",
		"=-no-color -input=false":              "map[]",
		"=-parallelism 2":                      "map[apply:[-parallelism=2] plan:[-parallelism=2]]",
		"_plan= -lock-timeout=5m\n":            "map[plan:[-lock-timeout=5m]]",
		`_init=-backend-config="password=a b"`: "map[init:[-backend-config=password=a b]]",
	} {
		suffix, value, _ := strings.Cut(setting, "=")
		flags, err := cliargs.Parse(map[string]string{"TF_CLI_ARGS" + suffix: value})
		if strings.HasPrefix(want, "map[") {
			assert.NoError(t, err, setting)
			assert.Equal(t, want, fmt.Sprint(flags), setting)
		} else if assert.ErrorContains(t, err, want, setting) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestACommandsOwnFlagWinsAndNoBackendSettingIsOverridden(t *testing.T) {
	env := map[string]string{
		"TF_CLI_ARGS": "-parallelism=2", "TF_CLI_ARGS_apply": "-parallelism=1",
		"TF_CLI_ARGS_init": "-backend-config=key=a",
	}
	flags, err := cliargs.Take(env)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{
		"TF_CLI_ARGS_plan": "'-parallelism=2'", "TF_CLI_ARGS_apply": "'-parallelism=2' '-parallelism=1'",
		"TF_CLI_ARGS_init": "'-backend-config=key=a'",
	}, env)
	assert.NoError(t, flags.CheckBackend([]string{"bucket"}))
	assert.ErrorContains(t, flags.CheckBackend([]string{"bucket", "key"}), "backend.config")
}

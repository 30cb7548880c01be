package tfconfig

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// FlagsVariable holds flags for all of an engine's commands. With _ and a command's name, it holds them for that one.
const FlagsVariable = "TF_CLI_ARGS"

// accepted gives the commands that take each flag.
var accepted = map[string]string{
	"parallelism": "plan apply", "lock-timeout": "init plan apply", "compact-warnings": "plan apply",
	"concise": "plan apply", "backend-config": "init", "plugin-dir": "init", "lockfile": "init",
}

// alwaysSo are what the runner does anyway.
var alwaysSo = []string{
	"no-color", "input=false", "auto-approve", "lock", "lock=true", "refresh", "refresh=true", "reconfigure",
	"backend=true", "get=true", "upgrade=false",
}

var remedies = map[string]string{
	"target target-file exclude exclude-file": "it would record part of a commit as applied. " +
		"Give those resources a Workspace of their own, or use magos reconcile --target once",
	"replace": "it would replace the resource on every run. " +
		"Use replace_triggered_by in the module, or magos reconcile --replace once",
	"invoke":  "it would run the action in place of the plan. Use action_trigger in the module",
	"destroy": "it would destroy on every run. Set deletionPolicy: Destroy and delete the Workspace",
	"refresh refresh-only": "the run would not compare the module with what exists. " +
		"To look without changing anything, set policy: observe. Or use magos reconcile --refresh-only once",
	"var var-file": "it would hide an input from the Workspace. Use values, a VariableSet or terraform.varFiles",
	"upgrade":      "the apply could get other providers than the plan. Commit a new lock file",
	"lock":         "two engines could write one state. To wait for a lock, use -lock-timeout",
}

// needless change nothing in a fresh working copy, or only turn off a precaution.
var needless = []string{"lock=false", "migrate-state", "force-copy", "detailed-exitcode"}

// IsNeedlessFlag reports a flag that another tool gives the engine, and that a run can do without.
func IsNeedlessFlag(flag string) bool { return slices.Contains(needless, flag) }

// FlagTakers names the commands that the runner passes a flag to, or says why it refuses the flag. Both are empty for
// what it does anyway. only is the one command that the flag was meant for, if any.
func FlagTakers(flag, only string) (takers []string, whyNot string) {
	if slices.Contains(alwaysSo, flag) {
		return nil, ""
	}
	name, value, _ := strings.Cut(flag, "=")
	takers = slices.DeleteFunc(strings.Fields(accepted[name]), func(command string) bool {
		return only != "" && command != only
	})
	if len(takers) == 0 {
		return nil, remedy(name)
	}
	if count, err := strconv.Atoi(value); name == "parallelism" && (err != nil || count < 1) {
		return nil, "it must be a number above zero"
	}
	return takers, ""
}

func remedy(name string) string {
	for names, text := range remedies {
		if slices.Contains(strings.Fields(names), name) {
			return text
		}
	}
	if takers := accepted[name]; takers != "" {
		return "it would have no effect there. Give it to " + strings.Join(strings.Fields(takers), " or ")
	}
	return "the runner cannot honour it. It takes -" + strings.Join(slices.Sorted(maps.Keys(accepted)), ", -")
}

// Flags reads the words of an engine's command line as name or name=value, and says whether any was neither.
func Flags(words []string) (flags []string, stray bool) {
	for len(words) > 0 {
		flag := strings.TrimLeft(words[0], "-")
		isFlag := flag != words[0]
		if words = words[1:]; !isFlag {
			stray = true
			continue
		}
		if len(words) > 0 && !strings.Contains(flag, "=") && !strings.HasPrefix(words[0], "-") {
			flag, words = flag+"="+words[0], words[1:]
		}
		flags = append(flags, flag)
	}
	return flags, stray
}

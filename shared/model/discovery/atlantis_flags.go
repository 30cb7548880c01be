package discovery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// maxParallelism is the API server's limit on terraform.parallelism.
const maxParallelism = 1024

// ownFlags are those that the runner chooses for itself, to no other effect.
var ownFlags = []string{"out", "input", "non-interactive", "terragrunt-non-interactive"}

// givenFlag is name or name=value, and where the workflow has it.
type givenFlag struct {
	text string
	at   *yamltree.Node
	// variable is the one that holds it, or empty on a command line.
	variable string
}

// takeFlags gives each flag its field of the Workspace, passes it on if the runner takes it, or names it as left out.
func (w *workflowReading) takeFlags() {
	w.takeParallelism()
	for _, command := range []string{"init", "plan", "apply"} {
		for _, flag := range w.flags[command] {
			switch name, value, _ := strings.Cut(flag.text, "="); {
			case slices.Contains(ownFlags, name) || tfconfig.IsNeedlessFlag(flag.text):
			case name == "var" || name == "var-file":
				w.takeInput(command, flag, name == "var-file", value)
			case name == "backend-config" && command == "init":
				w.takeBackendSetting(flag, value)
			case name == "plugin-dir" && flag.variable == "":
				w.leaveOut(flag, "that folder is the server's")
			default:
				w.pass(command, flag)
			}
		}
	}
}

// leaveOut quotes no value, since one may be a credential.
func (w *workflowReading) leaveOut(flag givenFlag, why string) {
	name, _, _ := strings.Cut(flag.text, "=")
	w.say(api.SeverityWarning, flag.at, "-%s is left out, because %s", name, why)
}

func (w *workflowReading) pass(command string, flag givenFlag) {
	only := command
	if flag.variable == tfconfig.FlagsVariable {
		only = ""
	}
	takers, whyNot := tfconfig.FlagTakers(flag.text, only)
	if whyNot != "" {
		w.leaveOut(flag, whyNot)
	} else if variable := tfconfig.FlagsVariable + "_" + command; slices.Contains(takers, command) {
		set(&w.root.Env, variable, strings.TrimSpace(w.root.Env[variable]+" "+quoted("-"+flag.text)))
	}
}

// takeParallelism uses the field, which is for both commands, unless the apply has a number of its own.
func (w *workflowReading) takeParallelism() {
	isParallelism := func(flag givenFlag) bool { return strings.HasPrefix(flag.text, "parallelism=") }
	last := func(command string) (count int64) {
		for _, flag := range w.flags[command] {
			if isParallelism(flag) {
				count, _ = strconv.ParseInt(strings.TrimPrefix(flag.text, "parallelism="), 10, 32) // pass reports it.
			}
		}
		return count
	}
	if plan, apply := last("plan"), last("apply"); plan > 0 && plan <= maxParallelism && (apply == 0 || apply == plan) {
		w.root.Terraform.Parallelism = int32(plan)
		for command, flags := range w.flags {
			w.flags[command] = slices.DeleteFunc(flags, isParallelism)
		}
	}
}

func (w *workflowReading) takeInput(command string, flag givenFlag, isFile bool, given string) {
	root, module := w.root, w.folders[w.root.Dir]
	isPlanned := slices.ContainsFunc(w.flags["plan"], func(other givenFlag) bool { return other.text == flag.text })
	name, text, isPair := strings.Cut(given, "=")
	file, inside := inRepository(root.Dir, given)
	switch {
	case command != "plan" && isPlanned:
		return
	case command != "plan":
		w.leaveOut(flag, "only "+command+" is given it, and here all commands get the plan's variables")
		return
	case isFile && inside:
		root.Terraform.VarFiles = withLast(root.Terraform.VarFiles, file)
		dropOverridden(w, root.Values, file, flag)
	case isFile:
		w.leaveOut(flag, "its file is not in the repository")
		return
	case isPair:
		set(&root.Values, name, w.valueOf(name, text))
	default:
		w.leaveOut(flag, "it is not NAME=VALUE")
		return
	}
	if flag.variable != "" && module.hasArguments {
		w.say(api.SeverityWarning, flag.at, "the variables in %s now win over those in the unit's extra_arguments, "+
			"where they lost: check that no variable is in both", flag.variable)
	}
}

func (w *workflowReading) takeBackendSetting(flag givenFlag, given string) {
	name, text, isPair := strings.Cut(given, "=")
	file, inside := inRepository(w.root.Dir, given)
	switch {
	case flag.variable != "" && (w.root.IsUnit || (!isPair && !inside)): // There it keeps its rank.
		w.pass("init", flag)
	case isPair:
		set(&w.root.BackendSettings, name, text)
	case inside:
		w.root.Backend.ConfigFiles = withLast(w.root.Backend.ConfigFiles, file)
		dropOverridden(w, w.root.BackendSettings, file, flag)
	default:
		w.leaveOut(flag, "its file is not in the repository")
	}
}

// withLast moves a file to the end, where it wins.
func withLast(files []string, file string) []string {
	return append(slices.DeleteFunc(files, func(earlier string) bool { return earlier == file }), file)
}

// dropOverridden exists because a Workspace's single values win over all its files, while on a command line the later
// one wins.
func dropOverridden[V any](w *workflowReading, earlier map[string]V, file string, flag givenFlag) {
	if len(earlier) == 0 {
		return
	}
	content := w.assignmentsIn(file)
	if !content.isRead {
		w.say(api.SeverityWarning, flag.at, "%s cannot be read, so the single values before it now win over it: "+
			"check that it sets none of them", file)
		return
	}
	maps.DeleteFunc(earlier, func(name string, _ V) bool { return slices.Contains(content.names, name) })
}

// valueOf reads a -var as the engine does. The runner reads text itself where the type says that it is no string.
func (w *workflowReading) valueOf(name, text string) any {
	module := w.folders[w.root.Dir]
	if source := w.folders[module.source]; source != nil {
		module = source
	}
	if module.declared.Variables[name].Type == cty.DynamicPseudoType {
		if value, ok := literal(text); ok {
			return value
		}
	}
	return text
}

// literal reads HCL, and returns the value as if decoded from JSON.
func literal(text string) (decoded any, ok bool) {
	file, problems := tfconfig.Parse("", []byte("it = (\n"+text+"\n)"))
	if problems.HasErrors() {
		return nil, false
	}
	value, ok := scope{}.evaluate(file.Body.(*hclsyntax.Body).Attributes["it"])
	if !ok {
		return nil, false
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	err = cmp.Or(err, decoder.Decode(&decoded))
	return decoded, err == nil
}

// quoted writes a word so that it is split off whole again.
func quoted(word string) string {
	if !strings.ContainsAny(word, " \t\r\n'\"\\$`;&|<>()#") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

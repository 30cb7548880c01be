package cliargs

import (
	"fmt"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// UnitFlags are those of a Terragrunt unit that the runner carries out itself.
type UnitFlags struct {
	// Variables are each var=NAME=VALUE or var-file=PATH, weakest first.
	Variables []string
	// Files are those that init is given.
	Files []string
	// Out is where the unit's hooks expect the plan.
	Out     string
	Upgrade bool
}

// AddUnit takes in the words that Terragrunt gave an engine's command, and the TF_CLI_ARGS among its variables.
// keepsBackend is false when the Workspace replaces the unit's backend, whose settings would then not fit.
func (f Flags) AddUnit(
	command string, words []string, variables map[string]string, keepsBackend bool,
) (unit UnitFlags, _ error) {
	// The engine puts each in front of what it has, so the general variable wins over the command's own.
	for _, name := range []string{variable, variable + "_" + command} {
		before, err := shellwords.Parse(variables[name])
		if err != nil {
			return unit, fmt.Errorf("the unit's %s cannot be split into words: close its quotes", name)
		}
		words = append(before, words...)
	}
	given, _ := tfconfig.Flags(words) // Terragrunt leaves the value of a -var behind when it applies a plan.
	for _, flag := range given {
		name, value, _ := strings.Cut(flag, "=")
		if command == "init" && (name == "var-file" || (name == "backend-config" && !strings.Contains(value, "="))) {
			unit.Files = append(unit.Files, value)
		}
		switch isVariable := name == "var" || name == "var-file"; {
		case tfconfig.IsNeedlessFlag(flag) || (name == "backend-config" && !keepsBackend):
		case isVariable && command == "init":
			f[command] = append(f[command], "-"+flag)
		case isVariable:
			unit.Variables = append(unit.Variables, flag)
		case name == "out":
			unit.Out = value
		case name == "upgrade":
			unit.Upgrade = value != "false"
		default:
			// The saved plan alone decides what an apply does.
			if err := f.add(flag, command); err != nil && command != "apply" {
				return unit, fmt.Errorf("in the unit's extra_arguments, %w", err)
			}
		}
	}
	return unit, nil
}

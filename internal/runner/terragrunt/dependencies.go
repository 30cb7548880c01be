package terragrunt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/shape"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// Source is where a dependency's outputs come from.
type Source struct {
	Outputs map[string]json.RawMessage `json:"outputs,omitempty"`
	// Shapes give the outputs their types.
	Shapes map[string]string `json:"shapes,omitempty"`
	// Nulls name the outputs that are null. A state has no such output, so a unit sees them only if it must.
	Nulls []string `json:"nulls,omitempty"`
	// Foreign is true for a unit that no Workspace runs. Terragrunt reads its state itself.
	Foreign bool `json:"foreign,omitempty"`
	// Wait says why the outputs cannot be used yet.
	Wait string `json:"-"`
}

// Awaiting stops a unit that cannot be planned without outputs that it does not have.
type Awaiting struct {
	Message string
	// Found is set when the unit's dependencies are not those that it was given.
	Found *api.Dependencies
}

func (a *Awaiting) Error() string { return a.Message }

// dependOn returns the folder that Terragrunt should take for a dependency: an empty unit, whose outputs the relay
// gives, or the real one when it is foreign.
func (u *Unit) dependOn(target string, orderOnly bool) (string, error) {
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		target = filepath.Dir(target)
	}
	target = u.named(target)
	unit, err := filepath.Rel(u.Tree, target)
	if err != nil || !filepath.IsLocal(unit) {
		return "", fmt.Errorf("the dependency %s is outside the repository", unit)
	}
	if u.Sources[unit].Foreign {
		if u.needed[unit] = true; resolved(target) == u.realDir {
			u.twin = unit
			return target, u.checkDependencies(false)
		}
		return target, u.enter(target)
	}
	u.needed[unit] = u.needed[unit] || orderOnly
	stub := filepath.Join(u.Scratch, "dependencies", unit, ".unit")
	u.stubs[stub] = unit
	return stub, errors.Join(os.MkdirAll(stub, 0o700), os.WriteFile(filepath.Join(stub, "main.tf"), nil, 0o600),
		os.WriteFile(filepath.Join(stub, tfconfig.UnitFile), nil, 0o600))
}

// outputsOf answers as the engine's output -json would.
func (u *Unit) outputsOf(unit string) ([]byte, error) {
	u.needed[unit] = true
	source := u.Sources[unit]
	if len(source.Outputs) == 0 && u.Known.Uses(api.AllOutputs) {
		u.outputless = unit
	}
	values := maps.Clone(source.Outputs)
	if len(values) == 0 {
		values = map[string]json.RawMessage{"_": []byte(`""`)} // With none, Terragrunt would stop short.
	}
	for _, name := range source.Nulls {
		if slices.Contains(u.missed, name) {
			values[name] = []byte("null")
		}
	}
	described := map[string]any{}
	for name, value := range values {
		typed, err := shape.Read(source.Shapes[name], value)
		if err != nil {
			return nil, fmt.Errorf("%s of %s: %w", name, unit, err)
		}
		described[name] = map[string]any{"sensitive": false, "type": typed.Type(), "value": value}
	}
	return json.Marshal(described)
}

func (u *Unit) found() api.Dependencies {
	var found api.Dependencies
	for unit, needed := range u.needed {
		if needed {
			found.Units, found.Outputs = append(found.Units, unit), u.outputs
		}
	}
	return normal(found)
}

func normal(d api.Dependencies) api.Dependencies {
	sorted := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	if d.Units, d.Outputs = sorted(d.Units), sorted(d.Outputs); d.Uses(api.AllOutputs) ||
		len(d.Outputs) > api.MaxUnitOutputs {
		d.Outputs = []string{api.AllOutputs}
	}
	return d
}

// checkDependencies stops a unit that lacks a dependency. Unless its configuration was read whole, it may have more
// dependencies than it has shown.
func (u *Unit) checkDependencies(readWhole bool) error {
	found := u.found()
	if !readWhole {
		found = normal(api.Dependencies{
			Units: slices.Concat(found.Units, u.Known.Units), Outputs: slices.Concat(found.Outputs, u.Known.Outputs),
		})
	}
	switch {
	case len(found.Units) > api.MaxUnits:
		return fmt.Errorf("the unit has %d dependencies, and the limit is %d", len(found.Units), api.MaxUnits)
	case !found.Equal(u.Known) && !u.Settled:
		return &Awaiting{Found: &found, Message: fmt.Sprintf("The unit now depends on %s. The next run plans it so.",
			cmp.Or(strings.Join(found.Units, ", "), "no other"))}
	}
	for _, unit := range u.found().Units {
		if source, known := u.Sources[unit]; !known {
			return fmt.Errorf("the unit now depends on %s, which it did not when it was planned", unit)
		} else if source.Wait != "" {
			return &Awaiting{Message: source.Wait}
		}
	}
	if u.twin != "" { // Its calls of the engine could not be told from the unit's own.
		return &Awaiting{Message: fmt.Sprintf("Waiting for the outputs of %s: a link makes it the same folder as this "+
			"unit, so a Workspace must run it.", u.twin)}
	}
	if u.outputless != "" {
		return &Awaiting{Message: fmt.Sprintf("Waiting for the outputs of %s: it has none.", u.outputless)}
	}
	return nil
}

var (
	missingAttribute = regexp.MustCompile(`does not have an attribute named "([^"]+)"`)
	withoutOutputs   = regexp.MustCompile(`(\S+)/terragrunt\.hcl\S* is a dependency of .* but detected no outputs`)
)

// missesNull notes the null outputs that a failed evaluation asked for, and reports whether any is new.
func (u *Unit) missesNull(diagnostics string) (more bool) {
	for _, missing := range missingAttribute.FindAllStringSubmatch(diagnostics, -1) {
		for _, source := range u.Sources {
			if name := missing[1]; slices.Contains(source.Nulls, name) && !slices.Contains(u.missed, name) {
				u.missed, more = append(u.missed, name), true
			}
		}
	}
	return more
}

// awaitedIn finds the output whose absence made an evaluation fail, or returns nil.
func (u *Unit) awaitedIn(diagnostics string) error {
	if foreign := withoutOutputs.FindStringSubmatch(diagnostics); foreign != nil {
		unit, _ := filepath.Rel(u.Tree, from(u.dir, foreign[1])) // Both are absolute.
		return &Awaiting{Message: fmt.Sprintf("Waiting for the outputs of %s: it has none, and no Workspace in this "+
			"namespace runs it from the same revision.", unit)}
	}
	for _, missing := range missingAttribute.FindAllStringSubmatch(diagnostics, -1) {
		lacking := slices.DeleteFunc(u.found().Units, func(unit string) bool {
			return u.Sources[unit].Outputs[missing[1]] != nil
		})
		if len(lacking) > 0 && slices.Contains(u.outputs, missing[1]) {
			return &Awaiting{Message: fmt.Sprintf("Waiting for output %s of %s: it has no such output.", missing[1],
				strings.Join(lacking, " or "))}
		}
	}
	return nil
}

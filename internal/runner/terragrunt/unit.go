// Package terragrunt runs one Terragrunt unit, with the runner in the place of its engine.
//
// Terragrunt evaluates the unit, fetches its module, generates files and runs hooks. When it calls the engine, a relay
// hands the call to the runner, which does the work as for any root module. Each configuration file is rewritten
// just before Terragrunt reads it: mocks are taken out, and each path in it is passed through the relay.
package terragrunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/redact"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Order says which unit to run, and with what.
type Order struct {
	Program, Version, Engine string
	// Tree is the working copy, Dir the unit's folder in it, and Scratch an empty folder outside it.
	Tree, Dir, Scratch string
	// ResolvesLinks has units go by the folders that their paths lead to, as some saved plans do.
	ResolvesLinks bool
	// DataDir is where the unit's engine keeps its data, outside the working copy.
	DataDir string
	// Runner is the command that starts this program again.
	Runner []string
	// Workspace is the engine's named workspace, or empty.
	Workspace string
	// Actions are those that the unit's exclude block may forbid.
	Actions []string
	// Known are the dependencies that Sources were gathered for. When Settled, there is no gathering them again.
	Known   api.Dependencies
	Settled bool
	Sources map[string]Source
	// Env is the environment that Terragrunt's own is made from.
	Env environ.Env
	// Log returns a writer for one of Terragrunt's streams.
	Log func() *redact.Writer
}

// Call is Terragrunt's call of the engine for the unit itself.
type Call struct {
	// Command is init, or the one that Start was given.
	Command string
	Words   []string
	// Dir is the root module's folder, and Package that of the copy which holds it, from the working copy's root.
	Dir, Package string
	// Env holds the variables that Terragrunt has added, the unit's inputs among them.
	Env map[string]string
}

// IsInit tells the call for init from that for the command.
func (c Call) IsInit() bool { return c.Command == "init" }

// Unit is one unit in a working copy.
type Unit struct {
	Order
	// dir keeps the links in the unit's path, as Terragrunt does. realDir is where they lead.
	dir, realDir, relay string
	env                 []string
	server              *http.Server
	requests            chan request

	// originals has the text of each configuration file that has been read, and rewritten that of those which changed.
	originals, rewritten map[string][]byte
	reads                Reads
	templates            []string
	excludes, hadMocks   bool
	// ownModule and includedModule are terraform.source, from the unit's file and from one that it includes.
	ownModule, includedModule string

	// stubs maps the empty units to the dependencies that they stand for.
	stubs map[string]string
	// needed says of each dependency whether it counts, which one that is disabled or overridden does not.
	needed map[string]bool
	// outputs are the names that the configuration reads, and missed the null ones that it cannot do without.
	outputs, missed []string
	// outputless is a dependency that has no outputs, and twin a foreign one that shares the unit's folder.
	outputless, twin string

	// own takes the unit's own calls, and fault is the first error in answering any.
	own   func(request) (handled bool, _ error)
	fault error

	// resume lets Terragrunt go on to its next call. It takes callFailure as the answer to the last one, and sets
	// outcome if it ends instead.
	resume               func() (Call, bool)
	callFailure, outcome error
}

// Open prepares a unit. The caller closes it.
func Open(ctx context.Context, order Order) (_ *Unit, err error) {
	u := &Unit{
		Order: order, requests: make(chan request), originals: map[string][]byte{}, stubs: map[string]string{},
		rewritten: map[string][]byte{}, needed: map[string]bool{},
	}
	if err := os.MkdirAll(order.Scratch, 0o700); err != nil {
		return nil, err
	}
	if u.Scratch, err = filepath.EvalSymlinks(order.Scratch); err != nil {
		return nil, err
	}
	if u.Tree, err = filepath.EvalSymlinks(order.Tree); err != nil {
		return nil, err
	}
	if u.dir = filepath.Join(u.Tree, order.Dir); !within(u.dir, u.Tree) {
		return nil,
			fmt.Errorf("source.path %q is outside the source: give a path from the repository's root", order.Dir)
	}
	u.dir = u.named(u.dir)
	if err := cmp.Or(u.prepareEnvironment(), u.listen()); err != nil {
		return nil, err
	}
	if err = u.generateStack(ctx); err == nil && !hasUnitFile(u.dir) {
		err = fmt.Errorf("the folder %q holds no %s, and no stack generates one there: check source.path", order.Dir,
			tfconfig.UnitFile)
	}
	if err != nil {
		u.Close()
		return nil, err
	}
	u.realDir = resolved(u.dir)
	return u, nil
}

// named is the path that a unit goes by.
func (u *Unit) named(dir string) string {
	if u.ResolvesLinks {
		return resolved(dir)
	}
	return dir
}

// resolved follows the links in a path that exists.
func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return cmp.Or(target, path)
}

// Close stops answering relays.
func (u *Unit) Close() { _ = u.server.Close() }

// enter rewrites the files that Terragrunt reads in a unit's folder without being told to.
func (u *Unit) enter(dir string) (err error) {
	for _, name := range []string{
		tfconfig.UnitFile, tfconfig.UnitJSONFile, "terragrunt.autoinclude.hcl", "terragrunt.values.hcl",
	} {
		u.watch(filepath.Join(dir, name))
		err = cmp.Or(err, u.rewriteFile(filepath.Join(dir, name)))
	}
	return err
}

// Start has Terragrunt run an engine's command, and returns its first call: that for init or for the command.
// Terragrunt waits in the call until Next or Finish.
func (u *Unit) Start(ctx context.Context, command ...string) (Call, error) {
	u.resume, _ = iter.Pull(func(yield func(Call) bool) { // Finish runs it to its end.
		u.outcome = u.run(ctx, command, func(call Call) error {
			yield(call)
			return u.callFailure
		})
	})
	return u.Next()
}

// Next tells Terragrunt that its call has succeeded, and returns the one that follows.
func (u *Unit) Next() (Call, error) {
	call, called := u.resume()
	if !called {
		return call, cmp.Or(u.outcome, errors.New("terragrunt ended without calling the engine"))
	}
	return call, nil
}

// Finish tells Terragrunt how its call has ended, and waits for it and its hooks. It returns the first failure.
func (u *Unit) Finish(failure error) error {
	u.callFailure = failure
	for isRunning := u.resume != nil; isRunning; {
		_, isRunning = u.resume()
	}
	return cmp.Or(failure, u.outcome)
}

// run gives handle the calls for init and for the command, once each.
func (u *Unit) run(ctx context.Context, command []string, handle func(Call) error) error {
	var called []string
	done := false
	u.own = func(asked request) (bool, error) {
		name := asked.Args[0]
		isOurs := name == command[0] && !slices.ContainsFunc(command, func(word string) bool {
			return !slices.Contains(asked.Args, word)
		})
		switch {
		case !isOurs && name != "init":
			return false, nil
		case slices.Contains(called, name):
			return true, nil
		case len(called) == 0:
			if err := cmp.Or(u.checkExclusion(ctx), u.checkDependencies(true), u.restoreFiles()); err != nil {
				return true, err
			}
		}
		called = append(called, name)
		err := handle(u.callOf(asked, command))
		done = isOurs && err == nil
		return true, err
	}
	for {
		if err := u.enter(u.dir); err != nil {
			return err
		}
		diagnostics, err := u.execute(ctx, u.dir, nil, append([]string{"run", "--"}, command...)...)
		switch {
		case u.fault != nil || ctx.Err() != nil || done:
			return err
		case len(called) > 0:
			return cmp.Or(err, errors.New("terragrunt ended without running "+command[0]))
		case !u.missesNull(diagnostics):
			return u.explainEarlyEnd(ctx, diagnostics, err)
		}
	}
}

// explainEarlyEnd is for a Terragrunt that ended before it called the engine for the unit.
func (u *Unit) explainEarlyEnd(ctx context.Context, diagnostics string, failure error) error {
	if excluded, ok := errors.AsType[*Excluded](u.checkExclusion(ctx)); ok {
		return excluded
	}
	if strings.Contains(diagnostics, "argument list too long") {
		failure = errors.New("an input of the unit is too large: Terragrunt passes each in an environment variable, " +
			"which holds 128 KiB. Pass it through values or a VariableSet")
	} else if failure != nil && u.hadMocks && strings.Contains(diagnostics, "dependency") {
		failure = fmt.Errorf("%w\nmock_outputs are never used here, so each output must come from an applied unit",
			failure)
	}
	return cmp.Or(u.checkDependencies(false), u.awaitedIn(diagnostics), failure,
		errors.New("terragrunt ended without calling the engine"))
}

func (u *Unit) callOf(asked request, command []string) Call {
	call := Call{Command: asked.Args[0], Env: map[string]string{}}
	call.Words = slices.DeleteFunc(asked.Args[1:], func(word string) bool { return slices.Contains(command, word) })
	call.Dir, _ = filepath.Rel(u.Tree, asked.Dir) // It is within the unit's folder.
	call.Package = call.Dir
	// A copy lies two folders deep in the cache.
	if inCache, cached := strings.CutPrefix(asked.Dir, filepath.Join(u.realDir, tfconfig.CacheDir)+"/"); cached {
		if folders := strings.SplitN(inCache, "/", 3); len(folders) == 3 {
			call.Package = strings.TrimSuffix(call.Dir, "/"+folders[2])
		}
	}
	for _, variable := range asked.Env {
		if name, value, _ := strings.Cut(variable, "="); !slices.Contains(u.env, variable) {
			call.Env[name] = value
		}
	}
	return call
}

// answer decides what a relay is: a note, the engine of an empty unit, the unit's own, or some other's.
func (u *Unit) answer(asked request) (answer reply) {
	var err error
	stub, _, _ := strings.Cut(asked.Dir, "/"+tfconfig.CacheDir)
	unit, isStub := u.stubs[stub]
	handled := false
	switch args := asked.Args; {
	case u.fault != nil:
	case args[0] == noteCommand && len(args) == 5:
		answer.Stdout, err = u.answerNote(noteKind(args[1]), args[2], args[3], args[4])
	case isStub && args[0] == "output":
		answer.Stdout, err = u.outputsOf(unit)
	case isStub && args[0] == "init":
	default:
		if stub == u.realDir && u.own != nil {
			handled, err = u.own(asked)
		}
		if !handled {
			answer.Engine, answer.DataDir = u.Engine, u.DataDir
		}
		if stub != u.realDir {
			answer.DataDir = filepath.Join(u.Scratch, "data", shorthash.Of(asked.Dir))
		}
	}
	if u.fault = cmp.Or(u.fault, err); u.fault != nil {
		return reply{Failed: true}
	}
	return answer
}

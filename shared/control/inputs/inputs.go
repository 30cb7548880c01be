// Package inputs resolves everything that a Workspace's next run would depend on, and fingerprints it.
package inputs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Block is why a run cannot start.
type Block struct {
	Reason, Message string
	// Fault is true when a person must act, and false when waiting may be enough.
	Fault bool
}

// Resolved is what a run started now would use.
type Resolved struct {
	Config api.RunConfig
	Inputs api.Inputs
	// Index holds the keys of the labels by which a change to any of the inputs finds the Workspace.
	Index []string
	// Absent are the optional references that lack their source.
	Absent []api.SourceRef
	// Inherited is what AddDefaults has filled in.
	Inherited api.Inherited
	// Block is set when the inputs are incomplete. Their fingerprints then differ from those of any run.
	Block *Block
	// Awaited is a Block that follows from what the latest run found. A run of other files may not meet it.
	Awaited *Block
	States  StateSources
}

type resolver struct {
	Resolved
	reader kube.Reader
	ws     *api.Workspace

	// Parts of the three fingerprints.
	configuration, variables, dependencies []string
}

// Resolve reads a Workspace's inputs, but for its credentials. The Project may be nil. An error is the API server's,
// never the user's.
func Resolve(ctx context.Context, reader kube.Reader, ws *api.Workspace, project *api.Project) (Resolved, error) {
	r := &resolver{reader: reader, ws: ws}
	r.spec(project)
	r.repository()
	if err := r.variableSets(ctx, project); err != nil {
		return Resolved{}, err
	}
	if err := r.stepsAndChecks(ctx, project); err != nil {
		return Resolved{}, err
	}
	steps := []func(context.Context) error{
		r.variableShapes, r.providerConfigs, r.references, r.stateReads, r.podSources,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return Resolved{}, err
		}
	}
	r.Inputs.Configuration = hashOf(r.configuration)
	r.Inputs.Variables = hashOf(r.variables)
	r.Inputs.Dependencies = hashOf(r.dependencies)
	return r.Resolved, nil
}

func hashOf(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return shorthash.Of(parts...)
}

// block keeps the first fault or, with none, the first wait. It spoils the fingerprint that is incomplete.
func (r *resolver) block(incomplete *[]string, block Block) {
	*incomplete = append(*incomplete, "incomplete")
	if r.Block == nil || (block.Fault && !r.Block.Fault) {
		r.Block = &block
	}
}

func (r *resolver) index(relation, name string) {
	r.Index = append(r.Index, names.Index(relation, name))
}

func (r *Resolved) addSource(source api.SourceVersion) {
	if !slices.Contains(r.Inputs.Sources, source) {
		r.Inputs.Sources = append(r.Inputs.Sources, source)
	}
}

func (r *resolver) spec(project *api.Project) {
	spec := r.ws.Spec
	spec.Suspend = false // Pausing is no part of a run.
	r.configuration = []string{fingerprint.Encode(spec)}
	spec.Validation, _ = validationOf(r.ws, project)
	r.Config.WorkspaceSpec, r.Config.Reviewable = spec, isReviewable(project)
	r.Config.Rotations = r.ws.Status.Secrets
	r.Index = append(r.Index, AliasLabels(r.ws)...)
	if inline := spec.Source.Inline; inline != nil && len(inline.Files) == 0 {
		r.block(&r.configuration, Block{Reason: api.ReasonNoModule,
			Message: "The inline module has no files, so nothing runs. Give the claim a module, " +
				"or put .tf files beside it."})
	}
	if sync := spec.Sync; sync != nil && *cmp.Or(sync.Enabled, new(true)) && sync.Policy.Level() > spec.Policy.Level() {
		r.block(&r.configuration, Block{Reason: api.ReasonInvalidSpec, Fault: true,
			Message: fmt.Sprintf("sync.policy %s allows more than policy %s. Lower the first or raise the second.",
				spec.Sync.Policy, spec.Policy)})
	}
}

func (r *resolver) variableSets(ctx context.Context, project *api.Project) error {
	for _, name := range variables.SetNames(r.ws, project) {
		r.index(names.UsesVariableSet, name)
	}
	resolution, err := variables.Resolve(ctx, r.reader, r.ws, project)
	if err != nil {
		return err
	}
	r.variables = resolution.Fingerprint()
	for _, variable := range resolution.Variables {
		r.Config.Variables = append(r.Config.Variables, variable.Variable)
		if variable.NeedsFile {
			r.Config.FileVariables = append(r.Config.FileVariables, variable.Name)
		}
		if variable.ValueFrom != nil {
			r.addSource(variable.Source)
		}
		if variable.RotationVariable != "" {
			r.addRotationVariable(variable.Variable)
		}
	}
	// One that a later set shadows is not in use.
	r.Absent, r.Inputs.Optional = resolution.Absent,
		slices.DeleteFunc(resolution.Optional, func(source api.OptionalSource) bool {
			return !Uses(r.Inputs, source.Kind, source.Name)
		})
	if problems := resolution.Problems; len(problems) > 0 {
		r.block(&r.variables, Block{Reason: api.ReasonUnresolvedVariables, Fault: true,
			Message: "Cannot resolve the variables: " + strings.Join(problems[:min(len(problems), 5)], "; ") + "."})
	} else if resolution.Settling != "" {
		r.block(&r.variables, Block{Reason: api.ReasonAwaitingVariables,
			Message: fmt.Sprintf("Waiting for VariableSet %s to check its sources.", resolution.Settling)})
	}
	return nil
}

func (r *resolver) addRotationVariable(variable api.Variable) {
	if r.Config.RotationVariables == nil {
		r.Config.RotationVariables = map[string]int64{}
	}
	_, ref := variable.ValueFrom.Target()
	r.Config.RotationVariables[variable.RotationVariable] = api.LastRotation(r.ws.Status.Secrets, ref.Name, ref.Key)
}

// secret takes in a Secret that the Workspace uses without a Variable Set. Its keys are the kubelet's to check.
func (r *resolver) secret(ctx context.Context, name string, optional bool, user string) error {
	r.index(names.UsesSecret, name)
	secret, err := kube.FindMetadata(ctx, r.reader, api.KindSecret, r.ws.Namespace, name)
	if optional && err == nil {
		r.noteOptional(api.SourceRef{Kind: api.KindSecret, Name: name}, secret)
	}
	switch {
	case err != nil:
		return err
	case secret != nil:
		r.variables = append(r.variables, name, secret.ResourceVersion)
		r.addSource(api.SourceVersion{Kind: api.KindSecret, Name: name, Version: secret.ResourceVersion})
	case !optional:
		r.block(&r.variables, Block{Reason: api.ReasonUnresolvedVariables, Fault: true,
			Message: fmt.Sprintf("Secret %s, which %s refers to, does not exist. Create it or remove the reference.",
				name, user)})
	}
	return nil
}

func (r *resolver) providerConfigs(ctx context.Context) (err error) {
	wanted := cmp.Or(r.ws.Spec.Context, &api.Context{})
	for _, ref := range wanted.Providers {
		config, err := r.providerConfig(ctx, ref.Name)
		if err != nil {
			return err
		}
		if config != nil {
			r.Config.Providers = append(r.Config.Providers, *config)
		}
	}
	if wanted.Backend != nil {
		r.Config.Backend, err = r.providerConfig(ctx, wanted.Backend.Name)
	}
	return err
}

func (r *resolver) providerConfig(ctx context.Context, name string) (*api.NamedProviderConfig, error) {
	r.index(names.UsesProviderConfig, name)
	config, err := kube.Find[api.ProviderConfig](ctx, r.reader, r.ws.Namespace, name)
	if err != nil {
		return nil, err
	}
	if config == nil {
		r.block(&r.configuration, Block{Reason: api.ReasonUnresolvedVariables, Fault: true,
			Message: fmt.Sprintf(
				"ProviderConfig %s does not exist in this namespace. Create it or remove it from context.", name)})
		return nil, nil
	}
	r.configuration = append(r.configuration, fingerprint.Encode(config.Spec))
	for _, secret := range config.Spec.Secrets {
		if err := r.secret(ctx, secret.SecretKeyRef.Name, secret.SecretKeyRef.Optional,
			"ProviderConfig "+name); err != nil {
			return nil, err
		}
	}
	return &api.NamedProviderConfig{Name: name, Spec: config.Spec}, nil
}

func (r *resolver) repository() {
	if source := r.Config.WorkspaceSpec.Source; source.RepoURL != "" {
		r.Inputs.Ref = refOf(source)
	}
}

func refOf(source api.Source) string {
	return shorthash.Of(cmp.Or(address.Label(source.RepoURL), source.RepoURL), address.ShortRef(source.TargetRevision))
}

package inputs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// DestroyBasis is the ID of the run whose commit and inputs a destroy uses, or empty when nothing was ever applied.
func DestroyBasis(status *api.WorkspaceStatus) string {
	if status.LastSuccess != nil {
		return status.LastSuccess.RunID
	}
	return status.Recovery.PartialRunID
}

// ResolveDestroy returns the inputs and commit of the last apply. It needs no Project, VariableSet or
// ProviderConfig, since those are often deleted along with the Workspace; only the Secrets and ConfigMaps.
// Its policies are those that are selected now, or those of the last apply once the Project has gone.
func ResolveDestroy(
	ctx context.Context, reader kube.Reader, ws *api.Workspace, project *api.Project,
) (_ Resolved, commit string, _ error) {
	r := &resolver{reader: reader, ws: ws}
	blocked := func(cause string) {
		r.block(&r.configuration, Block{Reason: api.ReasonDestroyBlocked, Fault: true,
			Message: cause + ", or set deletionPolicy: Retain to delete the Workspace and keep its infrastructure."})
	}
	basis, err := kube.Find[api.Run](ctx, reader, ws.Namespace, names.Run(ws.Name, DestroyBasis(&ws.Status)))
	if err != nil {
		return Resolved{}, "", err
	}
	if basis == nil {
		blocked("The Run that holds the last applied inputs is gone. Destroy by hand")
		return r.Resolved, "", nil
	}
	if ws.Spec.Policy != api.PolicyFullControl {
		blocked(fmt.Sprintf("Policy %s does not allow deleting. Set policy: full-control", ws.Spec.Policy))
	}
	r.Config = *basis.Spec.RunConfig.DeepCopy()
	r.Config.WorkspaceSpec.DeletionPolicy, r.Config.Reviewable = api.DeletionDestroy, isReviewable(project)
	if validation, known := validationOf(ws, project); known {
		r.Config.WorkspaceSpec.Validation = validation
	}
	if err := cmp.Or(r.stepsOfDestroy(ctx, project), r.followOutputs(ctx)); err != nil {
		return Resolved{}, "", err
	}
	required := requiredSources(r.Config)
	for i, source := range append(required, optionalSourcesInUse(r.Config)...) {
		object, err := kube.FindMetadata(ctx, reader, source.Kind, ws.Namespace, source.Name)
		if err != nil {
			return Resolved{}, "", err
		}
		if object == nil {
			blocked(fmt.Sprintf("The last applied inputs need %s %s, which does not exist. Create it again",
				source.Kind, source.Name))
		} else if isInFingerprint := i < len(required); isInFingerprint {
			r.variables = append(r.variables, source.Name, object.ResourceVersion)
		}
	}
	r.repository()
	r.Inputs.Configuration = hashOf(append(r.configuration, "destroy", fingerprint.Encode(ws.Spec)))
	r.Inputs.Variables = hashOf(r.variables)
	if success := ws.Status.LastSuccess; success != nil {
		commit = success.Commit
	}
	return r.Resolved, cmp.Or(commit, basis.Status.Commit), nil
}

// followOutputs describes each output as it is now, since that is how the pod will find it. One that its producer has
// dropped since the last apply is null.
func (r *resolver) followOutputs(ctx context.Context) error {
	for i := range r.Config.References {
		ref := &r.Config.References[i]
		name, isOutput := names.OfOutputs(ref.Secret.Name)
		if !isOutput || strings.HasPrefix(ref.Reference, valueref.KindSecret+":") {
			continue
		}
		producer, err := kube.Find[api.Workspace](ctx, r.reader, r.ws.Namespace, name)
		if err != nil {
			return err
		}
		if producer == nil || producer.Status.LastSuccess == nil {
			continue
		}
		now := api.Output{JSON: true, Null: true}
		for _, output := range producer.Status.Outputs {
			if output.Name == ref.Secret.Key {
				now = output
			}
		}
		if now.JSON != ref.JSON || now.Null != ref.Null {
			r.variables = append(r.variables, ref.Reference, fmt.Sprint(now.JSON, now.Null))
		}
		ref.JSON, ref.Null, ref.Sensitive = now.JSON, now.Null, ref.Sensitive || now.Sensitive
		ref.Shape = now.Shape
	}
	return r.variableShapes(ctx)
}

// optionalSourcesInUse gave the last apply a value, without which a destroy might aim at something else.
func optionalSourcesInUse(config api.RunConfig) (sources []api.SourceVersion) {
	for _, variable := range config.Variables {
		if variable.ValueFrom == nil {
			continue
		}
		if kind, ref := variable.ValueFrom.Target(); ref.Optional {
			sources = append(sources, api.SourceVersion{Kind: kind, Name: ref.Name})
		}
	}
	return sources
}

func requiredSources(config api.RunConfig) []api.SourceVersion {
	var sources []api.SourceVersion
	require := func(kind string, ref api.KeyRef) {
		if !ref.Optional {
			sources = append(sources, api.SourceVersion{Kind: kind, Name: ref.Name})
		}
	}
	for _, variable := range config.Variables {
		if variable.ValueFrom != nil {
			require(variable.ValueFrom.Target())
		}
	}
	for _, ref := range config.References {
		if !ref.Null {
			sources = append(sources, api.SourceVersion{Kind: api.KindSecret, Name: ref.Secret.Name})
		}
	}
	// The backend comes first, unlike in runprotocol.ProviderConfigs. The order is in a destroy's fingerprint.
	for _, provider := range append([]api.NamedProviderConfig{*cmp.Or(config.Backend, &api.NamedProviderConfig{})},
		config.Providers...) {
		for _, secret := range provider.Spec.Secrets {
			require(api.KindSecret, secret.SecretKeyRef)
		}
	}
	return sources
}

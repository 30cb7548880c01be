package inputs

import (
	"cmp"
	"context"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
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
func ResolveDestroy(ctx context.Context, reader kube.Reader, ws *api.Workspace) (_ Resolved, commit string, _ error) {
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
	r.Config = basis.Spec.RunConfig
	r.Config.WorkspaceSpec.DeletionPolicy, r.Config.RepositorySecret = api.DeletionDestroy, ""
	for _, source := range requiredSources(r.Config) {
		object, err := kube.FindMetadata(ctx, reader, source.Kind, ws.Namespace, source.Name)
		if err != nil {
			return Resolved{}, "", err
		}
		if object == nil {
			blocked(fmt.Sprintf("The last applied inputs need %s %s, which does not exist. Create it again",
				source.Kind, source.Name))
			continue
		}
		r.variables = append(r.variables, source.Name, object.ResourceVersion)
	}
	r.repository()
	r.Inputs.Configuration = hashOf(append(r.configuration, "destroy", fingerprint.Encode(ws.Spec)))
	r.Inputs.Variables = hashOf(r.variables)
	if success := ws.Status.LastSuccess; success != nil {
		commit = success.Commit
	}
	return r.Resolved, cmp.Or(commit, basis.Status.Commit), nil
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
		sources = append(sources, api.SourceVersion{Kind: api.KindSecret, Name: ref.Secret.Name})
	}
	for _, provider := range append([]api.NamedProviderConfig{*cmp.Or(config.Backend, &api.NamedProviderConfig{})},
		config.Providers...) {
		for _, secret := range provider.Spec.Secrets {
			require(api.KindSecret, secret.SecretKeyRef)
		}
	}
	return sources
}

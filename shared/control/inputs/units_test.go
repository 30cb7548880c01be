package inputs_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestWhichRevisionsOfUnitsDependOnEachOther(t *testing.T) {
	const main, dev = "refs/heads/main", "refs/heads/dev"
	applied := func(defaultRef string) api.WorkspaceStatus {
		return api.WorkspaceStatus{LastSuccess: &api.Success{DefaultRef: defaultRef}}
	}
	for name, test := range map[string]struct {
		consumer, itsHead, producer string
		status                      api.WorkspaceStatus
		linked                      bool
	}{
		"two spellings of a branch":       {"main", "", main, applied(""), true},
		"the producer follows HEAD":       {"main", main, "HEAD", applied(main), true},
		"the consumer follows HEAD":       {"HEAD", main, main, applied(main), true},
		"both do":                         {"HEAD", main, "HEAD", applied(dev), true},
		"the producer has never run":      {"main", main, "HEAD", api.WorkspaceStatus{}, true},
		"its latest run has failed":       {"main", main, "HEAD", api.WorkspaceStatus{DefaultRef: main}, true},
		"another branch":                  {"dev", main, "HEAD", applied(main), false},
		"a tag of the branch's name":      {"HEAD", main, "refs/tags/main", applied(main), false},
		"only the consumer says so":       {"dev", dev, "HEAD", applied(main), false},
		"only the producer says so":       {"HEAD", main, "dev", applied(dev), false},
		"the producer's run did not say":  {"main", main, "HEAD", applied(""), false},
		"the consumer's runs did not say": {"main", "", "HEAD", applied(main), false},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, server := t.Context(), memapi.New(time.Now)
			// create labels a unit as a pass of the functions would.
			create := func(folder, revision string, status api.WorkspaceStatus) (*api.Workspace, inputs.Resolved) {
				ws := &api.Workspace{ObjectMeta: named(folder), Status: status, Spec: api.WorkspaceSpec{
					Source:    api.Source{RepoURL: "https://git.example.com/a", TargetRevision: revision, Path: folder},
					Terraform: api.Terraform{Terragrunt: &api.Terragrunt{}},
				}}
				resolved, err := inputs.Resolve(ctx, server, ws, nil)
				require.NoError(t, err)
				ws.Labels = map[string]string{}
				for _, key := range resolved.Index {
					ws.Labels[key] = "true"
				}
				require.NoError(t, server.Create(ctx, ws))
				ws.Status = status
				require.NoError(t, server.UpdateStatus(ctx, ws))
				return ws, resolved
			}
			producer, _ := create("vpc", test.producer, test.status)
			_, resolved := create("db", test.consumer, api.WorkspaceStatus{
				DefaultRef: test.itsHead, Dependencies: api.Dependencies{Units: []string{"vpc"}},
			})
			require.Equal(t, test.linked, len(resolved.Config.Producers) == 1)
			if test.linked {
				assert.Equal(t, test.status.LastSuccess == nil, resolved.Awaited != nil, "it waits")
				consumers, err := inputs.Consumers(ctx, server, producer)
				require.NoError(t, err)
				assert.Len(t, consumers, 1, "it follows")
			}
		})
	}
}

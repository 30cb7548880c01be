package claimfile

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/model/valueref"
)

func TestTheModuleMayLieUnderTheClaimsFolder(t *testing.T) {
	workspaces := mustRender(t, header,
		"claims/app/vpc.tf", "locals {}", "claims/calls.tf", `module "m" { source = "./lib/m" }`,
		"claims/lib/m/main.tf", "locals {}", "claims/modules/unused/main.tf", "locals {}",
		"claims/examples/main.tf", "locals {}", "claims/.terraform/modules/x/main.tf", "locals {}",
		"claims/db.yaml", renamed(under("module: locals {}"), "db"), "claims/db/main.tf", "locals {}",
		"claims/web/claim.yaml", renamed(header, "web"), "claims/web/src/main.tf", "locals {}")
	names := func(i int) []string { return slices.Sorted(maps.Keys(workspaces[i].Spec.Source.Inline.Files)) }
	require.Equal(t, []string{"app.vpc.tf", "calls.tf", "lib/m/main.tf", "main.tf"}, names(0))
	require.Equal(t, []string{"src.main.tf"}, names(2))

	left := renderWith(Options{}, header, "claims/gone/main.tf", "locals {}")
	require.Contains(t, fmt.Sprint(left.Problems), "error: it is not clear whether gone/main.tf belongs")
}

func TestWhatIsOnlyAWarning(t *testing.T) {
	for field, warning := range map[string]string{
		"valuesSchema: file:/schemas/gone.json":                     "values are not checked",
		"sync: {enabled: false, period: 1h, schedule: '0 * * * *'}": "sync.period is ignored",
		"sync: {enabled: false, period: 0s}":                        "sync.period is ignored",
	} {
		result := renderWith(Options{}, under(field))
		require.Len(t, result.Workspaces, 1, result.Problems)
		require.Len(t, result.Problems, 1)
		require.Contains(t, result.Problems[0].Message, warning)
	}
}

func TestNamesAndSchedulesAsPeopleWriteThem(t *testing.T) {
	mustRender(t, under("policy: observe", "sync: {enabled: false, policy: full-control}"))
	for _, schedule := range []string{
		"@daily", "@hourly", "0 9 * * MON-FRI", "0 9 ? * mon", "*/30 * * * * *", "0 0 L * *", "0 0 * * 5L",
		"0 0 * * 1#2", "0 0 * * 0-7", "0 0 * * 1-7", "0  3 1 JAN *", "0 0 * * SAT-SUN", "@weekdays", "@weekends",
		"@minutely", "0 0 * * 1-7/2", "? * * * *", "? ? ? ? ? ?",
	} {
		mustRender(t, under("sync: {schedule: '"+schedule+"'}"))
	}
	spec := mustRender(t, under("context: {providers: [{name: AWS_prod}]}",
		"values: {a: '${{ secret:My_secret.api_key }}', b: '${{tfworkspace: Shared net_1:outputs.id}}'}"))[0].Spec
	require.Equal(t, "aws-prod", spec.Context.Providers[0].Name)
	references, err := valueref.Find(spec.Values.Raw)
	require.NoError(t, err)
	require.Equal(t, "[secret:my-secret.api_key tfworkspace:Shared net_1:outputs.id]", fmt.Sprint(references))
}

func TestAReferencesKeywordsInAnyCase(t *testing.T) {
	for written, want := range map[string]string{
		"${{ TFWorkspace:Net:Outputs.ID }}": "${{ tfworkspace:Net:outputs.ID }}",
		"x-${{ SECRET:db.Password }}":       "x-${{ secret:db.Password }}",
		"${{tfworkspace:  net:outputs.id}}": "${{tfworkspace:  net:outputs.id}}",
		"${{ Secrets.TOKEN }}":              "${{ Secrets.TOKEN }}",
	} {
		spec := mustRender(t, under("values: {A: [{B: '"+written+"'}]}"))[0].Spec
		require.JSONEq(t, `{"A": [{"B": "`+want+`"}]}`, string(spec.Values.Raw))
	}
	broken := renderWith(Options{}, under("values: {a: '${{ TFWorkspace:net:id }}'}"))
	require.Empty(t, broken.Workspaces)
	require.Contains(t, fmt.Sprint(broken.Problems), "cannot read the reference")
}

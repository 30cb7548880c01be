package formats_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
)

func TestNamesAndLabels(t *testing.T) {
	const runID = "r7-0123456789"
	long := strings.Repeat("network.", 31) + "prod"
	for _, test := range []struct{ got, want string }{
		{names.RunID("0b6c7f0e-6d1f-4c5a-9f3e-2a1b8c9d0e1f", 7), "r7-2df48d2810"},
		{names.Run("vpc.prod", runID), "vpc-prod-r7-0123456789"},
		{names.Run(long, runID), "network-network-network-network-net-r7-0123456789"},
		{names.Job("run", names.JobPlan), "run-plan"},
		{names.Job("run", names.JobApply), "run-apply"},
		{names.Job("run", names.JobDestroy), "run-destroy"},
		{names.Label("vpc.prod"), "vpc.prod"},
		{names.Label(long), "network-network-network-network-network-networ-77177d774e7ef132"},
		{names.Outputs("vpc.prod"), "vpc.prod-outputs"},
		{names.Outputs(long), "network-network-network-network-network-networ-77177d774e7ef132-outputs"},
		{names.StateSuffix("vpc.prod"), "vpc-prod-s3995ca6bf3b9dc09"},
		{names.StateSuffix(long), "network-network-network-network-network-netwo-s77177d774e7ef132"},
		{address.KnownHostsName("git.example.com:22"), "magos-known-hosts-1f7ca8f95fa97531"},
		{address.Label("https://git.example.com/acme/infra.git"), "8af2afd63e061c06"},
		{address.Label("https://git.example.com:8443/acme/infra"), "0ab3c93b3d118558"},
		{address.Label("https://dev.azure.com/acme/shop/_git/infra"), "bbeeb36d99c50668"},
		{address.Label("/srv/git/infra.git"), "c5f0989d7ecc2294"},
	} {
		assert.Equal(t, test.want, test.got)
	}
}

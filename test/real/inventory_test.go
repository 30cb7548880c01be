//go:build real

package real_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// markedResources put a Secret's value in an address, an ID, an ARN, a name and a tag, and mark none of them.
const markedResources = `
variable "token" {}

resource "aws_ssm_parameter" "marked" {
  for_each = toset([var.token])
  name     = "/shop/${each.key}"
  type     = "String"
  value    = "plain"
}

resource "aws_security_group" "marked" {
  name   = "for-${var.token}"
  vpc_id = local.network.vpc_id
  tags   = { Token = var.token }
}

output "marked_group_id" {
  value = aws_security_group.marked.id
}
`

// ec2 makes a request of that service.
func (c *cloud) ec2(action string, form url.Values) {
	t := c.h.T
	form.Set("Action", action)
	form.Set("Version", "2016-11-15")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.URL, strings.NewReader(form.Encode()))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", authorization("ec2"))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusOK, response.StatusCode)
}

// ingress opens or closes a port, as a person does in the cloud's console.
func (c *cloud) ingress(verb, group, port string) {
	c.ec2(verb+"SecurityGroupIngress", url.Values{
		"GroupId": {group}, "IpPermissions.1.IpProtocol": {"tcp"}, "IpPermissions.1.FromPort": {port},
		"IpPermissions.1.ToPort": {port}, "IpPermissions.1.IpRanges.1.CidrIp": {"0.0.0.0/0"},
	})
}

func TestAGroupsIDLeadsToItsWorkspaceAndItsDriftGoesWhenRepaired(t *testing.T) {
	t.Parallel()
	const marker = "MARKER"
	c := estate(t, awsRoots[:2]...)
	c.OwnClouds, c.Files["live/security/marked.tf"] = true, markedResources
	c.Root.Spec = func(spec *api.WorkspaceSpec) {
		spec.VariableSetRef, spec.Sync = story.Refs("token"), &api.Sync{Policy: api.PolicyObserve}
	}
	b, security := newBed(t, c, onlyTofu[0]), c.Root.name()
	b.Create(story.Secret(b.H, "token", "token", marker+"-first"),
		story.Set(b.H, "token", story.FromSecret("token", "token", "token")))
	for _, root := range b.Roots() {
		b.Create(b.Workspace(root))
		ended := story.AwaitEnd(b.H, root.name(), 1).Status
		require.Equal(t, api.ResultApplied, ended.Run.Result(), ended.Message)
	}
	program, kubeconfig := testtools.Build(t, "./cmd/magos"), b.KubeconfigFor(b.Config)
	magos := func(line string) string {
		printed, err := exec.Command(program, append(strings.Fields(line), "--kubeconfig", kubeconfig)...).Output()
		t.Logf("$ magos %s\n%s", line, printed)
		require.NoError(t, err)
		assert.NotContains(t, string(printed), marker)
		return string(printed)
	}
	drift := func() (fleet operate.FleetDrift) {
		require.NoError(t, json.Unmarshal([]byte(magos("drift -o json "+security)), &fleet))
		return fleet
	}
	web, marked := b.Output("web_group_id"), b.Output("marked_group_id")
	tag := func(value string) {
		b.Cloud.ec2("CreateTags", url.Values{"ResourceId.1": {marked}, "Tag.1.Key": {"Token"}, "Tag.1.Value": {value}})
	}
	assert.Regexp(t, security+` +aws_security_group\.web +`+web+` +web\n`, magos("inventory resources "+web))
	assert.Regexp(t, `aws_security_group\.marked +`+marked+` +an identifier is withheld`, magos("inventory resources"))
	assert.Regexp(t, `hashicorp/aws +`+testtools.AWSProviderVersion+` +2 `, magos("inventory providers"))
	listed := magos("inventory resources -o csv")
	assert.Contains(t, listed, ":security-group/"+web)
	run := story.CheckDrift(b.H, security).Status.Run
	assert.True(t, run.IsProbe(), "a probe lists the identifiers as the apply did: %+v", run.Probe)
	assert.Equal(t, operate.DriftClean, drift()[0].State)

	t.Log("without its Inventory, the next run lists the state as it would one that it adopts")
	story.Delete(b.H, &api.Inventory{ObjectMeta: b.Meta(security)})
	b.Cloud.ingress("Authorize", web, "3389")
	tag(marker + "-that-no-run-was-given")
	story.CheckDrift(b.H, security)
	assert.Equal(t, listed, magos("inventory resources -o csv"))
	found := drift()[0]
	assert.Equal(t, operate.DriftFound, found.State)
	assert.Len(t, found.Resources, 2)
	assert.Regexp(t, `(?s)aws_security_group\.web  \(changed, first seen.*\+ from_port = 3389`, magos("drift"))
	assert.Contains(t, magos("drift -o csv"), "tags.Token: (sensitive value) -> (sensitive value)")

	b.Cloud.ingress("Revoke", web, "3389")
	tag(marker + "-first")
	story.CheckDrift(b.H, security)
	repaired := drift()[0]
	assert.Equal(t, operate.DriftClean, repaired.State)
	assert.Empty(t, repaired.Resources)
	assert.True(t, repaired.LastChecked.After(found.LastChecked.Time))
}

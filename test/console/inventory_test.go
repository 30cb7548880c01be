package console_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/model/planview"
)

const (
	webGroup = "sg-0a1b2c3d4e5f60718"
	// openedPort and deletedQueue are in a plan's resource_drift, and repairs its resource_changes.
	openedPort = `{"address": "aws_security_group.web", "mode": "managed", "change": {"actions": ["update"],
		"before": {"ingress": [], "tags": {"team": "shop"}}, "after": {"tags": {"team": "=<img src=x>"},
		"ingress": [{"from_port": 3389, "to_port": 3389, "cidr_blocks": ["0.0.0.0/0"]}]}}}`
	deletedQueue = `{"address": "module.orders.aws_sqs_queue.dead_letters[\"eu-west-1\"]", "mode": "managed",
		"change": {"actions": ["delete"]}}`
	repairs = `{"address": "aws_security_group.web", "mode": "managed", "change": {"actions": ["update"],
		"after": {"ingress": [], "tags": {"team": "shop"}}, "before": {"tags": {"team": "=<img src=x>"},
		"ingress": [{"from_port": 3389, "to_port": 3389, "cidr_blocks": ["0.0.0.0/0"]}]}}},
		{"address": "module.orders.aws_sqs_queue.dead_letters[\"eu-west-1\"]", "mode": "managed",
		"change": {"actions": ["create"]}}`
)

// stocked seeds a Workspace that was checked, with its Inventory.
func (f *fixture) stocked(s sample, drift *planview.Plan, provider string, resources ...inventory.Resource) {
	ws := f.seed(s)
	kept := &api.Inventory{
		ObjectMeta: f.Meta(s.name), WorkspaceUID: ws.UID, Resources: inventory.PackResources(resources),
		Components: []api.Component{
			{Kind: api.ComponentProvider, Name: "registry.opentofu.org/hashicorp/aws", Version: provider},
			{Kind: api.ComponentModule, Name: "git.example.com/acme/infra//modules/tags"},
		},
	}
	f.restate(s.name, func(status *api.WorkspaceStatus) {
		status.State.Resources, status.NextReconcileTime = kept.Resources.Count, new(metav1.Now())
		status.LastCheck = &api.DriftCheck{RunID: status.CurrentRunID, Time: *status.LastReconcileTime}
		if drift != nil {
			status.LastCheck.Unapplied = &drift.Totals
			kept.Drift = inventory.PackDrift(inventory.DriftAfter(drift, nil, time.Now().Add(-50*time.Hour)))
		}
	})
	kept.HasDrift = kept.Drift.Count > 0
	f.Create(kept)
}

func TestTheInventoryAndTheDriftOfAFleet(t *testing.T) {
	f := newFixture(t).seeded("")
	hidden := f.seeded("")
	f.grant("on-call", "view")
	f.letListNamespaces("on-call")
	planOf := func(outside string) *planview.Plan {
		plan, err := planview.Parse([]byte(
			`{"format_version": "1.2", "resource_drift": [` + outside + `], "resource_changes": [` + repairs + `]}`))
		require.NoError(t, err)
		return plan
	}
	group := func(name, id string) inventory.Resource {
		return inventory.Resource{
			Address: "aws_security_group." + name, Type: "aws_security_group", ID: id, Name: "=<img src=x> " + name,
			ARN: "arn:aws:ec2:eu-west-1:111122223333:security-group/" + id,
		}
	}
	f.stocked(sample{name: "security"}, planOf(openedPort+","+deletedQueue), "6.10.0", group("web", webGroup),
		inventory.Resource{Address: "aws_ssm_parameter.token", Type: "aws_ssm_parameter", Withheld: true})
	f.stocked(sample{name: "legacy", reason: api.ReasonSuspended}, nil, "5.9.0", group("imported", webGroup))
	f.stocked(sample{name: "billing", reason: api.ReasonPlanFailed, message: "Error: token expired"}, nil, "6.10.0")
	f.stocked(sample{name: "search"}, planOf(""), "6.10.0")
	for i := range 8 {
		f.stocked(sample{name: fmt.Sprint("shop-", i)}, nil, "6.10.0", group("app", fmt.Sprintf("sg-%017d", i)))
	}
	f.seed(sample{name: "restored"})
	hidden.stocked(sample{name: "private"}, planOf(openedPort), "4.0.0", group("private", webGroup))

	b := f.browserOf(f.As("on-call"))
	b.look("inventory", "/inventory")
	assert.Contains(t, b.text("#gaps"), "restored")
	b.click("#twice a")
	b.await("tbody", "as aws_security_group.imported")
	b.look("inventory-search", "/inventory?q="+webGroup)
	for _, part := range []string{"aws_security_group.web", "security", "Managed twice", "=<img src=x> web"} {
		assert.Contains(t, b.text("tbody"), part)
	}
	assert.NotContains(t, b.text("main"), "private")
	b.assertAbsent("main img")
	b.look("inventory-nothing", "/inventory?q=absent")
	assert.Contains(t, b.text(".empty"), "concerns 1 of the resources")
	b.look("inventory-providers", "/inventory?kind=providers")
	assert.Equal(t, "6.10.0|5.9.0", b.text("td[data-label=Version]"))

	b.look("drift", "/drift")
	assert.Equal(t, "1|1|1|2|8", b.text(".tile b"))
	for _, part := range []string{"3389", "=<img src=x>", "deleted, first seen 2d2h ago", "Checked 4m ago"} {
		assert.Contains(t, b.text(".drift"), part)
	}
	b.assertAbsent("main img")
	b.click("#tile-unchecked")
	b.await("#tile-unchecked[aria-current]", "Not checked")
	assert.Equal(t, "legacy|restored", b.text("tbody .name"))

	onCall := f.clientOf(f.As("on-call"))
	assert.Contains(t, onCall.get("/inventory?format=csv").body, ",'=<img src=x> web,")
	assert.Contains(t, onCall.get("/inventory?kind=modules&format=json").body, "modules/tags")
	assert.Contains(t, onCall.get("/drift?format=csv").body, ",restored,unchecked,,No check is on record.,")
	for _, path := range []string{"/inventory?kind=pets", "/inventory?format=xml", "/drift?state=fine"} {
		assert.Equal(t, http.StatusBadRequest, onCall.get(path).status, path)
	}
	for _, path := range []string{"/inventory", "/drift"} {
		assert.Equal(t, http.StatusForbidden, onCall.get(path+"?namespace="+hidden.Namespace).status, path)
	}
}

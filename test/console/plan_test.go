package console_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func change(address, actions string, before, after any) string {
	text, _ := json.Marshal(map[string]any{"address": address, "mode": "managed", "change": map[string]any{
		"actions": strings.Split(actions, ","), "before": before, "after": after,
		"after_unknown": map[string]bool{"id": strings.Contains(actions, "create")},
	}})
	return string(text)
}

func TestAPlanShowsWhatChanges(t *testing.T) {
	f := newFixture(t).seeded("")
	script := strings.Repeat("echo a line that stays as it is\n", 400)
	f.seed(waitingPlan("app", strings.Join([]string{
		change("aws_instance.web", "create,delete", map[string]any{"user_data": script + "allow <b>10.0.0.0/8"},
			map[string]any{"user_data": script + "allow <b>0.0.0.0/0"}),
		change("aws_iam_policy.ci", "update", map[string]any{"policy": `{"Effect":"Allow","Action":["s3:GetObject"]}`},
			map[string]any{"policy": `{"Effect":"Allow","Action":["s3:*"]}`}),
	}, ",")))
	b := f.browserOf(f.Config)
	b.look("diff", f.path("app"))
	assert.Equal(t, `- allow <b>10.0.0.0/8|-     "s3:GetObject"`, b.text(".lines del"))
	assert.Equal(t, `+ allow <b>0.0.0.0/0|+     "s3:*"`, b.text(".lines ins"))
	assert.Equal(t, "397 unchanged lines.", b.text(".lines em"))
	assert.Equal(t, "+/-|~", b.text(".sign"))

	t.Log("a member of a set, and attributes that are not yet known")
	rule := func(port int) map[string]any { return map[string]any{"port": port, "protocol": "tcp"} }
	f.seed(waitingPlan("rules", change("aws_security_group.web", "update", map[string]any{"in": []any{rule(443)}},
		map[string]any{"in": []any{rule(22), rule(443)}})+","+change("aws_vpc.main", "create", nil, map[string]any{})))
	b.look("members", f.path("rules"))
	assert.Equal(t, `22|"tcp"`, b.text(".fields .value"))
	assert.Equal(t, "known after the apply: id", b.text(".resource.create p"))

	t.Log("5,000 resources")
	var changes []string
	for i := range 4998 {
		changes = append(changes, change(fmt.Sprintf("aws_route53_record.tenant[%d]", i), "create", nil,
			map[string]any{"name": fmt.Sprintf("tenant-%d.example.com", i), "ttl": 300, "type": "A"}))
	}
	f.seed(waitingPlan("large", strings.Join(append(changes,
		change("zz_database.old", "delete", map[string]any{"id": "db-1"}, nil),
		change("zz_volume.data", "delete,create", map[string]any{"id": "v-1"}, map[string]any{})), ",")))
	for _, path := range []string{f.path("large"), "/approvals?namespace=" + f.Namespace} {
		size := len(f.clientOf(f.Config).get(path).body)
		t.Log(path, size)
		assert.Less(t, size, 300_000, path)
	}
	b.look("large", f.path("large"))
	assert.Equal(t, "zz_database.old,zz_volume.data", b.eval(`[...document.querySelectorAll(".resource[open] code")]
		.filter((e) => e.getBoundingClientRect().bottom < innerHeight).map((e) => e.textContent)`))
	b.click("#next")
	b.await(".pager #previous", "Previous")
	assert.Contains(t, b.text(".pager"), "of 5000")
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "Tenant-4321.example\r"))
	b.await("#found", "Only the 1 change")
	assert.Equal(t, "aws_route53_record.tenant[4321]", b.text(".resource code"))
	b.open("/approvals?namespace=" + f.Namespace)
	assert.Contains(t, b.text(".rest"), "This is only the start")
}

func TestAPlanSetsWarningsAndDriftApart(t *testing.T) {
	f := newFixture(t).seeded("")
	values := func(size, team, zone string) map[string]any {
		return map[string]any{"size": size, "team": team, "zone": zone}
	}
	applied, found := values("small", "shop", "a"), values("large", "ops", "a")
	plan := waitingPlan("app", change("aws_instance.web", "update", found, values("small", "orders", "b")))
	plan.drift = change("aws_instance.web", "update", applied, found)
	for _, name := range []string{"one", "two"} {
		plan.printed += "Warning: Deprecated\n\n  with aws_s3_bucket." + name + ",\n\nDo not use <b>acl</b>.\n\n"
	}
	plan.printed += "Warning: Check block assertion failed\n\n  on main.tf line 2, in check \"up\":\n\nIt is down.\n"
	f.seed(plan)
	b := f.browserOf(f.Config)
	for _, path := range []string{f.path("app"), "/approvals?namespace=" + f.Namespace} {
		b.look("warnings-and-drift", path)
		assert.Equal(t, `Failed check in check "up" (main.tf line 2)|It is down.|`+
			"Warning: Deprecated in aws_s3_bucket.one, aws_s3_bucket.two|Do not use <b>acl</b>.",
			b.text(".callout.warning p"), path)
		assert.Equal(t, "Changed outside the engine since the last apply|"+
			"Undoes what was changed outside the engine|Other changes", b.text(".resources h4"), path)
		assert.Equal(t, "has changed|update|update", b.text(".resource .action"), path)
		assert.Equal(t, `team|"shop"|"ops"|size|"large"|"small"|team|"ops"|"orders"|zone|"a"|"b"`,
			b.text(".resource th, .resource .value"), path)
	}
}

func TestTheQueueGroupsReplacementsAndJudgesEachMember(t *testing.T) {
	f := newFixture(t).seeded("a-namespace-with-a-name-as-long-as-kubernetes-allows-it-to-be-0")
	replace := func(id, image string) string {
		return change("aws_instance.web", "delete,create", map[string]any{"id": id, "ami": "old"},
			map[string]any{"ami": image})
	}
	for _, name := range []string{"east", "north", "west"} {
		f.seed(waitingPlan(name, replace("i-"+name, "new")))
	}
	f.seed(waitingPlan("odd", replace("i-odd", "untested")))
	f.grant("owner", "magos-view")
	f.Apply(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: own}, rules: [{apiGroups: [magosproject.io],
  resources: [workspaces], resourceNames: [north, west], verbs: [approve, patch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: own}, roleRef: {kind: Role, name: own},
  subjects: [{kind: User, name: owner}]}`)
	c := f.clientOf(f.As("owner"))
	f.Eventually("the Role to count", func() bool { return strings.Contains(c.get("/approvals").body, "checkbox") })

	b := f.browserOf(f.As("owner"))
	b.look("replacements", "/approvals")
	assert.Equal(t, "odd|3 Workspaces with the same changes", b.text(".group h2"))
	assert.Equal(t, "Outlier", b.text(".group .drifted"))
	assert.NotContains(t, b.text(".group + .group"), "i-east", "one member's ID does not stand for all")
	assert.Equal(t, "true", b.eval(`[...document.querySelectorAll(".members a")].every((a) => a.offsetWidth > 20)`))
	assert.Contains(t, b.text(".members li"), "east (you may not approve it)")
	b.click(".group .primary")
	b.await("h1", "Approved 2 plans")
	assert.Empty(t, f.workspace("east").Annotations[api.AnnotationApproved])
}

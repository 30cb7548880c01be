package inventory_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/model/planview"
)

func TestOnlyIdentifiersThatNoTwoAccountsShareNameAnObject(t *testing.T) {
	type r = inventory.Resource
	role := func(account string) r {
		return r{Type: "aws_iam_role", ID: "admin", ARN: "arn:aws:iam::" + account + ":role/admin"}
	}
	const group, secret = "sg-0123456789abcdef0", "arn:aws:secretsmanager:eu-west-1:1:secret:db"
	for name, test := range map[string]struct {
		a, b r
		same bool
	}{
		"one role":               {role("1"), role("1"), true},
		"a role in two accounts": {role("1"), role("2"), false},
		"a bucket and its policy": {
			r{Type: "aws_s3_bucket", ID: "logs", ARN: "arn:aws:s3:::logs"}, r{Type: "aws_s3_bucket_policy", ID: "logs"},
			false,
		},
		"one bucket's policy": {
			r{Type: "aws_s3_bucket_policy", ID: "logs"}, r{Type: "aws_s3_bucket_policy", ID: "logs"}, true,
		},
		"two versions of a secret": {
			r{Type: "aws_secretsmanager_secret_version", ID: "a", ARN: secret},
			r{Type: "aws_secretsmanager_secret_version", ID: "b", ARN: secret}, false,
		},
		"withheld IDs": {
			r{Type: "aws_x", ARN: secret, Withheld: true}, r{Type: "aws_x", ARN: secret, Withheld: true}, false,
		},
		"a default group": {
			r{Type: "aws_security_group", ID: group}, r{Type: "aws_default_security_group", ID: group}, true,
		},
		"a name in two clusters": {
			r{Type: "kubernetes_namespace", ID: "shop"}, r{Type: "kubernetes_namespace", ID: "shop"}, false,
		},
		"Azure's IDs in any case": {
			r{Type: "azurerm_subnet", ID: "/subscriptions/1/resourceGroups/A"},
			r{Type: "azurerm_subnet", ID: "/subscriptions/1/resourcegroups/a"}, true,
		},
		"Google's IDs": {
			r{Type: "google_compute_network", ID: "projects/p/global/networks/n"},
			r{Type: "google_compute_network", ID: "projects/p/global/networks/n"}, true,
		},
		"no identifiers": {r{Type: "random_pet"}, r{Type: "random_pet"}, false},
	} {
		assert.Equal(t, test.same, test.a.Object() != "" && test.a.Object() == test.b.Object(), name)
	}
}

func TestTheLargestListsFitAnObjectAndSayWhatTheyLack(t *testing.T) {
	var resources []inventory.Resource
	var drift []inventory.Drift
	for i := range inventory.MaxResources + 1 {
		address := fmt.Sprintf("aws_instance.web[%d]", i)
		resources = append(resources,
			inventory.Resource{Address: address, Type: "aws_instance", ID: rand.Text() + rand.Text(), Withheld: i == 1})
		value := planview.Value{Kind: planview.KindString, Text: strings.Repeat(rand.Text(), 10)}
		drift = append(drift, inventory.Drift{Resource: planview.Resource{
			Address: address, Action: planview.ActionUpdate,
			Attributes: []planview.Attribute{{Path: "a", After: value}},
		}})
	}
	kept := api.Inventory{Resources: inventory.PackResources(resources), Drift: inventory.PackDrift(drift)}
	stored, err := json.Marshal(kept)
	require.NoError(t, err)
	assert.Less(t, len(stored), 1100<<10)

	read, err := inventory.UnpackResources(kept.Resources)
	require.NoError(t, err)
	assert.Greater(t, len(read), 10_000)
	assert.Equal(t, resources[:len(read)], read)
	assert.Len(t, resources, len(read)+int(kept.Resources.Omitted))

	drifted, err := inventory.UnpackDrift(kept.Drift)
	require.NoError(t, err)
	assert.Len(t, drifted, inventory.MaxDrift)
	assert.Len(t, drift, len(drifted)+int(kept.Drift.Omitted))
	assert.Equal(t, 1, drifted[len(drifted)-1].OmittedAttributes)
}

func TestAListThatNoRunnerPackedIsRefused(t *testing.T) {
	for _, content := range []string{strings.Repeat("\n", inventory.MaxResources+1), strings.Repeat("a", 9<<20)} {
		packed, err := artifact.Compress([]byte(content), 1<<20)
		require.NoError(t, err)
		_, err = inventory.UnpackResources(api.PackedList{Data: packed})
		assert.ErrorIs(t, err, artifact.ErrDamaged)
		_, err = inventory.UnpackDrift(api.PackedList{Data: packed})
		assert.ErrorIs(t, err, artifact.ErrDamaged)
	}
}

func TestDriftLastsUntilItIsRepaired(t *testing.T) {
	change := func(before, after string) string {
		return fmt.Sprintf(`{"address": "aws_instance.web", "mode": "managed", "change": {"actions": ["update"],
			"before": {"size": %q}, "after": {"size": %q}}}`, before, after)
	}
	planOf := func(outside, planned string) *planview.Plan {
		plan, err := planview.Parse([]byte(
			`{"format_version": "1.2", "resource_drift": [` + outside + `], "resource_changes": [` + planned + `]}`))
		require.NoError(t, err)
		plan.Redact(strings.NewReplacer("MARKER", planview.Mask).Replace)
		return plan
	}
	monday := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	tuesday := monday.AddDate(0, 0, 1)
	first := inventory.DriftAfter(planOf(change("small", "large"), change("large", "small")), nil, monday)
	for name, test := range map[string]struct {
		outside, planned string
		want             []string
	}{
		"found again":       {change("small", "large"), change("large", "small"), []string{`"small" "large" Monday`}},
		"changed again":     {change("small", "huge"), change("huge", "small"), []string{`"small" "huge" Monday`}},
		"state refreshed":   {"", change("large", "small"), []string{`"small" "large" Monday`}},
		"repaired by hand":  {"", "", nil},
		"and then a commit": {"", change("small", "medium"), nil},
		"taken into git":    {change("small", "large"), "", nil},
		"it held a secret": {
			change("MARKER", "the-next-one"), change("the-next-one", "MARKER"),
			[]string{"(sensitive value) (sensitive value) Monday"},
		},
	} {
		var got []string
		for _, drift := range inventory.DriftAfter(planOf(test.outside, test.planned), first, tuesday) {
			for _, a := range drift.Attributes {
				got = append(got, fmt.Sprint(a.Before, " ", a.After, " ", drift.Since.Weekday()))
			}
		}
		assert.Equal(t, test.want, got, name)
	}
}

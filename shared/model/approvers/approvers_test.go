package approvers

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhoIsOnePerson(t *testing.T) {
	rules := &api.Approvals{People: []api.Person{{Names: []string{"lead@example.com", "forge:Boss"}}}}
	for names, want := range map[string]int{
		"": 0, "dev ops": 2, "dev dev Dev": 1, "dev forge:dev": 1, "oidc:dev@example.com forge:DEV": 1,
		"https://id.example.com#dev forge:dev": 1, "dev@a.example dev@b.example": 2, "dev forge:ops": 2,
		"lead@example.com forge:boss": 1, "forge:lead forge:boss": 1, "asker": 0, "forge:asker ops": 1,
	} {
		assert.Equal(t, want, Count(rules, strings.Fields(names), "asker"), names)
	}
	assert.Equal(t, 1, Count(rules, []string{"asker"}, ""))
}

func TestHowManyAreRequired(t *testing.T) {
	update, removal := api.PlanSummary{HasChanges: true, Update: 1}, api.PlanSummary{HasChanges: true, Forget: 1}
	careful := &api.Approvals{When: api.WhenDestructive, Count: 2, ExcludeRequester: true}
	assert.Equal(t, []int{0, 1, 0, 2, 1}, []int{
		Required(nil, removal, true), Required(&api.Approvals{}, update, false), Required(careful, update, false),
		Required(careful, removal, false), Required(careful, update, true),
	})
}

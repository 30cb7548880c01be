package forgeapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/test/support/forges"
)

func TestGitLabsRequestForChangesStandsUntilItsReviewerApproves(t *testing.T) {
	forge := forges.NewLocal(t, "gitlab")
	forge.Push("main", map[string]string{"a": "one"})
	forge.Push("feature", map[string]string{"a": "two"})
	number := forge.Open("feature")
	client, err := forgeapi.Open(t.Context(), address.Forge{
		Type: "gitlab", APIURL: forge.URL, Repository: "acme/infra",
		Credentials: address.Credentials{Password: forge.Secret()["token"]},
	})
	require.NoError(t, err)
	last := func() forgeapi.Review {
		reviews, err := client.Reviews(t.Context(), number)
		require.NoError(t, err)
		require.NotEmpty(t, reviews)
		return reviews[len(reviews)-1]
	}

	forge.Approve(number, forges.Reviewer)
	forge.RequestChanges(number, forges.Reviewer)
	assert.True(t, last().Objects)
	forge.Approve(number, forges.Reviewer)
	assert.True(t, last().Approves)
}

package forge_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/forge"
)

// key has the form of a GitLab signing token, which the other forges take as any text.
var key = "whsec_" + base64.StdEncoding.EncodeToString([]byte("signing-key"))

func mac(key, text string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(text))
	return h.Sum(nil)
}

// sender makes the headers of a request for an event.
type sender func(event, body string) http.Header

func headers(pairs ...string) http.Header {
	h := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		h.Set(pairs[i], pairs[i+1])
	}
	return h
}

func hub(body string) string { return "sha256=" + hex.EncodeToString(mac(key, body)) }

func basic() string { return "Basic " + base64.StdEncoding.EncodeToString([]byte("any:"+key)) }

func github(event, body string) http.Header {
	return headers("X-GitHub-Event", event, "X-GitHub-Delivery", "d1", "X-Hub-Signature-256", hub(body))
}

func githubForm(event, body string) http.Header {
	h := github(event, body)
	h.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
	return h
}

func forgejo(event, body string) http.Header {
	return headers("X-Forgejo-Event", event, "X-Gitea-Event", event, "X-GitHub-Event", event,
		"X-Forgejo-Delivery", "d1",
		"X-Forgejo-Signature", hex.EncodeToString(mac(key, body)))
}

func gitlab(event, _ string) http.Header {
	return headers("X-Gitlab-Event", event, "X-Gitlab-Event-UUID", "d1", "X-Gitlab-Token", key)
}

func gitlabSigned(event, body string) http.Header {
	return headers("X-Gitlab-Event", event, "X-Gitlab-Event-UUID", "d1", "webhook-id", "m1", "webhook-timestamp",
		"1700000000",
		"webhook-signature", "v1,b2xk v1,"+base64.StdEncoding.EncodeToString(mac("signing-key", "m1.1700000000."+body)))
}

func cloud(event, body string) http.Header {
	return headers("X-Event-Key", event, "X-Request-UUID", "d1", "X-Hub-Signature", hub(body))
}

func dataCenter(event, body string) http.Header {
	return headers("X-Event-Key", event, "X-Request-Id", "d1", "X-Hub-Signature", hub(body))
}

func dataCenterBasic(event, _ string) http.Header {
	return headers("X-Event-Key", event, "X-Request-Id", "d1", "Authorization", basic())
}

func azure(_, _ string) http.Header       { return headers("Authorization", basic()) }
func azureHeader(_, _ string) http.Header { return headers(forge.TokenHeader, key) }

const (
	https, scp = "https://git.example.com/acme/infra.git", "git@git.example.com:acme/infra.git"
	repository = `"repository":{"clone_url":"` + https + `","ssh_url":"` + scp + `"}`
	project    = `"project":{"git_http_url":"` + https + `","git_ssh_url":"` + scp + `"}`
	githubPush = `{"ref":"refs/heads/main",` + repository + `}`
	azurePush  = `{"id":"d1","eventType":"git.push","resource":{"refUpdates":[{"name":"refs/heads/main"},
		{"name":"refs/tags/v1"}],
		"repository":{"remoteUrl":"https://acme@dev.azure.com/acme/ops/_git/infra"}}}`
)

var both, onMain = []string{https, scp}, []string{"refs/heads/main"}

func push(name string, urls, refs []string) *events.Push {
	return &events.Push{Forge: name, Delivery: "d1", URLs: urls, Refs: refs}
}

var hooks = []struct {
	name        string
	send        sender
	event, body string
	// inClear is true when the proof is a token, which does not cover the body.
	inClear bool
	want    *events.Push
}{
	{"a GitHub push", github, "push", githubPush, false, push(forge.GitHub, both, onMain)},
	{
		"a GitHub push as a form", githubForm, "push", "payload=" + url.QueryEscape(githubPush), false,
		push(forge.GitHub, both, onMain),
	},
	{"JSON that curl calls a form", githubForm, "push", githubPush, false, push(forge.GitHub, both, onMain)},
	{
		"a GitHub tag's deletion", github, "push", `{"ref":"refs/tags/v1","deleted":true,"head_commit":null,` +
			repository + `}`, false, push(forge.GitHub, both, []string{"refs/tags/v1"}),
	},
	{
		"a push with no ref may have moved any", github, "push", `{` + repository + `}`, false,
		push(forge.GitHub, both, nil),
	},
	{"a GitHub ping", github, "ping", `{"zen":"x"}`, false, nil},
	{"a GitHub pull request", github, "pull_request", githubPush, false, nil},
	{"a Forgejo push", forgejo, "push", githubPush, false, push(forge.Forgejo, both, onMain)},
	{
		"a Forgejo branch's deletion", forgejo, "delete", `{"ref":"main","ref_type":"branch",` + repository + `}`,
		false, push(forge.Forgejo, both, onMain),
	},
	{
		"a GitLab push", gitlab, "Push Hook", `{"ref":"refs/heads/main",` + project + `}`, true,
		push(forge.GitLab, both, onMain),
	},
	{
		"a signed GitLab tag push", gitlabSigned, "Tag Push Hook", `{"ref":"refs/tags/v1","checkout_sha":null,` +
			project + `}`, false, push(forge.GitLab, both, []string{"refs/tags/v1"}),
	},
	{"a GitLab merge request", gitlab, "Merge Request Hook", `{` + project + `}`, true, nil},
	{"a Bitbucket Cloud push of a branch, a tag and a deletion", cloud, "repo:push",
		`{"repository":{"links":{"html":{"href":"https://bitbucket.org/acme/infra"}}},
		"push":{"changes":[{"new":{"type":"branch","name":"main"}},{"new":{"type":"tag","name":"v1"},"old":null},
			{"new":null,"old":{"type":"branch","name":"old"}}]}}`,
		false, push(forge.BitbucketCloud, []string{"https://bitbucket.org/acme/infra"},
			[]string{"refs/heads/main", "refs/heads/old", "refs/tags/v1"})},
	{"a Data Center push loses the user of its addresses", dataCenter, "repo:refs_changed",
		`{"changes":[{"refId":"refs/heads/main"}],
		"repository":{"links":{"clone":[{"href":"https://me:pw@b.example.com/scm/ops/infra.git"},
			{"href":"ssh://git@b.example.com:7999/ops/infra.git"}]}}}`,
		false, push(forge.BitbucketDataCenter,
			[]string{"https://b.example.com/scm/ops/infra.git", "ssh://b.example.com:7999/ops/infra.git"}, onMain)},
	{"a Data Center push without clone links", dataCenterBasic, "repo:refs_changed",
		`{"changes":[{"refId":"refs/heads/main","type":"DELETE"}],
		"repository":{"links":{"self":[{"href":"https://b.example.com/projects/OPS/repos/infra/browse"}]}}}`,
		true, push(forge.BitbucketDataCenter, []string{"https://b.example.com/scm/OPS/infra.git"}, onMain)},
	{
		"an Azure DevOps push with a password", azure, "", azurePush, true, push(forge.AzureDevOps,
			[]string{"https://dev.azure.com/acme/ops/_git/infra"}, []string{"refs/heads/main", "refs/tags/v1"}),
	},
	{
		"another Azure DevOps event with a header", azureHeader, "",
		`{"eventType":"build.complete","resource":{"repository":"other"}}`, true, nil,
	},
}

func keys(values ...string) [][]byte {
	data := map[string][]byte{}
	for i, value := range values {
		data[fmt.Sprint(i)] = []byte(value)
	}
	return forge.Keys(data)
}

func TestHooksAreVerifiedAndRead(t *testing.T) {
	for _, c := range hooks {
		t.Run(c.name, func(t *testing.T) {
			header := c.send(c.event, c.body)
			hook := forge.Identify(header, []byte(c.body))
			verified, ok := hook.Verify(keys("old", "", key+"\r\n"))
			require.True(t, ok)
			got, err := verified.Push()
			require.NoError(t, err)
			assert.Equal(t, c.want, got)

			for _, wrong := range [][][]byte{nil, keys(""), keys("other"), keys(key[:len(key)-4]), {nil}} {
				_, ok = hook.Verify(wrong)
				assert.False(t, ok, "keys %q", wrong)
			}
			_, ok = forge.Identify(header, []byte(c.body+" ")).Verify(keys(key))
			assert.Equal(t, c.inClear, ok, "a changed body")
		})
	}
}

func TestEmptyAndMalformedProofsAreRefused(t *testing.T) {
	emptyKey := hex.EncodeToString(mac("", githubPush))
	for name, header := range map[string]http.Header{
		"no headers": {},
		"a signature with the empty key": headers("X-GitHub-Event", "push", "X-Hub-Signature-256",
			"sha256="+emptyKey),
		"a short signature": headers("X-Event-Key", "repo:refs_changed", "X-Hub-Signature", "sha"),
		"a cut signature": headers("X-GitHub-Event", "push", "X-Hub-Signature-256",
			hub(githubPush)[:39]),
		"an empty token":                   headers("X-Gitlab-Event", "Push Hook", "X-Gitlab-Token", ""),
		"an empty password":                headers("Authorization", "Basic Og=="),
		"a token where a signature is due": headers("X-GitHub-Event", "push", "X-Gitlab-Token", key),
		"an empty signing token": headers("X-Gitlab-Event", "Push Hook", "webhook-signature",
			"v1,"+base64.StdEncoding.EncodeToString(mac("", ".."+githubPush))),
	} {
		_, ok := forge.Identify(header, []byte(githubPush)).Verify(keys(key, "", " \n", "whsec_"))
		assert.False(t, ok, name)
	}
}

func TestUnreadablePayloadsSayWhy(t *testing.T) {
	for body, want := range map[string]string{
		`{"ref":`:                    "not the JSON that github sends",
		strings.Repeat("[", 100_000): "not the JSON that github sends",
		`{"ref":"refs/heads/main"}`:  "no address of a repository",
	} {
		verified, ok := forge.Identify(github("push", body), []byte(body)).Verify(keys(key))
		require.True(t, ok)
		_, err := verified.Push()
		assert.ErrorContains(t, err, want)
	}
}

func TestTooManyRefsStandForAll(t *testing.T) {
	var updates []string
	for i := range 101 {
		updates = append(updates, fmt.Sprintf(`{"name":"refs/tags/v%d"}`, i))
	}
	body := strings.Replace(azurePush, `{"name":"refs/tags/v1"}`, strings.Join(updates, ","), 1)
	verified, _ := forge.Identify(azure("", ""), []byte(body)).Verify(keys(key))
	got, err := verified.Push()
	require.NoError(t, err)
	assert.Empty(t, got.Refs)
}

func TestRecordedGiteaHooks(t *testing.T) {
	for name, ref := range map[string]string{
		"push-branch": "refs/heads/main", "push-branch-form": "refs/heads/main", "push-force": "refs/heads/main",
		"push-truncated": "refs/heads/main", "push-test-delivery": "refs/heads/main",
		"push-new-branch": "refs/heads/feature", "push-synchronized": "refs/heads/feature",
		"delete-branch-delete": "refs/heads/feature",
		"push-annotated-tag":   "refs/tags/v1.0.0", "push-tag-delete": "refs/tags/v1.0.0",
		"delete-tag-delete":    "refs/tags/v1.0.0",
		"create-annotated-tag": "", "create-new-branch": "", "pull_request-opened": "",
		"pull_request-synchronized": "", "pull_request-closed": "",
	} {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile("testdata/gitea-" + name + ".json")
			require.NoError(t, err)
			var recorded struct {
				Headers map[string]string
				RawBody string
			}
			require.NoError(t, json.Unmarshal(text, &recorded))
			header := http.Header{}
			for name, value := range recorded.Headers {
				header.Set(name, value)
			}
			verified, ok := forge.Identify(header, []byte(recorded.RawBody)).Verify(keys("example-webhook-secret"))
			require.True(t, ok)
			got, err := verified.Push()
			require.NoError(t, err)
			hint, err := verified.PullRequest()
			require.NoError(t, err)
			if assert.Equal(t, strings.HasPrefix(name, "pull_request"), hint != nil); hint != nil {
				assert.EqualValues(t, 1, hint.Number)
				assert.Contains(t, hint.URLs, https)
			}
			if ref == "" {
				assert.Nil(t, got)
				return
			}
			assert.Equal(t, forge.Gitea, got.Forge)
			assert.Equal(t, []string{ref}, got.Refs)
			assert.Contains(t, got.URLs, https)
		})
	}
}

// FuzzHook signs any body as each forge does. No body may pass with another key, or make an unbounded push.
func FuzzHook(f *testing.F) {
	for i, c := range hooks {
		f.Add(uint(i), c.body, "sha256=00")
	}
	f.Fuzz(func(t *testing.T, choice uint, body, proof string) {
		c := hooks[choice%uint(len(hooks))]
		header := c.send(c.event, body)
		verified, ok := forge.Identify(header, []byte(body)).Verify(keys(key))
		require.True(t, ok)
		if got, err := verified.Push(); err == nil && got != nil {
			require.NotEmpty(t, got.URLs)
			require.LessOrEqual(t, len(got.URLs), 8)
			require.LessOrEqual(t, len(got.Refs), 100)
		}
		for _, name := range []string{
			"X-Hub-Signature", "X-Hub-Signature-256", "X-Forgejo-Signature", "X-Gitlab-Token", "Webhook-Signature",
			"Authorization", forge.TokenHeader,
		} {
			header.Set(name, proof)
		}
		_, ok = forge.Identify(header, []byte(body)).Verify(keys(hex.EncodeToString(mac(proof, body))))
		require.False(t, ok)
	})
}

func TestWhatIsACommand(t *testing.T) {
	for comment, is := range map[string]bool{
		"magos plan": true, "Magos  Plan\r\n": true, "`magos plan`": true, " magos\u00a0plan.": true,
		"> magos plan": false, "do not say magos plan": false, "magos plan -p app": false, "magos apply": false,
		"": false,
	} {
		assert.Equal(t, is, forge.IsPlanCommand(comment), "%q", comment)
	}
}

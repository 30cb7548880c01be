package forges

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/assert"
)

const (
	// writesPerMinute is GitHub's secondary limit on creating content.
	writesPerMinute = 80
	// appToken is what an App gets when it asks to write. Its token for git opens no API.
	appToken = "app-token"
)

func gitHubHook(number int64, note string) (event string, _ fields) {
	if note != "" {
		return "issue_comment", fields{
			"action": "created", "issue": fields{"number": number, "pull_request": fields{}},
			"comment": fields{"body": note},
		}
	}
	return "pull_request", fields{"number": number, "pull_request": fields{"number": number}}
}

func gitHubUser(name string) fields { return fields{"id": idOf(name), "login": name} }

func (l *Local) gitHubPull(p *pull) fields {
	return fields{
		"number": p.number, "state": map[bool]string{false: "open", true: "closed"}[p.closed], "title": p.branch,
		"html_url": fmt.Sprint(l.URL, "/acme/infra/pull/", p.number), "user": gitHubUser(p.author),
		"updated_at": p.updated, "merged_at": orNull(p.merged), "merge_commit_sha": p.mergeCommit,
		"mergeable_state": l.gitHubMergeability(p),
		"base":            fields{"ref": p.base, "repo": fields{"id": 1}},
		"head": fields{
			"ref": p.branch, "sha": p.head(), "repo": fields{"id": map[bool]int{false: 1, true: 2}[p.fork]},
		},
	}
}

func (l *Local) gitHubComment(c *comment) fields {
	described := fields{"id": c.ID, "body": c.Body, "user": gitHubUser(c.user), "updated_at": c.updated}
	described["created_at"] = c.created
	if c.user == Bot && l.AppKey != nil {
		described["performed_via_github_app"] = fields{"id": 7}
	}
	return described
}

func (l *Local) gitHubAPI() *http.ServeMux {
	const repo = "/api/v3/repos/acme/infra"
	var writes []time.Time
	authorized := func(r *http.Request) bool {
		if r.Method != http.MethodGet {
			writes = slices.DeleteFunc(append(writes, time.Now()),
				func(at time.Time) bool { return time.Since(at) > time.Minute })
			assert.LessOrEqual(l.t, len(writes), writesPerMinute)
		}
		// A later version of the API has no merge_commit_sha.
		if r.URL.Path != "/api/graphql" {
			assert.Equal(l.t, "2022-11-28", r.Header.Get("X-GitHub-Api-Version"))
		}
		if l.AppKey != nil {
			return r.Header.Get("Authorization") == "Bearer "+appToken && r.URL.Path != "/api/v3/user"
		}
		return r.Header.Get("Authorization") == "Bearer "+l.token
	}
	putComment := func(r request) any { return l.putComment(r, 65_536, l.gitHubComment) }
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(request) any{
		"POST /api/graphql": l.whatBlocks,
		"GET /api/v3/user":  func(request) any { return gitHubUser(Bot) },
		"GET " + repo + "/pulls": func(r request) any {
			return paged(r, l.openPulls(), 30, l.gitHubPull)
		},
		"GET " + repo + "/pulls/{number}": func(r request) any { return l.gitHubPull(r.pull) },
		"GET " + repo + "/issues/{number}/comments": func(r request) any {
			return paged(r, r.pull.comments, 30, l.gitHubComment)
		},
		"POST " + repo + "/issues/{number}/comments":   putComment,
		"PATCH " + repo + "/issues/comments/{comment}": putComment,
		"GET " + repo + "/pulls/{number}/reviews": func(r request) any {
			return paged(r, r.pull.reviews, 30, func(v *review) fields {
				state := map[bool]string{false: "APPROVED", true: "CHANGES_REQUESTED"}[v.objects]
				if v.dismissed {
					state = "DISMISSED"
				}
				return fields{"user": gitHubUser(v.user), "commit_id": v.commit, "submitted_at": v.time, "state": state}
			})
		},
		"GET " + repo + "/collaborators/{user}/permission": func(r request) any {
			return fields{"permission": map[bool]string{false: "write", true: "read"}[r.PathValue("user") == Reader]}
		},
		"POST " + repo + "/statuses/{commit}": func(r request) any {
			assert.Contains(l.t, []string{"pending", "success", "failure", "error"}, r.text("state"))
			return l.putStatus(r, r.text("context"), r.text("state"), 140)
		},
	} {
		l.route(mux, pattern, authorized, answer)
	}
	l.route(mux, "GET "+repo+"/installation", l.provesApp, func(request) any { return fields{"id": 42} })
	l.route(mux, "POST /api/v3/app/installations/42/access_tokens", l.provesApp, func(r request) any {
		if assert.ObjectsAreEqual(fields{"contents": "read"}, r.sent["permissions"]) {
			return fields{"token": l.Password}
		}
		assert.Equal(l.t, fields{"pull_requests": "write", "statuses": "write"}, r.sent["permissions"])
		return fields{"token": appToken}
	})
	return mux
}

func (l *Local) provesApp(r *http.Request) bool {
	var claims jwt.Claims
	proof, err := jwt.ParseSigned(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
		[]jose.SignatureAlgorithm{jose.RS256})
	return err == nil && proof.Claims(&l.AppKey.PublicKey, &claims) == nil &&
		claims.Validate(jwt.Expected{Issuer: "7"}) == nil
}

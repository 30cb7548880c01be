package forges

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

func gitLabHook(number int64, note string) (event string, _ fields) {
	if note != "" {
		return "Note Hook", fields{
			"merge_request": fields{"iid": number}, "object_attributes": fields{"id": 900, "note": note},
		}
	}
	return "Merge Request Hook", fields{"object_attributes": fields{"id": 900, "iid": number}}
}

func gitLabUser(name string) fields { return fields{"id": idOf(name), "username": name} }

func (l *Local) gitLabPull(p *pull) fields {
	state := map[bool]string{false: "opened", true: "closed"}[p.closed]
	if !p.merged.IsZero() {
		state = "merged"
	}
	return fields{
		"iid": p.number, "state": state, "title": p.branch, "author": gitLabUser(p.author), "sha": p.head(),
		"web_url": fmt.Sprint(l.URL, "/acme/infra/-/merge_requests/", p.number), "target_branch": p.base,
		"source_branch": p.branch,
		"updated_at":    p.updated, "merged_at": orNull(p.merged), "merge_commit_sha": p.mergeCommit,
		"target_project_id": 1, "source_project_id": map[bool]int{false: 1, true: 2}[p.fork],
	}
}

func gitLabNote(c *comment) fields {
	return fields{
		"id": c.ID, "body": c.Body, "author": gitLabUser(c.user), "created_at": c.created, "updated_at": c.updated,
	}
}

func newestFirst[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func (l *Local) gitLabAPI() *http.ServeMux {
	const project = "/api/v4/projects/acme%2Finfra"
	const one = project + "/merge_requests/{number}"
	putNote := func(r request) any { return l.putComment(r, 1_000_000, gitLabNote) }
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(request) any{
		"GET /api/v4/user":                   func(request) any { return gitLabUser(Bot) },
		"GET " + project + "/merge_requests": func(r request) any { return paged(r, l.openPulls(), 20, l.gitLabPull) },
		"GET " + one:                         func(r request) any { return l.gitLabPullAlone(r.pull) },
		"POST " + one + "/notes":             putNote,
		"PUT " + one + "/notes/{comment}":    putNote,
		"GET " + one + "/notes": func(r request) any {
			if r.URL.Query().Get("sort") == "asc" {
				return paged(r, r.pull.comments, 20, gitLabNote)
			}
			return paged(r, newestFirst(r.pull.comments), 20, gitLabNote)
		},
		"GET " + one + "/versions": func(r request) any {
			return paged(r, newestFirst(r.pull.versions), 20, func(v version) fields {
				return fields{"head_commit_sha": v.commit, "created_at": v.time}
			})
		},
		// As in the free edition, a push resets no approval.
		"GET " + one + "/approvals": func(r request) any {
			var approvals []fields
			for _, v := range r.pull.reviews {
				if !v.dismissed && !v.objects {
					approvals = append(approvals, fields{"user": gitLabUser(v.user), "approved_at": v.time})
				}
			}
			return fields{"approved_by": approvals}
		},
		// Only this shows a request for changes. Its time is when the person became a reviewer.
		"GET " + one + "/reviewers": func(r request) any {
			states := map[string]string{}
			for _, v := range r.pull.reviews {
				states[v.user] = map[bool]string{false: "approved", true: "requested_changes"}[v.objects]
				if v.dismissed {
					states[v.user] = "unreviewed"
				}
			}
			return paged(r, slices.Sorted(maps.Keys(states)), 20, func(user string) fields {
				return fields{"user": gitLabUser(user), "state": states[user], "created_at": r.pull.versions[0].time}
			})
		},
		"GET " + project + "/members/all/{id}": func(r request) any {
			return fields{
				"access_level": map[bool]int{false: 30, true: 20}[r.PathValue("id") == strconv.Itoa(idOf(Reader))],
			}
		},
		"GET " + one + "/pipelines":                                l.listPipelines,
		"GET " + project + "/repository/commits/{commit}":          l.describeCommit,
		"GET " + project + "/repository/commits/{commit}/statuses": l.listStatuses,
		"POST " + project + "/statuses/{commit}":                   l.putPipelineStatus,
	} {
		l.route(mux, pattern, func(r *http.Request) bool { return r.Header.Get("Private-Token") == l.token }, answer)
	}
	return mux
}

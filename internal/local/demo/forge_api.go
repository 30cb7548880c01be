package demo

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// pullRequest is the demo's latest. Those of earlier demos count as closed.
type pullRequest struct {
	mutex           sync.Mutex
	number          int
	head            string
	comment, status string
}

type fields = map[string]any

// routeAPI serves the part of GitHub's API that a preview needs.
func (f *forge) routeAPI(mux *http.ServeMux) {
	p, account := &f.pull, fields{"id": 1, "login": "demo"}
	describe := func(number int) fields {
		repository, state := fields{"id": 1}, "closed"
		if number == p.number {
			state = "open"
		}
		return fields{
			"number": number, "state": state, "title": "Move the database's port", "user": account,
			"base": fields{"ref": "main", "repo": repository}, "head": fields{"sha": p.head, "repo": repository},
		}
	}
	comment := func() fields { return fields{"id": p.number, "body": p.comment, "user": account} }
	putComment := func(id int, sent fields) any {
		if id == p.number {
			p.comment, _ = sent["body"].(string)
		}
		return comment()
	}
	for route, answer := range map[string]func(number int, sent fields) any{
		"GET /pulls":          func(int, fields) any { return []fields{describe(p.number)} },
		"GET /pulls/{number}": func(number int, _ fields) any { return describe(number) },
		"GET /issues/{number}/comments": func(number int, _ fields) any {
			if number != p.number || p.comment == "" {
				return []fields{}
			}
			return []fields{comment()}
		},
		"POST /issues/{number}/comments":  putComment,
		"PATCH /issues/comments/{number}": putComment,
		"POST /statuses/{commit}": func(_ int, sent fields) any {
			p.status, _ = sent["state"].(string)
			return sent
		},
	} {
		pattern := strings.Replace(route, " ", " /api/v3/repos"+strings.TrimSuffix(repositoryPath, ".git"), 1)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var sent fields
			_ = json.NewDecoder(r.Body).Decode(&sent)        // A GET has no body,
			number, _ := strconv.Atoi(r.PathValue("number")) // and a list no number.
			p.mutex.Lock()
			defer p.mutex.Unlock()
			if p.head == "" {
				http.Error(w, "the demo has not come to its pull request", http.StatusServiceUnavailable)
				return
			}
			_ = json.NewEncoder(w).Encode(answer(number, sent))
		})
	}
}

// open announces a pull request.
func (f *forge) open(ctx context.Context, number int, head plumbing.Hash) (string, error) {
	f.pull.mutex.Lock()
	f.pull.number, f.pull.head = number, head.String()
	f.pull.mutex.Unlock()
	return f.sendHook(ctx, "pull_request", fields{"action": "opened", "pull_request": fields{"number": number}})
}

func (p *pullRequest) told() (comment, status string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.comment, p.status
}

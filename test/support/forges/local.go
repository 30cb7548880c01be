package forges

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/keyutil"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

var accounts = []string{Bot, Author, Reviewer, Reader}

func idOf(user string) int { return slices.Index(accounts, user) + 1 }

type fields = map[string]any

type comment struct {
	Comment
	user             string
	created, updated time.Time
}

type review struct {
	user, commit       string
	dismissed, objects bool
	time               time.Time
}

type version struct {
	commit string
	time   time.Time
}

type pull struct {
	number          int64
	branch, author  string
	base            string
	fork, closed    bool
	deleted         bool
	versions        []version
	mergeCommit     string
	merged, updated time.Time
	comments        []*comment
	reviews         []*review
}

func (p *pull) head() string { return p.versions[len(p.versions)-1].commit }

// Local is a stand-in for GitHub or GitLab. A request that the documentation rules out fails the test.
type Local struct {
	*gitserver.Repo
	// URL is where Handler is served.
	URL string
	// AppKey, when set, makes the product a GitHub App.
	AppKey *rsa.PrivateKey
	// ProtectsMain has GitLab refuse the Bot, a Developer, a status on that branch.
	ProtectsMain bool

	t        testing.TB
	isGitLab bool
	token    string
	hookURL  string
	lastHook time.Time

	mutex    sync.Mutex
	pulls    []*pull
	lastID   int64
	statuses map[string][]string
	// named has the latest state of each commit and status, and required the statuses that a merge needs.
	named    map[[2]string]string
	required []string
	calls    []string
	// pipelines are GitLab's, oldest first.
	pipelines []*pipeline
	// instead answers in the API's place when it returns true, and notBefore is the end of a rate limit.
	instead   func(http.ResponseWriter, *http.Request) bool
	notBefore time.Time
}

// NewLocal starts a server for the type github or gitlab.
func NewLocal(t testing.TB, forgeType string) *Local {
	l := &Local{
		Repo: gitserver.NewRepo(t), t: t, isGitLab: forgeType == "gitlab", token: "api-" + rand.Text(),
		statuses: map[string][]string{}, named: map[[2]string]string{},
	}
	l.Username, l.Password = "x-access-token", l.token
	if l.isGitLab {
		l.Username = "oauth2"
	}
	server := httptest.NewServer(l.Handler())
	t.Cleanup(server.Close)
	l.URL = server.URL
	return l
}

// Handler serves git and the API.
func (l *Local) Handler() http.Handler {
	routes, git := l.gitHubAPI(), l.Repo.Handler()
	if l.isGitLab {
		routes = l.gitLabAPI()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/api/") {
			git.ServeHTTP(w, r)
			return
		}
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.calls = append(l.calls, r.Method+" "+r.URL.Path)
		assert.False(l.t, time.Now().Before(l.notBefore), "%s %s ignores the rate limit", r.Method, r.URL)
		if _, pattern := routes.Handler(r); pattern == "" {
			l.t.Errorf("the API has no %s %s", r.Method, r.URL)
		}
		if l.instead == nil || !l.instead(w, r) {
			routes.ServeHTTP(w, r)
		}
	})
}

// Instead has answer take the requests for which it returns true.
func (l *Local) Instead(answer func(http.ResponseWriter, *http.Request) bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.instead = answer
}

// RateLimit is for Instead. Any request during the pause fails the test.
func (l *Local) RateLimit(w http.ResponseWriter, seconds int) {
	l.notBefore = time.Now().Add(time.Duration(seconds) * time.Second)
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
	w.WriteHeader(http.StatusTooManyRequests)
}

// Calls lists the requests to the API so far.
func (l *Local) Calls() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.calls)
}

// RepoURL implements Forge.
func (l *Local) RepoURL() string { return l.URL + "/acme/infra.git" }

// Secret implements Forge.
func (l *Local) Secret() map[string]string {
	switch {
	case l.isGitLab:
		return map[string]string{"url": l.URL, "type": "gitlab", "token": l.token}
	case l.AppKey == nil:
		return map[string]string{"url": l.URL, "type": "github", "token": l.token}
	}
	key, err := keyutil.MarshalPrivateKeyToPEM(l.AppKey)
	require.NoError(l.t, err)
	return map[string]string{"url": l.URL, "type": "github", "appID": "7", "privateKey": string(key)}
}

// SendHooksTo implements Forge. With no address, hooks are lost.
func (l *Local) SendHooksTo(url string) { l.hookURL = url }

func (l *Local) now() time.Time {
	if l.isGitLab {
		return time.Now().Truncate(time.Millisecond)
	}
	return time.Now().Truncate(time.Second)
}

// change edits a pull request, and announces that.
func (l *Local) change(number int64, note string, edit func(*pull)) {
	l.mutex.Lock()
	p := l.pulls[number-1]
	edit(p)
	p.updated = l.now()
	l.mutex.Unlock()
	if l.isGitLab {
		l.hook(gitLabHook(number, note))
	} else {
		l.hook(gitHubHook(number, note))
	}
}

// LastHook is when the latest hook was sent.
func (l *Local) LastHook() time.Time { return l.lastHook }

func (l *Local) hook(event string, payload fields) {
	l.lastHook = time.Now()
	if l.hookURL == "" {
		return
	}
	payload["repository"], payload["project"] = fields{"clone_url": l.RepoURL()}, fields{"git_http_url": l.RepoURL()}
	body, err := json.Marshal(payload)
	require.NoError(l.t, err)
	request, err := http.NewRequest(http.MethodPost, l.hookURL, bytes.NewReader(body))
	require.NoError(l.t, err)
	signature := hmac.New(sha256.New, []byte(HookSecret))
	signature.Write(body)
	request.Header = http.Header{
		"X-Github-Event": {event}, "X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", signature.Sum(nil))},
	}
	if l.isGitLab {
		request.Header = http.Header{"X-Gitlab-Event": {event}, "X-Gitlab-Token": {HookSecret}}
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(l.t, err)
	require.NoError(l.t, response.Body.Close())
	require.Equal(l.t, 2, response.StatusCode/100, response.Status)
}

func (l *Local) pushHook(branch string) {
	l.hook(map[bool]string{false: "push", true: "Push Hook"}[l.isGitLab], fields{"ref": "refs/heads/" + branch})
}

// Push implements Forge.
func (l *Local) Push(branch string, files map[string]string) string {
	commit := commitOn(l.Repo, branch, files)
	l.pushHook(branch)
	for _, p := range l.pulls {
		if p.branch == branch && !p.closed {
			l.change(p.number, "", func(p *pull) { p.versions = append(p.versions, version{commit, l.now()}) })
		}
	}
	return commit
}

func (l *Local) open(branch, base, author string) int64 {
	p := &pull{branch: branch, base: base, author: author, fork: author == Reader}
	p.versions = []version{{l.Git("rev-parse", branch), l.now()}}
	l.mutex.Lock()
	l.pulls = append(l.pulls, p)
	p.number = int64(len(l.pulls))
	l.mutex.Unlock()
	l.change(p.number, "", func(*pull) {})
	return p.number
}

// Open implements Forge.
func (l *Local) Open(branch string) int64 { return l.OpenOnto(branch, "main") }

// OpenOnto implements Forge.
func (l *Local) OpenOnto(branch, base string) int64 { return l.open(branch, base, Author) }

// Retarget implements Forge.
func (l *Local) Retarget(number int64, base string) {
	l.change(number, "", func(p *pull) { p.base = base })
}

// Fork implements Forge.
func (l *Local) Fork(files map[string]string) (number int64, branch, commit string) {
	commit = commitOn(l.Repo, "forked", files)
	return l.open("forked", "main", Reader), "forked", commit
}

func (l *Local) addComment(p *pull, user, text string) *comment {
	l.lastID++
	now := l.now()
	p.comments, p.updated = append(p.comments, &comment{Comment{l.lastID, text}, user, now, now}), now
	return p.comments[len(p.comments)-1]
}

// Say implements Forge.
func (l *Local) Say(number int64, user, text string) {
	l.change(number, text, func(p *pull) { l.addComment(p, user, text) })
}

// Tamper rewrites the Bot's comment, as anyone with write access can.
func (l *Local) Tamper(number int64, text string) {
	l.change(number, "", func(p *pull) {
		p.comments[slices.IndexFunc(p.comments, func(c *comment) bool { return c.user == Bot })].Body = text
	})
}

// Approve implements Forge. GitHub refuses the author's approval, and GitLab does not.
func (l *Local) Approve(number int64, user string) {
	l.change(number, "", func(p *pull) {
		if l.isGitLab || user != p.author {
			p.reviews = append(p.reviews, &review{user: user, commit: p.head(), time: l.now()})
		}
	})
}

// RequestChanges implements Forge.
func (l *Local) RequestChanges(number int64, user string) {
	l.change(number, "", func(p *pull) {
		p.reviews = append(p.reviews, &review{user: user, commit: p.head(), time: l.now(), objects: true})
	})
}

// Dismiss implements Forge.
func (l *Local) Dismiss(number int64, user string) {
	l.change(number, "", func(p *pull) {
		for _, r := range p.reviews {
			r.dismissed = r.dismissed || r.user == user
		}
	})
}

// Merge implements Forge. The push is announced first, while the pull request still looks open.
func (l *Local) Merge(number int64) (commit string) {
	at := l.now()
	l.Git("merge", "--quiet", "--no-ff", "--message", "Merge", l.pulls[number-1].branch)
	commit = l.Git("rev-parse", "HEAD")
	l.pushHook("main")
	l.change(number, "", func(p *pull) { p.closed, p.merged, p.mergeCommit = true, at, commit })
	return commit
}

// Close implements Forge.
func (l *Local) Close(number int64) { l.change(number, "", func(p *pull) { p.closed = true }) }

// Delete implements Forge. It sends no hook.
func (l *Local) Delete(number int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.pulls[number-1].closed, l.pulls[number-1].deleted = true, true
}

// Enqueue has GitHub's merge queue make a commit for a pull request.
func (l *Local) Enqueue(number int64) string {
	branch := fmt.Sprintf("gh-readonly-queue/main/pr-%d-%s", number, l.Git("rev-parse", "main"))
	commit := commitOn(l.Repo, branch, nil)
	l.hook("merge_group", fields{
		"action": "checks_requested", "merge_group": fields{"head_ref": "refs/heads/" + branch},
	})
	return commit
}

// Comments implements Forge.
func (l *Local) Comments(number int64) (own []Comment) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, c := range l.pulls[number-1].comments {
		if c.user == Bot {
			own = append(own, c.Comment)
		}
	}
	return own
}

// Statuses are all the states that a commit has had.
func (l *Local) Statuses(commit string) []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.statuses[commit])
}

// Status implements Forge.
func (l *Local) Status(commit string) string {
	states := append([]string{""}, l.Statuses(commit)...)
	return states[len(states)-1]
}

// ApplyStatus implements Forge.
func (l *Local) ApplyStatus(commit string) string { return l.Status(commit + ofApplies) }

package forges

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

// request is one call of the API.
type request struct {
	*http.Request
	w    http.ResponseWriter
	sent fields
	// pull is the one that the path names.
	pull *pull
}

func (r request) text(key string) string {
	text, _ := r.sent[key].(string)
	return text
}

// route answers with the JSON of what answer returns, or with the status if that is a number.
func (l *Local) route(
	mux *http.ServeMux, pattern string, authorized func(*http.Request) bool, answer func(request) any,
) {
	mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		call, result := request{Request: r, w: w}, any(http.StatusNotFound)
		_ = json.NewDecoder(r.Body).Decode(&call.sent) // A GET has no body.
		number, err := strconv.Atoi(r.PathValue("number"))
		if err == nil && number >= 1 && number <= len(l.pulls) && !l.pulls[number-1].deleted {
			call.pull = l.pulls[number-1]
		}
		if !authorized(r) {
			result = http.StatusUnauthorized
		} else if err != nil || call.pull != nil {
			result = answer(call)
		}
		w.Header().Set("Content-Type", "application/json")
		if status, isStatus := result.(int); isStatus {
			w.WriteHeader(status)
			result = fields{"message": "the body is never shown"}
		}
		assert.NoError(l.t, json.NewEncoder(w).Encode(result))
	})
}

// paged gives at most 100 items, and says where the rest are in both forges' ways.
func paged[T any](r request, items []T, usualSize int, describe func(T) fields) []fields {
	query := r.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	page, size = max(page, 1), min(cmp.Or(size, usualSize), 100)
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		r.w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.EscapedPath(),
			query.Encode()))
		r.w.Header().Set("X-Next-Page", query.Get("page"))
	}
	described := []fields{}
	for _, item := range items[min((page-1)*size, len(items)):min(page*size, len(items))] {
		described = append(described, describe(item))
	}
	return described
}

func (l *Local) openPulls() []*pull {
	open := slices.DeleteFunc(slices.Clone(l.pulls), func(p *pull) bool { return p.closed })
	slices.SortFunc(open, func(a, b *pull) int { return b.updated.Compare(a.updated) })
	return open
}

// putComment refuses a body past the limit, and the edit of another's comment.
func (l *Local) putComment(r request, limit int, describe func(*comment) fields) any {
	body := r.text("body")
	if !assert.LessOrEqual(l.t, utf8.RuneCountInString(body), limit) {
		return http.StatusUnprocessableEntity
	}
	assert.NotRegexp(l.t, `(^|[\r\n])\s*/`, body, "such a line runs as a quick action")
	if r.Method == http.MethodPost {
		return describe(l.addComment(r.pull, Bot, body))
	}
	for _, p := range l.pulls {
		for _, c := range p.comments {
			if strconv.FormatInt(c.ID, 10) == r.PathValue("comment") && assert.Equal(l.t, Bot, c.user) {
				c.Body, c.updated = body, l.now()
				return describe(c)
			}
		}
	}
	return http.StatusNotFound
}

const ofApplies = "/apply"

func (l *Local) putStatus(r request, name, state string, descriptionLimit int) any {
	commit := r.PathValue("commit")
	if !assert.NotEmpty(l.t, state) || !assert.Regexp(l.t, `^magos/[a-z0-9-]+(/apply)?$`, name) ||
		!assert.LessOrEqual(l.t, utf8.RuneCountInString(r.text("description")), descriptionLimit) ||
		!assert.Less(l.t, len(l.statuses[commit]), 1000) {
		return http.StatusUnprocessableEntity
	}
	l.named[[2]string{commit, name}] = state
	if previews, isOfApplies := strings.CutSuffix(name, ofApplies); isOfApplies &&
		l.named[[2]string{commit, previews}] != "" {
		commit += ofApplies
	}
	l.statuses[commit] = append(l.statuses[commit], state)
	return fields{}
}

func orNull(moment time.Time) any {
	if moment.IsZero() {
		return nil
	}
	return moment
}

package fleet

import (
	"net/http"
	"strings"

	"github.com/magos-serverless/magos/shared/platform/routes"
)

// Requests are calls to the API server, each written like "workspace GET runs" or "gitpush LIST secrets".
type Requests []string

func describe(account string, request *http.Request) string {
	verb, segments := request.Method, strings.Split(request.URL.Path, "/")
	resource := segments[len(segments)-1:]
	if _, scoped, ok := strings.Cut(request.URL.Path, "/namespaces/"); ok && strings.Contains(scoped, "/") {
		resource = strings.Split(scoped, "/")[1:]
	}
	if verb == http.MethodGet && len(resource) == 1 {
		verb = "LIST"
	}
	return strings.TrimPrefix(account, routes.Account("")) + " " + verb + " " + resource[0]
}

// Reads counts the gets and lists.
func (r Requests) Reads() (count int) {
	for _, request := range r {
		if strings.Contains(request, " GET ") || strings.Contains(request, " LIST ") {
			count++
		}
	}
	return count
}

// Writes counts the rest, refused ones included.
func (r Requests) Writes() int { return len(r) - r.Reads() }

// Tally counts each kind of request.
func (r Requests) Tally() map[string]int {
	tally := map[string]int{}
	for _, request := range r {
		tally[request]++
	}
	return tally
}

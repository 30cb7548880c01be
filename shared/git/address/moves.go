package address

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

const maxMoves = 3

// moves are the answers with which a forge leads to a repository that has been renamed or transferred.
var moves = []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}

// FollowMoves sends a request, and repeats it whole wherever the answer leads within the same API. Any other redirect
// is returned as it is, so that a token goes nowhere else.
func FollowMoves(transport http.RoundTripper, request *http.Request, apiURL string) (*http.Response, error) {
	for count := 0; ; count++ {
		response, err := transport.RoundTrip(request)
		if err != nil || count == maxMoves || !slices.Contains(moves, response.StatusCode) {
			return response, err
		}
		target, err := response.Location()
		canRepeat := request.Body == nil || request.GetBody != nil
		if err != nil || !canRepeat || !isWithin(target, apiURL) {
			return response, nil
		}
		_ = response.Body.Close() // Nothing in it is needed.
		request = request.Clone(request.Context())
		if request.URL = target; request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func isWithin(target *url.URL, apiURL string) bool {
	base, err := url.Parse(apiURL)
	return err == nil && target.Scheme == base.Scheme && strings.EqualFold(target.Host, base.Host) &&
		strings.HasPrefix(path.Clean(target.Path), strings.TrimRight(base.Path, "/")+"/")
}

package forgeapi

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/magos-serverless/magos/shared/git/address"
)

const (
	maxAnswerBytes = 32 << 20
	usualPause     = time.Minute
	longestPause   = time.Hour
)

// StatusError is an answer other than a success.
type StatusError struct {
	Status int
	// Pause is set when a rate limit was met.
	Pause time.Duration
}

func (r *StatusError) Error() string {
	remedy := map[int]string{
		http.StatusUnauthorized: ": check the forge Secret's token",
		http.StatusForbidden:    ": the forge Secret's account lacks a right",
		http.StatusNotFound:     ": check the forge Secret's type and apiURL, and that its account sees the repository",
	}[r.Status]
	if r.Status/100 == 3 {
		remedy = ": it leads out of its API, so check repoURL and the forge Secret's apiURL"
	} else if r.Pause > 0 {
		remedy = ": its rate limit is reached"
	}
	return fmt.Sprintf("the forge answered %d%s", r.Status, remedy)
}

// Answered reports a StatusError with this status that is no rate limit.
func Answered(err error, status int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && refusal.Status == status && refusal.Pause == 0
}

// IsBarred reports a lack of rights, which a forge may also answer as if the thing did not exist.
func IsBarred(err error) bool {
	return Answered(err, http.StatusForbidden) || Answered(err, http.StatusNotFound)
}

// PauseAfter is how long the forge asked to be left alone, or zero.
func PauseAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Pause
	}
	return 0
}

// paused spares the forge the calls for other pull requests, for as long as this process lives.
var paused = cache.NewExpiring()

// transport turns every refusal into one error, before any of the three clients can read, repeat or follow it.
type transport struct {
	next            http.RoundTripper
	apiURL, account string
}

func newHTTPClient(forge address.Forge) (*http.Client, error) {
	next, err := forge.Transport()
	if err != nil {
		return nil, err
	}
	next.IdleConnTimeout = 5 * time.Second
	account := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, forge.APIURL, forge.Password, forge.App)))
	return &http.Client{Transport: transport{next, forge.APIURL, account}, Timeout: CallTimeout}, nil
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if until, found := paused.Get(t.account); found {
		return nil, &StatusError{http.StatusTooManyRequests, max(time.Until(until.(time.Time)), time.Second)}
	}
	response, err := address.FollowMoves(t.next, request, t.apiURL)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
		return response, nil
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1024)) // It only helps to tell a rate limit.
	pause := pauseOf(response.StatusCode, response.Header, string(body), time.Now())
	refusal := &StatusError{response.StatusCode, pause}
	if refusal.Pause > 0 {
		paused.Set(t.account, time.Now().Add(refusal.Pause), refusal.Pause)
	}
	return nil, refusal
}

func pauseOf(status int, header http.Header, body string, now time.Time) time.Duration {
	var pause time.Duration
	seconds, unreadable := strconv.Atoi(header.Get("Retry-After"))
	reset, _ := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64) // Without it the least pause holds.
	switch {
	case status != http.StatusForbidden && status != http.StatusTooManyRequests:
		return 0
	case unreadable == nil:
		pause = time.Duration(seconds) * time.Second
	case header.Get("X-Ratelimit-Remaining") == "0":
		pause = time.Unix(reset, 0).Sub(now)
	case status == http.StatusTooManyRequests || strings.Contains(body, "rate limit"):
		pause = usualPause
	default:
		return 0
	}
	return min(max(pause, time.Second), longestPause)
}

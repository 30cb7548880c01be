package console

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/magos-serverless/magos/shared/operate"
)

// badRequest is input that no page of ours would send.
type badRequest string

func (b badRequest) Error() string { return string(b) }

type problem struct {
	Message string
	// Detail is the error in the program's own words, for whoever looks into an outage.
	Detail string
	// Retry is this page again, and Back the one that led here.
	Retry, Back string
}

func (v *visit) showError(err error) {
	status, heading := http.StatusBadGateway, "The API server did not answer as expected"
	shown := problem{Message: sentence(err), Back: cameFrom(v.r)}
	switch {
	case is[badRequest](err) || is[operate.InvalidRequest](err) || apierrors.IsInvalid(err):
		status, heading = http.StatusBadRequest, "That request makes no sense"
	case is[operate.InapplicableRequest](err) || apierrors.IsConflict(err):
		status, heading = http.StatusConflict, "Nothing was changed"
	case is[operate.Undecided](err):
		status, heading = http.StatusGatewayTimeout, "It is not known yet"
	case is[operate.Missing](err) || apierrors.IsNotFound(err):
		status, heading = http.StatusNotFound, "Not found"
	case apierrors.IsForbidden(err):
		status, heading = http.StatusForbidden, "You may not do that"
	case operate.IsOutage(err):
		heading, shown.Detail = "The API server is not answering", err.Error()
		if v.r.Method != http.MethodGet {
			shown.Message += " It is not known whether your request was carried out, so look before you repeat it."
		}
	}
	p := page{Title: heading, Data: &shown}
	if v.r.Method == http.MethodGet && status != http.StatusBadRequest {
		shown.Retry, shown.Back = returnTo(v.r), ""
		if retried, _, _ := strings.Cut(shown.Retry, "?"); retried == v.r.URL.Path && !v.r.Form.Has("format") {
			p.Poll, p.Pause = shown.Retry, whileIdle
		}
	}
	v.show(status, "error", p)
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

var missingRight = regexp.MustCompile(
	`cannot (\w+) resource "([^"]+)" in API group "[^"]*"(?: in the namespace "([^"]+)")?`)

// sentence puts an error into plain words. The start of one of ours stays as it is, since it is often a name.
func sentence(err error) string {
	if err == nil {
		return ""
	}
	if operate.IsOutage(err) {
		return "The Kubernetes API server cannot be reached, or is failing."
	}
	if right := missingRight.FindStringSubmatch(err.Error()); right != nil && apierrors.IsForbidden(err) {
		where := "all namespaces"
		if right[3] != "" {
			where = "namespace " + right[3]
		}
		return "Your Kubernetes user may not " + right[1] + " " + right[2] + " in " + where + "."
	}
	return strings.TrimSuffix(err.Error(), ".") + "."
}

// remark is why a part of a page is missing. A lack of rights is normal, and is not shown as a fault.
type remark struct {
	Text  string
	Fault bool
}

func remarkOn(err error) *remark {
	if err == nil {
		return nil
	}
	return &remark{Text: sentence(err), Fault: !apierrors.IsForbidden(err)}
}

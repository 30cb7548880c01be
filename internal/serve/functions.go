package serve

import (
	"net/http"

	"github.com/magos-serverless/magos/internal/function"
)

// handlers are the functions that receive events.
var handlers = map[string]func(function.Env) function.Handler{}

var newWebhook = func(function.Env) http.Handler { return http.NotFoundHandler() }

// Package console is the function that serves the web pages in a cluster.
package console

import (
	"fmt"
	"net/http"

	"github.com/kelseyhightower/envconfig"

	"github.com/magos-serverless/magos/internal/console"
	"github.com/magos-serverless/magos/internal/kube"
)

// New reads the MAGOS_CONSOLE_* settings. It takes no function.Env, whose client would act as the function's own account.
func New() (http.Handler, error) {
	var options console.Options
	if err := envconfig.Process("magos_console", &options); err != nil {
		return nil, fmt.Errorf("read settings: %w", err)
	}
	config, err := kube.LoadConfig("")
	if err != nil {
		return nil, err
	}
	config.UserAgent = "magos-console"
	return console.NewCluster(config, options)
}

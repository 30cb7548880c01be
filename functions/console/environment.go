package console

import (
	"fmt"
	"net/http"

	"github.com/kelseyhightower/envconfig"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

// FromEnvironment reads the MAGOS_CONSOLE_* settings. It takes no function.Env, whose client would act as the
// function's own account.
func FromEnvironment() (http.Handler, error) {
	var options Options
	if err := envconfig.Process("magos_console", &options); err != nil {
		return nil, fmt.Errorf("read settings: %w", err)
	}
	config, err := kube.LoadConfig("")
	if err != nil {
		return nil, err
	}
	config.UserAgent = "magos-console"
	return NewCluster(config, options)
}

package console

import (
	"cmp"
	"fmt"
	"net/http"
	"os"

	"github.com/kelseyhightower/envconfig"

	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// FromEnvironment reads the MAGOS_CONSOLE_* settings. It takes no host.Env, whose client a page could use by mistake.
func FromEnvironment() (http.Handler, error) {
	var options Options
	if err := envconfig.Process("magos_console", &options); err != nil {
		return nil, fmt.Errorf("read settings: %w", err)
	}
	config, err := kube.LoadConfig("")
	if err != nil {
		return nil, err
	}
	if err := egress.Adopt(config.Host); err != nil {
		return nil, err
	}
	options.SystemNamespace = cmp.Or(os.Getenv("MAGOS_SYSTEM_NAMESPACE"), settings.InstallNamespace)
	config.UserAgent = "magos-console"
	return newCluster(config, options)
}

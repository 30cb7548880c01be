// Package harness runs local mode inside a test process: one real cluster for a package, and a namespace for each test.
package harness

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/magos-serverless/magos/internal/local"
	"github.com/magos-serverless/magos/internal/standalone"
	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// Options shape a package's cluster. The zero value runs everything.
type Options struct {
	// NoFunctions leaves out the functions, the relay and the webhook.
	NoFunctions bool
	// Only, when set, names the functions that the relay delivers to.
	Only []string
	// NoKubelet leaves pods Pending.
	NoKubelet bool
	// MakesPackages keeps tool packages in the cluster's folder, as local mode does.
	MakesPackages bool
	// Programs adds to, or replaces, what the kubelet runs for the first word of a container's command.
	Programs map[string][]string
	// Settings may change the settings. They start with both engines, the provider mirror, and drift checks an hour
	// apart.
	Settings func(*settings.Settings)
	// Tick and Sweep are the pings' periods: by default three seconds, and an hour so that no sweep hides a missing
	// event.
	Tick, Sweep time.Duration
	// Manifests are applied once the cluster is up.
	Manifests [][]byte
	// APIServerFlags are added to the API server's own.
	APIServerFlags []string
}

// shared is the package's one cluster.
var shared struct {
	cluster  *local.Cluster
	settings settings.Settings
	recorder
}

// Main is the whole of a package's TestMain.
func Main(m *testing.M, options Options) {
	// The tests often wait, and a busy API server spends less on each request, so far more run at once than there are
	// cores.
	_ = flag.Set("test.parallel", strconv.Itoa(runtime.NumCPU()+8))
	flag.Parse()
	code, err := run(m, options)
	if err != nil {
		fmt.Fprintln(os.Stderr, "harness:", err)
	}
	os.Exit(code)
}

func run(m *testing.M, options Options) (code int, err error) {
	slog.SetDefault(telemetry.NewLogger(&shared.recorder, slog.LevelDebug))
	dir, err := os.MkdirTemp("", "magos-test-")
	if err != nil {
		return 1, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	// With an empty mirror, an engine that is not installed fails without a request leaving the machine.
	emptyMirror := httptest.NewServer(http.NotFoundHandler())
	defer emptyMirror.Close()
	if shared.settings, err = testSettings(options, dir, emptyMirror.URL); err != nil {
		return 1, err
	}
	setup := local.Options{
		Dir: dir, Progress: io.Discard, Disposable: true, Configure: shared.countRequests,
		APIServerFlags: options.APIServerFlags,
	}
	if !options.NoKubelet {
		if setup.Programs, err = programs(options); err != nil {
			return 1, err
		}
	}
	if !options.NoFunctions {
		shared.only = options.Only
		setup.Functions = &standalone.Options{
			Settings: shared.settings, Pings: pings(options), Sink: shared.sink, Intercept: shared.intercept,
			Manner: relay.LikeEventing,
		}
	}
	if shared.cluster, err = local.Start(context.Background(), setup); err != nil {
		return 1, err
	}
	defer shared.cluster.Stop()
	if err := apply(context.Background(), options.Manifests); err != nil {
		return 1, err
	}
	return m.Run(), nil
}

func testSettings(options Options, dir, engineMirror string) (s settings.Settings, err error) {
	if s, err = settings.FromEnvironment(); err != nil {
		return s, err
	}
	if s.ToolDir, err = testtools.FindToolDir(); err != nil {
		return s, err
	}
	if s.ProviderMirror, err = testtools.FindProviderMirror(); err != nil {
		return s, err
	}
	s.DriftInterval, s.DriftIntervalIsDefault, s.LocalRepositories = time.Hour, false, true
	s.TerraformMirrorURL, s.OpentofuMirrorURL = engineMirror, engineMirror
	if options.MakesPackages {
		s.ToolPackageDir = dir
	}
	if options.Settings != nil {
		options.Settings(&s)
	}
	return s, nil
}

func programs(options Options) (map[string][]string, error) {
	programs := map[string][]string{}
	maps.Copy(programs, options.Programs)
	if programs[runprotocol.Command] != nil {
		return programs, nil
	}
	runner, err := testtools.Compile("./cmd/runner")
	// The cores are busy anyway, so a pod's further threads would only spin.
	programs[runprotocol.Command] = []string{"env", testtools.CollectorPace(), "GOMAXPROCS=1", runner}
	return programs, err
}

func pings(options Options) []routes.Ping {
	pings := slices.Clone(routes.Pings)
	for i := range pings {
		if pings[i].Period = cmp.Or(options.Tick, 3*time.Second); pings[i].Sweep {
			pings[i].Period = cmp.Or(options.Sweep, time.Hour)
		}
	}
	return pings
}

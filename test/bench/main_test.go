//go:build bench

// Package bench_test measures the product against its targets. Run it with `make bench`.
// A missed target is reported and fails nothing; a wrong result does.
package bench_test

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

var repeats = flag.Int("repeats", 3, "how often to repeat a measurement that takes seconds")

// table holds the lines of the report.
var table []string

func TestMain(m *testing.M) {
	slog.SetDefault(telemetry.NewLogger(io.Discard, slog.LevelInfo))
	load, _ := os.ReadFile("/proc/loadavg")
	code := m.Run()
	fmt.Printf("\n%s/%s, %d CPUs, %s, load %.4s at the start\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(),
		runtime.Version(), load)
	fmt.Printf("| Row | Measure | Result | Baseline | Target | |\n|---|---|---|---|---|---|\n%s\n",
		strings.Join(table, "\n"))
	os.Exit(code)
}

// TestRows gives each row a control plane of its own.
func TestRows(t *testing.T) {
	t.Run("new", newWorkspace)
	t.Run("push", push)
	t.Run("burst", burst)
	t.Run("fanout", fanOut)
	t.Run("large", large)
	t.Run("people", people)
	t.Run("inventory", searchInventory)
	t.Run("start", start)
	t.Run("runner", runner)
	t.Run("applied", applied)
	t.Run("aws", aws)
	t.Run("bloat", bloat)
	t.Run("silent", silent)
	t.Run("preview", preview)
}

// line is one figure. Without a target it has no verdict.
type line struct {
	measure, result, baseline, target string
	met                               bool
}

func report(t *testing.T, l line) {
	verdict := map[bool]string{true: "met", false: "**missed**"}[l.met]
	if l.target == "" {
		verdict = ""
	}
	row := strings.Split(t.Name(), "/")[1]
	table = append(table,
		fmt.Sprintf("| `%s` | %s | %s | %s | %s | %s |", row, l.measure, l.result, l.baseline, l.target, verdict))
	t.Log(table[len(table)-1])
}

// reportRatio reports the median of some times, which may be at most limit times that of the baseline's.
func reportRatio(
	t *testing.T, measure string, times []time.Duration, baseline string, baselineTimes []time.Duration, limit float64,
) {
	t.Logf("%s: %v; %s: %v", measure, times, baseline, baselineTimes)
	ratio := float64(median(times)) / float64(median(baselineTimes))
	report(t, line{
		measure, fmt.Sprintf("%s, %.2fx", show(times), ratio), baseline + ": " + show(baselineTimes),
		fmt.Sprintf("%gx", limit), ratio <= limit,
	})
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// show prints a median.
func show(times []time.Duration) string {
	switch middle := median(times); {
	case middle >= time.Second:
		return fmt.Sprintf("%.1f s", middle.Seconds())
	case middle >= 100*time.Millisecond:
		return fmt.Sprintf("%d ms", middle.Milliseconds())
	default:
		return fmt.Sprintf("%.1f ms", middle.Seconds()*1000)
	}
}

func timeOf(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

package programs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

type object = map[string]any

// shipped decodes a part of the chart's object of a kind and a name.
func shipped(t *testing.T, kind, name string, part func(object) any, into any) {
	objects, err := manifests.RenderChart(t,
		"{install: standalone, monitoring: {rules: true, podMonitor: true, dashboard: true}}")
	require.NoError(t, err)
	for _, found := range objects.OfKind(kind) {
		if found.GetName() == name {
			text, isText := part(found.Object).(string)
			if !isText {
				text = encoded(t, part(found.Object))
			}
			require.NoError(t, yaml.Unmarshal([]byte(text), into))
			return
		}
	}
	require.Fail(t, "the chart has no "+kind+" "+name)
}

func encoded(t *testing.T, value any) string {
	text, err := yaml.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// promtool checks rules, and runs its own tests of them.
func promtool(t *testing.T, rules any, tests ...object) {
	dir := t.TempDir()
	ruleFile, testFile := filepath.Join(dir, "rules.yaml"), filepath.Join(dir, "tests.yaml")
	require.NoError(t, os.WriteFile(ruleFile, []byte(encoded(t, rules)), 0o600))
	require.NoError(t, os.WriteFile(testFile,
		[]byte(encoded(t, object{"rule_files": []string{ruleFile}, "tests": tests})), 0o600))
	run(t, testtools.Path(t, "promtool"), "check", "rules", ruleFile)
	run(t, testtools.Path(t, "promtool"), "test", "rules", testFile)
}

// timeline has a sample for each minute. value gets what was exported, and returns false for a minute without one.
func timeline(s series, minutes int, value func(name string, minute int) (float64, bool)) (input []object) {
	for name := range s {
		var values []string
		for minute := range minutes + 1 {
			if v, reported := value(name, minute); reported {
				values = append(values, fmt.Sprintf("%.0f", v))
			} else {
				values = append(values, "_")
			}
		}
		input = append(input, object{"series": name, "values": strings.Join(values, " ")})
	}
	return input
}

// aged is what the same Workspaces export some minutes later. promtool's clock starts at zero.
func (s series) aged(name string, minute int) float64 {
	switch {
	case strings.Contains(name, "timestamp"):
		return float64(60 * minute)
	case strings.Contains(name, "oldest_wait") && s[name] > 0:
		return float64(60*minute + 1)
	default:
		return s[name]
	}
}

func isPushed(name string, minute int) bool { return minute%5 == 0 || strings.Contains(name, `"tick"`) }

// firing expects exactly these alerts, given as "name project".
func firing(namespace string, minute int, alerts ...string) object {
	samples := []object{}
	for _, alert := range alerts {
		labels := fmt.Sprintf("{alertname=%q}", alert)
		if name, project, has := strings.Cut(alert, " "); has {
			labels = fmt.Sprintf("{alertname=%q,namespace=%q,project=%q}", name, namespace, project)
		}
		samples = append(samples, object{"labels": labels, "value": 1})
	}
	return object{
		"expr":      `count by (alertname, namespace, project) (ALERTS{alertstate="firing"})`,
		"eval_time": fmt.Sprint(minute, "m"), "exp_samples": samples,
	}
}

func testAlerts(t *testing.T, namespace string, troubled, mended series) {
	var rules object
	shipped(t, "PrometheusRule", "magos", func(o object) any { return o["spec"] }, &rules)
	const day, repair, end = 24 * 60, 90, 105
	lasting := []string{
		"MagosWorkspacesFailed failed", "MagosRunnersScarce queued", "MagosWorkspacesDrifted drifted",
		"MagosWorkspaceWaiting waiting", "MagosApprovalOverdue approval", "MagosPlanFrozen frozen",
	}
	dead := []string{"MagosTickStopped", "MagosSweepStopped"}
	assert.Equal(t, len(lasting)+len(dead), strings.Count(encoded(t, rules), "alert: "), "each rule is tested")
	scenario := func(input []object, expected ...object) object {
		return object{"interval": "1m", "input_series": input, "promql_expr_test": expected}
	}
	at := func(minute int, alerts ...string) object { return firing(namespace, minute, alerts...) }
	waitedFor := func(minutes int) []object {
		return timeline(troubled, end, func(name string, minute int) (float64, bool) {
			if strings.Contains(name, "oldest_wait") {
				return troubled.aged(name, minutes+minute), isPushed(name, minute)
			}
			return troubled.aged(name, minute), isPushed(name, minute)
		})
	}
	stops := []object{at(37), at(39, dead[0]), at(49, dead[0]), at(51, dead...), at(120, dead...)}
	promtool(t, rules,
		scenario(timeline(troubled, end, func(name string, minute int) (float64, bool) {
			if minute >= repair {
				return mended.aged(name, minute), isPushed(name, minute)
			}
			return troubled.aged(name, minute), isPushed(name, minute)
		}), at(14), at(16, lasting[:1]...), at(46, lasting[:2]...), at(61, lasting[:3]...), at(76, lasting[:4]...),
			at(repair-1, lasting[:4]...), at(repair), at(end)),
		scenario(waitedFor(day-60), at(74, lasting[:4]...), at(76, lasting[:5]...)),
		scenario(waitedFor(3*day-60), at(74, lasting[:5]...), at(76, lasting...)),
		// The pings stop after 30 minutes. The functions then push nothing, and a scrape repeats the last time.
		scenario(timeline(mended, 120, func(name string, minute int) (float64, bool) {
			return mended.aged(name, minute), minute <= 30 && isPushed(name, minute)
		}), stops...),
		scenario(timeline(mended, 120, func(name string, minute int) (float64, bool) {
			return mended.aged(name, min(minute, 30)), true
		}), stops...),
		// Nobody has ever reported.
		scenario(nil, at(2), at(9, dead...)))

	runbook, err := os.ReadFile(filepath.Join(testtools.Root(t), "docs", "guides", "runbook.md"))
	require.NoError(t, err)
	headings := strings.Split(strings.ReplaceAll(strings.ToLower(string(runbook)), " ", "-"), "\n")
	links := regexp.MustCompile(`runbook_url: \S+/docs/guides/runbook.md#(\S+)`).
		FindAllStringSubmatch(encoded(t, rules), -1)
	assert.Len(t, links, len(lasting)+len(dead))
	for _, link := range links {
		assert.Contains(t, headings, "###-"+link[1])
	}
}

// testDashboard has each panel's query find something among the exported series.
func testDashboard(t *testing.T, namespace string, exported series) {
	var dashboard struct {
		Panels     []struct{ Targets []struct{ Expr string } }
		Templating struct {
			List []struct{ Type, Query string }
		}
	}
	shipped(t, "ConfigMap", "magos-dashboard", func(o object) any { return o["data"].(object)["magos.json"] },
		&dashboard)
	var queries []string
	for _, panel := range dashboard.Panels {
		require.NotEmpty(t, panel.Targets)
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	require.NotEmpty(t, queries)
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			labelValues := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`)
			queries = append(queries, labelValues.ReplaceAllString(variable.Query, `count by ($2) ($1)`))
		}
	}
	names := map[string]bool{}
	for name := range exported {
		names[name[:strings.Index(name, "{")]] = true
	}
	var records, expected []object
	for i, query := range queries {
		for _, name := range regexp.MustCompile(`magos_\w+`).FindAllString(query, -1) {
			assert.Contains(t, names, name, query)
		}
		query = strings.NewReplacer("$namespace", namespace, "$project", ".*").Replace(query)
		records = append(records, object{"record": fmt.Sprint("query", i), "expr": "count(" + query + ") > bool 0"})
		expected = append(expected, object{
			"expr": fmt.Sprintf("sum(query%d)", i), "eval_time": "1m",
			"exp_samples": []object{{"labels": "{}", "value": 1}},
		})
	}
	input := timeline(exported, 1, func(name string, minute int) (float64, bool) {
		return exported.aged(name, minute), true
	})
	promtool(t, object{"groups": []object{{"name": "dashboard", "rules": records}}},
		object{"interval": "1m", "input_series": input, "promql_expr_test": expected})
}

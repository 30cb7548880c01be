//go:build e2e && timing

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// TestTimingOfWaking reports how long an event takes from zero pods, beside an empty Go function.
func TestTimingOfWaking(t *testing.T) {
	const rounds = 9
	c := connect(t)
	acceptEventingKinds(t)
	install(t, "knative")
	kubectl(t, "-n", system, "create", "-f", "/run/config/empty-function.yaml")
	kubectl(t, "-n", system, "wait", "--for=condition=Ready", "--timeout="+patience.String(), "ksvc", "--all")

	// The Workspace does not exist, so the function answers after its first read of the API server.
	hint := relay.ObjectEvent(c.config.Host, routes.Sources[0], api.GroupVersion.WithKind("Workspace"),
		kube.Change{Verb: "update", Namespace: "default", Name: "absent", Object: []byte("{}")})
	order, took := []string{"empty", routes.Workspace}, map[string][]time.Duration{}
	for range rounds {
		c.awaitZero(t)
		for _, name := range order {
			began := time.Now()
			require.NoError(t, relay.Post(nil, functionURL(name))(background, hint))
			took[name] = append(took[name], time.Since(began).Round(time.Millisecond))
			eventually(t, "the start is over", func(t *assert.CollectT) {
				assert.Equal(t, "Running", string(c.functionPods(t, name)[0].Status.Phase))
			})
		}
		slices.Reverse(order)
	}
	ours, empty := median(took[routes.Workspace]), median(took["empty"])
	t.Logf("medians: workspace %v, empty %v, ratio %.2f; all: %v", ours, empty, float64(ours)/float64(empty), took)
	kubectl(t, "-n", system, "delete", "-f", "/run/config/empty-function.yaml")
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// TestTimingAtRest reports for how much of two drift intervals each function has a pod, with ten idle Workspaces.
func TestTimingAtRest(t *testing.T) {
	const workspaces, interval = 10, 3 * time.Minute
	c := connect(t)
	kubectl(t, "-n", "knative-serving", "patch", "configmap", "config-autoscaler", "-p",
		`{"data": {"stable-window": "60s", "scale-to-zero-grace-period": "30s"}}`) // Knative's defaults.
	acceptEventingKinds(t)
	install(t, "knative")
	await(t, "--for=condition=Ready", "ksvc", "--all")
	broker := c.startEventing(t)
	var stories []*story
	for range workspaces {
		s := c.newStory(t, "idle")
		s.begin(t, moduleOf(`"one"`))
		kubectl(t, "-n", s.namespace, "annotate", "workspace", workspaceName, api.AnnotationReconcileInterval+"-")
		stories = append(stories, s)
	}
	for _, ping := range routes.Pings {
		broker.pingEvery(t, ping)
	}
	awaitRun := func(number int64) {
		for _, s := range stories {
			eventually(t, "a drift check", func(t *assert.CollectT) {
				run := s.workspace(t).Status.Run
				assert.True(t, run != nil && run.Number >= number && !run.Open())
			})
		}
	}
	awaitRun(2) // The first check brings the later ones into step.
	samples, up := 0, map[string]int{}
	for end := time.Now().Add(2 * interval); time.Now().Before(end); samples++ {
		for _, pod := range c.functionPods(t) {
			if pod.DeletionTimestamp == nil {
				up[pod.Labels["serving.knative.dev/service"]]++
			}
		}
		time.Sleep(time.Second)
	}
	for _, s := range stories {
		require.GreaterOrEqual(t, s.workspace(t).Status.Run.Number, int64(3), "the checks went on")
	}
	t.Logf("of %d samples, those with a pod: %v", samples, up)
	broker.stop()
	run(t, "", "helm", "uninstall", "magos", "--namespace", system)
}

// TestTimingOfPackages reports the time from a Job's creation to the engine's plan, with the AWS provider as a
// package and with no provider. The module uses no resource of it, so it is never configured.
func TestTimingOfPackages(t *testing.T) {
	c := connect(t)
	unpacked, err := testtools.FindAWSProviderMirror()
	require.NoError(t, err)
	sources := c.serveToolSources(t, unpacked, "aws", testtools.AWSProviderVersion)
	install(t, "standalone", sources.helmFlags()...)
	c.awaitStandalone(t)
	const needsAWS = "terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\" }\n  }\n}\n"
	bare, packaged := c.newStory(t, "bare"), c.newStory(t, "aws")
	bare.begin(t, moduleOf("1"))
	packaged.repo.Commit(map[string]string{"versions.tf": needsAWS})
	sources.beginAndPackage(t, packaged, moduleOf("1"))
	bare.awaitApplied(t, "1")

	value := 1
	compare := func(how string) {
		var with, without []time.Duration
		for range 4 { // The first pulls the image.
			value++
			with, without = append(with, packaged.timeToPlan(t, value)), append(without, bare.timeToPlan(t, value))
		}
		require.Equal(t, api.FromPackage, packaged.workspace(t).Status.Footprint.Tools[0].From)
		t.Logf("%s: %v; no provider: %v; all: %v, %v", how, median(with[1:]), median(without[1:]), with, without)
	}
	editor := toolpackage.Editor{Client: c.client, Namespace: system}
	require.NoError(t, editor.NoteVolumesWork(background, time.Time{}))
	compare("a copy")
	require.NoError(t, editor.NoteVolumesWork(background, time.Now()))
	compare("a volume")
}

// timeToPlan takes the Job's creation from the audit log, and the plan's start from the node's processes.
func (s *story) timeToPlan(t *testing.T, value int) time.Duration {
	s.push(t, map[string]string{"main.tf": moduleOf(fmt.Sprint(value))})
	require.Eventually(t, func() bool {
		return slices.ContainsFunc(program.Descendants(1), func(pid int) bool {
			return strings.Contains(program.CommandLine(pid), "tofu plan ")
		})
	}, patience, 20*time.Millisecond)
	began := time.Now()
	jobs := slices.DeleteFunc(writes(t), func(w write) bool {
		return !w.createsJobIn(s.namespace) || w.RequestReceivedTimestamp.After(began)
	})
	s.awaitApplied(t, fmt.Sprint(value))
	return began.Sub(jobs[len(jobs)-1].RequestReceivedTimestamp).Round(10 * time.Millisecond)
}

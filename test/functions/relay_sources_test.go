package functions_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
)

// listener notes each event as "source kind name verb", or as "source name" when it is about another namespace.
type listener struct {
	*harness.H
	mutex  sync.Mutex
	lines  []string
	bodies strings.Builder
}

func listen(h *harness.H, namespaceSelector string) *listener {
	l := &listener{H: h}
	settings := h.Settings
	settings.NamespaceSelector = namespaceSelector
	sources, err := relay.NewSources(h.AsFunction("events"), settings, func(_ context.Context, e event.Event) error {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		line := routes.Attribute(e, routes.SourceExtension)
		if namespace := routes.Attribute(e, "namespace"); namespace == h.Namespace {
			line += " " + routes.Attribute(e, "kind") + " " + routes.Attribute(e, "name") + " " +
				e.Type()[strings.LastIndex(e.Type(), ".")+1:]
		} else if namespace != "" {
			line += " " + routes.Attribute(e, "name")
		}
		l.lines = append(l.lines, line)
		l.bodies.Write(e.Data())
		return nil
	})
	require.NoError(h.T, err)
	var running sync.WaitGroup
	running.Go(func() { sources.Run(h.T.Context()) })
	h.T.Cleanup(running.Wait)
	l.await("sweep")
	return l
}

func (l *listener) heard() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.lines)
}

// await waits for a line, and forgets that it came.
func (l *listener) await(line string) {
	l.T.Helper()
	l.Eventually(line, func() bool { return slices.Contains(l.heard(), line) })
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.lines = slices.DeleteFunc(l.lines, func(heard string) bool { return heard == line })
}

func secret(name string, labels map[string]string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Data: map[string][]byte{"hidden-key": nil},
	}
}

func TestOnlyUsersSecretsAreReportedAndNothingIsReplayed(t *testing.T) {
	h := harness.New(t)
	h.Create(secret("earlier", nil))
	l := listen(h, "")
	h.Create(secret("artifact", map[string]string{api.LabelRunID: "r1"}),
		secret("state", map[string]string{"tfstate": "true"}),
		secret("git", map[string]string{api.LabelSecretType: api.SecretTypeRepository}))
	l.await("references Secret git add")
	l.await("gates Secret git add")

	assert.NotContains(t, strings.Join(l.heard(), "\n"), "Secret")
	l.mutex.Lock()
	defer l.mutex.Unlock()
	assert.NotContains(t, l.bodies.String(), "hidden-key")
}

func TestALabelOpensAndClosesASource(t *testing.T) {
	l := listen(harness.New(t), "")
	workspace := &api.Workspace{ObjectMeta: l.Meta("w"), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "p"}, Source: api.Source{Module: "./m"},
		Terraform: api.Terraform{Version: "1.0.0"},
	}}
	l.Create(workspace)
	l.await("objects Workspace w add")
	l.Edit(workspace, func() { workspace.Labels = map[string]string{api.LabelAwaitingApproval: "true"} })
	l.await("gates Workspace w add")
	l.await("objects Workspace w update")
	l.Edit(workspace, func() { workspace.Labels = nil })
	l.await("gates Workspace w delete")
}

func TestANamespaceCountsOnceItMatchesTheSelector(t *testing.T) {
	h := harness.New(t)
	inside := harness.New(t)
	inside.Kubectl("label", "namespace", inside.Namespace, "magos=on")
	l := listen(h, "magos=on")
	h.Create(secret("outside", nil))
	// One watch carries both Secrets in order, so the second one's event shows that the first was passed over.
	inside.Create(secret("marker", nil))
	l.await("references marker")
	assert.NotContains(t, l.heard(), "references Secret outside add")

	h.Kubectl("label", "namespace", h.Namespace, "magos=on")
	l.await("sweep")
	h.Create(secret("inside", nil))
	l.await("references Secret inside add")
}

func TestABadSelectorIsRefused(t *testing.T) {
	h := harness.New(t)
	h.Settings.NamespaceSelector = "a b"
	_, err := relay.NewSources(h.Config, h.Settings, nil)
	assert.ErrorContains(t, err, "MAGOS_NAMESPACE_SELECTOR is not a label selector")
}

func TestAChangeAroundAnAPIServerRestartIsReportedOrSwept(t *testing.T) {
	l := listen(harness.New(t), "")
	require.NoError(t, l.Plane.RestartAPIServer(t.Context()))
	l.Create(&api.Project{ObjectMeta: l.Meta("during")})
	l.Eventually("its event or a sweep", func() bool {
		return slices.Contains(l.heard(), "sweep") || slices.Contains(l.heard(), "references Project during add")
	})
	project := &api.Project{ObjectMeta: l.Meta("during")}
	l.Eventually("the watch to be back", func() bool {
		l.Edit(project, func() { project.Spec.Description += "." })
		return slices.Contains(l.heard(), "references Project during update")
	})
}

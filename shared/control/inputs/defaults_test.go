package inputs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func fromYAML[T any](t *testing.T, text string) (value T) {
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func withDefaults(t *testing.T, config, ofProject, ofInstall string) inputs.Resolved {
	server := memapi.New(time.Now)
	require.NoError(t, server.Create(t.Context(),
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "secret-env"}}))
	resolved := inputs.Resolved{Config: fromYAML[api.RunConfig](t, config)}
	project := &api.Project{Spec: api.ProjectSpec{Defaults: fromYAML[*api.Defaults](t, ofProject)}}
	before := project.DeepCopy()
	require.NoError(t, resolved.AddDefaults(t.Context(), server, "team", project,
		fromYAML[*api.Defaults](t, ofInstall)))
	assert.Equal(t, before, project)
	return resolved
}

func TestTheNearestSettingWinsKeyByKey(t *testing.T) {
	for name, test := range map[string]struct{ own, project, install, want, origins string }{
		"no defaults": {own: "serviceAccountName: magos-job", want: "serviceAccountName: magos-job"},
		"magos-job is no choice": {
			"serviceAccountName: magos-job", "serviceAccountName: p", "serviceAccountName: i",
			"serviceAccountName: p", "serviceAccountName Project [Install]",
		},
		"an account of its own is for both Jobs": {
			"serviceAccountName: w", "plan: {serviceAccountName: p, timeoutSeconds: 5}", "",
			"{serviceAccountName: w, plan: {timeoutSeconds: 5}}",
			"plan.serviceAccountName Workspace [Project]; plan.timeoutSeconds Project []",
		},
		"one layer may name two accounts": {
			"", "{serviceAccountName: p, plan: {serviceAccountName: reader}}", "apply: {serviceAccountName: i}",
			"{serviceAccountName: p, plan: {serviceAccountName: reader}}",
			"apply.serviceAccountName Project [Install]; plan.serviceAccountName Project []; " +
				"serviceAccountName Project []",
		},
		"annotations for both pods win": {
			"annotations: {role: w}", "plan: {annotations: {role: p, team: p}}", "",
			"{annotations: {role: w}, plan: {annotations: {team: p}}}",
			"plan.annotations[role] Workspace [Project]; plan.annotations[team] Project []",
		},
		"variables go by name": {
			"pod: {env: [{name: A, value: w}, {name: OWN}]}", "pod: {env: [{name: A, value: p}, {name: B, value: p}]}",
			"pod: {env: [{name: A, value: i}, {name: C, value: i}]}",
			"pod: {env: [{name: C, value: i}, {name: B, value: p}, {name: A, value: w}, {name: OWN}]}",
			"pod.env[A] Workspace [Project Install]; pod.env[B] Project []; pod.env[C] Install []",
		},
		"its own envFrom comes last": {
			"pod: {envFrom: [{secretRef: {name: w}}]}", "pod: {envFrom: [{configMapRef: {name: w}}]}", "",
			"pod: {envFrom: [{configMapRef: {name: w}}, {secretRef: {name: w}}]}",
			"pod.envFrom[ConfigMap w] Project []",
		},
		"volumes go by name, and mounts by path": {
			"pod: {volumes: [{name: a, emptyDir: {}}], volumeMounts: [{name: a, mountPath: /x/}]}",
			"pod: {volumes: [{name: a, nfs: {}}, {name: b}], volumeMounts: [{name: b, mountPath: /x}]}", "",
			"pod: {volumes: [{name: b}, {name: a, emptyDir: {}}], volumeMounts: [{name: a, mountPath: /x/}]}",
			"pod.volumeMounts[/x] Workspace [Project]; pod.volumes[a] Workspace [Project]; pod.volumes[b] Project []",
		},
		"a request stays with its limit": {
			"pod: {resources: {limits: {memory: 1Gi}}}", "", "pod: {resources: {requests: {memory: 2Gi, cpu: 1}}}",
			"pod: {resources: {limits: {memory: 1Gi}, requests: {cpu: 1}}}",
			"pod.resources[cpu] Install []; pod.resources[memory] Workspace [Install]",
		},
		"scheduling adds up": {
			"pod: {nodeSelector: {a: w}, affinity: {podAffinity: {}}}", "",
			"pod: {nodeSelector: {a: i}, tolerations: [{key: t}], affinity: {nodeAffinity: {}}}",
			"pod: {nodeSelector: {a: w}, tolerations: [{key: t}], affinity: {nodeAffinity: {}, podAffinity: {}}}",
			"pod.affinity.nodeAffinity Install []; pod.nodeSelector[a] Workspace [Install]; " +
				"pod.tolerations[t:*] Install []",
		},
		"a period replaces a schedule, and turns checks on": {
			"", "sync: {period: 1h}", "sync: {enabled: false, schedule: '@daily', timezone: CET, policy: observe}",
			"sync: {period: 1h, policy: observe}",
			"sync.enabled Project [Install]; sync.policy Install []; sync.timing Project [Install]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			own, err := yaml.YAMLToJSON([]byte(test.own))
			require.NoError(t, err)
			resolved := withDefaults(t, "workspaceSpec: "+string(own), test.project, test.install)
			want, _ := yaml.Marshal(fromYAML[api.WorkspaceSpec](t, test.want))
			got, _ := yaml.Marshal(resolved.Config.WorkspaceSpec)
			assert.Equal(t, string(want), string(got))
			var origins []string
			for _, setting := range resolved.Inherited.Settings {
				origins = append(origins, fmt.Sprintf("%s %s %s", setting.Name, setting.From, setting.Shadows))
			}
			assert.Equal(t, test.origins, strings.Join(origins, "; "))
		})
	}
}

func TestNoDefaultReplacesAProviderConfigsVariable(t *testing.T) {
	resolved := withDefaults(t, "providers: [{spec: {env: {REGION: w}, secrets: [{name: KEY}]}}]",
		"pod: {env: [{name: REGION, value: p}, {name: KEY, value: p}]}", "")
	assert.Nil(t, resolved.Config.WorkspaceSpec.Pod)
	assert.Empty(t, resolved.Inputs.Defaults)
}

func TestOnlyADefaultThatCanChangeAPlanVoidsAReview(t *testing.T) {
	plain := withDefaults(t, "", "", "")
	for defaults, voids := range map[string]bool{
		"{}": false, "sync: {period: 1h}": false, "plan: {timeoutSeconds: 9}": false,
		"pod: {resources: {limits: {cpu: 1}}, priorityClassName: p}": false,
		"serviceAccountName: p": true, "apply: {serviceAccountName: p}": true, "pod: {env: [{name: A}]}": true,
		"pod: {nodeSelector: {a: b}}": true,
	} {
		resolved := withDefaults(t, "", defaults, "")
		assert.True(t, resolved.Inputs.Same(plain.Inputs), "%s starts no run", defaults)
		assert.Equal(t, voids, inputs.BesidesOutputs(&resolved.Config, resolved.Inputs) !=
			inputs.BesidesOutputs(&plain.Config, plain.Inputs), defaults)
	}
}

func TestAPreviewGetsOfADefaultWhatItWouldOfTheWorkspacesOwn(t *testing.T) {
	spec := fromYAML[api.RunConfig](t, everyWay).WorkspaceSpec
	text, err := json.Marshal(api.Defaults{ServiceAccountName: "strong", Plan: spec.Plan, Pod: spec.Pod})
	require.NoError(t, err)
	for _, inherited := range []inputs.Resolved{
		withDefaults(t, "", string(text), ""), withDefaults(t, "", "", string(text)),
	} {
		assert.True(t, inputs.Uses(inherited.Inputs, api.KindSecret, "secret-env"))
		own := inputs.Resolved{Config: fromYAML[api.RunConfig](t, "workspaceSpec: "+string(text))}
		own.Absent = inherited.Absent
		grant := inherited.ForPreview(&api.PullRequests{}, inputs.Upstream{})
		assert.Equal(t, own.ForPreview(&api.PullRequests{}, inputs.Upstream{}), grant)
		assert.Equal(t, []string{"secret-env", "secret-from", "secret-projected", "secret-volume"}, grant.Lacking)
		assert.NotContains(t, fmt.Sprint(*grant.Config.WorkspaceSpec.Plan, *grant.Config.WorkspaceSpec.Pod), "strong")
	}
}

package inputs_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

// everyWay has "strong" in the name of all that gives an identity, and "secret-" in each Secret that a module reads.
const everyWay = `
repositorySecret: git
gitAccess: [{url: x, secret: forge}]
variables:
  - {name: a, valueFrom: {secretKeyRef: {name: secret-set, key: k}}}
  - {name: b, valueFrom: {secretKeyRef: {name: net-outputs, key: cidr}}}
references:
  - {secret: {name: secret-value, key: k}}
  - {secret: {name: db-outputs, key: password}}
providers: [{spec: {secrets: [{secretKeyRef: {name: secret-provider}}]}}]
backend: {spec: {secrets: [{secretKeyRef: {name: secret-backend}}]}}
workspaceSpec:
  source: {repoURL: "https://me:strong@git.example.com/a/b"}
  annotations: {role: strong}
  plan: {serviceAccountName: strong, annotations: {role: strong}}
  pod:
    imagePullSecrets: [{name: registry}]
    labels: {identity: strong}
    nodeSelector: {pool: strong, kubernetes.io/arch: arm64}
    tolerations: [{key: strong}]
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: strong}]}}
    env: [{name: A, valueFrom: {secretKeyRef: {name: secret-env}}}]
    envFrom: [{secretRef: {name: secret-from}}, {secretRef: {name: not-yet, optional: true}}]
    volumes:
      - {name: a, secret: {secretName: secret-volume}}
      - {name: b, projected: {sources: [{secret: {name: secret-projected}}]}}
      - {name: vault, csi: {driver: strong, nodePublishSecretRef: {name: strong}}}
      - {name: disk, persistentVolumeClaim: {claimName: strong}}
      - {name: certificate, projected: {sources: [{podCertificate: {signerName: strong}}]}}
`

func TestWhatAPreviewGets(t *testing.T) {
	resolved := inputs.Resolved{Absent: []api.SourceRef{{Kind: api.KindSecret, Name: "not-yet"}}}
	require.NoError(t, yaml.Unmarshal([]byte(everyWay), &resolved.Config))
	giving := func(output api.Output) *api.Workspace {
		return &api.Workspace{Status: api.WorkspaceStatus{Outputs: []api.Output{output}}}
	}
	up := inputs.Upstream{
		Workspaces: map[string]*api.Workspace{
			"net": giving(api.Output{Name: "cidr"}), "db": giving(api.Output{Name: "password", Sensitive: true}),
		},
		Planned: map[[2]string]string{{"db-outputs", "password"}: "planned"},
	}
	text := func(grant inputs.PreviewGrant) string {
		text, err := json.Marshal(grant.Config)
		require.NoError(t, err)
		return string(text)
	}

	bare := resolved.ForPreview(&api.PullRequests{}, up)
	assert.Equal(t, []string{
		"db-outputs", "secret-backend", "secret-env", "secret-from", "secret-projected", "secret-provider",
		"secret-set", "secret-value", "secret-volume",
	}, bare.Lacking)
	assert.Equal(t, []string{
		"ServiceAccount strong", "the pod's labels", "the pod's annotations", "the pod's choice of nodes",
		"volume vault", "volume disk", "volume certificate",
	}, bare.Withheld)
	assert.NotRegexp(t, "strong|not-yet", text(bare))
	assert.Regexp(t, api.PreviewServiceAccount+".*arm64", text(bare))

	rules := &api.PullRequests{ServiceAccountName: "weak", Pod: &api.PreviewPod{
		Labels: map[string]string{"identity": "weak"}, Volumes: []string{"disk"},
	}}
	for _, name := range bare.Lacking {
		rules.Secrets = append(rules.Secrets,
			api.SecretReplacement{NameRef: api.NameRef{Name: name}, ReplaceWith: "weak"})
	}
	rules.Secrets[0].ReplaceWith = "db-outputs"
	named := resolved.ForPreview(rules, up)
	assert.Empty(t, named.Lacking)
	assert.NotContains(t, text(named), "secret-")
	for _, part := range []string{`"serviceAccountName":"weak"`, `"identity":"weak"`, "claimName", `"planned"`} {
		assert.Contains(t, text(named), part)
	}

	whole := resolved.ForPreview(&api.PullRequests{Credentials: api.CredentialsWorkspace}, inputs.Upstream{})
	assert.Equal(t, inputs.PreviewGrant{Config: resolved.Config}, whole)
}

//go:build real

package real_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/moto"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const region = "us-east-1"

// cloud is a moto, as one test sees it.
type cloud struct {
	h   *harness.H
	URL string
}

func startCloud(h *harness.H) *cloud {
	url, stop := moto.Start(h)
	h.T.Cleanup(stop)
	return &cloud{h, url}
}

// authorization tells moto which service is meant. It checks no signature.
func authorization(service string) string {
	return fmt.Sprintf(
		"AWS4-HMAC-SHA256 Credential=made-up/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0", region,
		service)
}

// providerConfig leads the provider to moto alone. Its secret key is the key "key" of the named Secret.
func (c *cloud) providerConfig(name, credentials string) *api.ProviderConfig {
	return &api.ProviderConfig{ObjectMeta: c.h.Meta(name), Spec: api.ProviderConfigSpec{
		Type: "aws", Source: "hashicorp/aws", Version: testtools.AWSProviderVersion,
		Env: map[string]string{
			"AWS_ENDPOINT_URL": c.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": region,
			"AWS_ACCESS_KEY_ID": "made-up",
		},
		Secrets: []api.ProviderSecret{{
			Name:         "AWS_SECRET_ACCESS_KEY",
			SecretKeyRef: api.KeyRef{NameRef: api.NameRef{Name: credentials}, Key: "key"},
		}},
	}}
}

// call makes a request of a service that speaks AWS's JSON protocol.
func (c *cloud) call(service, target string, input, output any) {
	t := c.h.T
	t.Helper()
	body, err := json.Marshal(input)
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.URL, bytes.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-amz-json-1.1")
	request.Header.Set("X-Amz-Target", target)
	request.Header.Set("Authorization", authorization(service))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s", answer)
	require.NoError(t, json.Unmarshal(answer, output))
}

func (c *cloud) parameter(name string) string {
	c.h.T.Helper()
	var answer struct{ Parameter struct{ Value string } }
	c.call("ssm", "AmazonSSM.GetParameter", map[string]any{"Name": name, "WithDecryption": true}, &answer)
	return answer.Parameter.Value
}

func (c *cloud) setParameter(name, value string) {
	c.h.T.Helper()
	c.call("ssm", "AmazonSSM.PutParameter",
		map[string]any{"Name": name, "Value": value, "Type": "SecureString", "Overwrite": true}, new(any))
}

//go:build real

package real_test

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/moto"
)

// sharedMotos hold the buckets of all cases that make nothing else in the cloud. They end with the process.
var sharedMotos struct {
	sync.Mutex
	product, hand string
}

func (c Case) usesCloud() bool {
	texts := fmt.Sprint(c.Files, c.Root.Env)
	for _, commit := range c.Later {
		texts += fmt.Sprint(commit.Files)
	}
	return c.OwnClouds || strings.Contains(texts, "BUCKET")
}

func (b *Bed) openClouds() {
	switch {
	case !b.Case.usesCloud(): // Whatever asks for AWS all the same stays on loopback.
		nothing := httptest.NewServer(http.NotFoundHandler())
		b.T.Cleanup(nothing.Close)
		b.Cloud, b.HandCloud = &cloud{b.H, nothing.URL}, &cloud{b.H, nothing.URL}
		return
	case b.Case.OwnClouds:
		b.Cloud, b.HandCloud = startCloud(b.H), startCloud(b.H)
	default:
		sharedMotos.Lock()
		defer sharedMotos.Unlock()
		if sharedMotos.hand == "" {
			sharedMotos.product, _ = moto.Start(b.H)
			sharedMotos.hand, _ = moto.Start(b.H)
		}
		b.Cloud, b.HandCloud = &cloud{b.H, sharedMotos.product}, &cloud{b.H, sharedMotos.hand}
	}
	b.Cloud.s3(http.MethodPut, b.Namespace)
	b.HandCloud.s3(http.MethodPut, b.Namespace)
}

// env leads an engine, Terragrunt and the provider to this cloud alone.
func (c *cloud) env() map[string]string {
	return map[string]string{
		"AWS_ENDPOINT_URL": c.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": region,
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up-secret-key",
	}
}

func (c *cloud) s3(method, path string) []byte {
	t := c.h.T
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.URL+"/"+path, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", authorization("s3"))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s", answer)
	return answer
}

// objects returns all that a bucket holds, by key.
func (c *cloud) objects(bucket string) map[string][]byte {
	c.h.T.Helper()
	var listing struct{ Contents []struct{ Key string } }
	require.NoError(c.h.T, xml.Unmarshal(c.s3(http.MethodGet, bucket+"?list-type=2"), &listing))
	objects := map[string][]byte{}
	for _, object := range listing.Contents {
		objects[object.Key] = c.s3(http.MethodGet, bucket+"/"+object.Key)
	}
	return objects
}

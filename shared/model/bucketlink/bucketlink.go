// Package bucketlink signs the links through which one Job reaches its own saved plan in an S3-compatible bucket.
package bucketlink

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/s3utils"
	"github.com/minio/minio-go/v7/pkg/signer"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// The keys that Sign returns, beside one for each HTTP method that it allows.
const (
	// KeyObject is the object's key in the bucket.
	KeyObject   = "object"
	KeyCABundle = "caBundle"
)

// longestLife is S3's own limit.
const longestLife = 7 * 24 * time.Hour

// Sign reads the data of the Secret that describes a bucket. It makes no request.
func Sign(
	data map[string][]byte, run *api.Run, phase runprotocol.Phase, life time.Duration,
) (map[string][]byte, error) {
	setting := func(key string) string { return strings.TrimSpace(string(data[key])) }
	for _, key := range []string{"endpoint", "bucket", "accessKeyID", "secretAccessKey"} {
		if setting(key) == "" {
			return nil, fmt.Errorf("the key %s is missing", key)
		}
	}
	endpoint, err := url.Parse(setting("endpoint"))
	if err != nil || endpoint.Scheme != "https" && endpoint.Scheme != "http" || endpoint.Host == "" ||
		strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("the endpoint must be a URL with no path, such as https://s3.example.com")
	}
	if setting(KeyCABundle) != "" && !x509.NewCertPool().AppendCertsFromPEM(data[KeyCABundle]) {
		return nil, fmt.Errorf("the key %s holds no PEM certificate", KeyCABundle)
	}
	object := path.Join(strings.Trim(setting("prefix"), "/"), run.Namespace, run.Name+"-"+string(artifact.SavedPlan))
	methods := []string{http.MethodPut}
	if phase == runprotocol.Apply {
		// The plan's pod named the object, so only a name that this run could have been given is believed.
		rest, own := strings.CutPrefix(run.Status.SavedPlan.Name, object)
		if !own || strings.Contains(rest, "/") {
			return nil, fmt.Errorf("the saved plan is not at %s: the prefix has changed, so plan again", object)
		}
		object, methods = object+rest, []string{http.MethodGet, http.MethodDelete}
	}
	target := url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host, Path: "/" + path.Join(setting("bucket"), object)}
	if s3utils.IsVirtualHostSupported(*endpoint, setting("bucket")) {
		target.Host, target.Path = setting("bucket")+"."+target.Host, "/"+object
	}
	region := cmp.Or(setting("region"), s3utils.GetRegionFromURL(*endpoint), "us-east-1")
	links := map[string][]byte{KeyObject: []byte(object), KeyCABundle: data[KeyCABundle]}
	for _, method := range methods {
		link := target
		link.RawPath = s3utils.EncodePath(link.Path)
		signed := signer.PreSignV4(http.Request{Method: method, URL: &link, Header: http.Header{}},
			setting("accessKeyID"), setting("secretAccessKey"), "", region, int64(min(life, longestLife).Seconds()))
		links[method] = []byte(signed.URL.String())
	}
	return links, nil
}

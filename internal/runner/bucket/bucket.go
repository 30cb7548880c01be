// Package bucket moves a saved plan to and from an S3-compatible bucket, through the links that its Job was given.
package bucket

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/bucketlink"
)

const (
	transferTimeout = 10 * time.Minute
	deleteTimeout   = 30 * time.Second
)

// Links are what bucketlink.Sign returned.
type Links map[string][]byte

// Put stores a saved plan.
func (l Links) Put(ctx context.Context, run *api.Run, content []byte, limit int) (*api.Artifact, error) {
	ref, packed, err := artifact.Pack(run, artifact.SavedPlan, content, limit)
	if err != nil {
		return nil, err
	}
	ref.Store, ref.Name = api.StoreS3, string(l[bucketlink.KeyObject])
	if _, err := l.send(ctx, http.MethodPut, packed, transferTimeout); err != nil {
		return nil, fmt.Errorf("put %s in the bucket: %w", ref.Name, err)
	}
	return ref, nil
}

// Read returns the saved plan.
func (l Links) Read(ctx context.Context, ref *api.Artifact) ([]byte, error) {
	packed, err := l.send(ctx, http.MethodGet, nil, transferTimeout)
	if err != nil {
		return nil, fmt.Errorf("get %s from the bucket: %w", ref.Name, err)
	}
	return artifact.Unpack(ref, packed)
}

// Delete removes the saved plan, if it is there.
func (l Links) Delete(ctx context.Context) error {
	_, err := l.send(ctx, http.MethodDelete, nil, deleteTimeout)
	return err
}

func (l Links) send(ctx context.Context, method string, body []byte, timeout time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	if roots := x509.NewCertPool(); roots.AppendCertsFromPEM(l[bucketlink.KeyCABundle]) {
		client.HTTPClient.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, string(l[method]), body)
	var response *http.Response
	if err == nil {
		response, err = client.Do(request)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // The link is a credential.
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, artifact.MaxContent))
	if response.StatusCode < http.StatusMultipleChoices {
		return answer, err
	}
	var refusal struct{ Code, Message string }
	_ = xml.Unmarshal(answer, &refusal) // The status does without it.
	return nil, fmt.Errorf("%s: %s", cmp.Or(refusal.Code, response.Status), refusal.Message)
}

// Package bucket keeps artifacts in an S3-compatible bucket. Only the runner links it, so functions stay small.
package bucket

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// The keys of the Secret that describes a bucket. The last three are optional.
const (
	KeyEndpoint        = "endpoint"
	KeyBucket          = "bucket"
	KeyAccessKeyID     = "accessKeyID"
	KeySecretAccessKey = "secretAccessKey"
	KeyRegion          = "region"
	KeyPrefix          = "prefix"
	KeyCABundle        = "caBundle"
)

const (
	transferTimeout = 10 * time.Minute
	deleteTimeout   = 30 * time.Second
)

// Bucket is a place for one namespace's artifacts.
type Bucket struct {
	client       *minio.Client
	name, prefix string
}

// Open reads a Secret's data. It makes no request.
func Open(data map[string][]byte) (*Bucket, error) {
	setting := func(key string) string { return strings.TrimSpace(string(data[key])) }
	for _, key := range []string{KeyEndpoint, KeyBucket, KeyAccessKeyID, KeySecretAccessKey} {
		if setting(key) == "" {
			return nil, fmt.Errorf("the key %s is missing", key)
		}
	}
	endpoint, err := url.Parse(setting(KeyEndpoint))
	if err != nil || endpoint.Scheme != "https" && endpoint.Scheme != "http" || endpoint.Host == "" ||
		strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("the endpoint must be a URL with no path, such as https://s3.example.com")
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	if secure && setting(KeyCABundle) != "" {
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(data[KeyCABundle]) {
			return nil, fmt.Errorf("the key %s holds no PEM certificate", KeyCABundle)
		}
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(setting(KeyAccessKeyID), setting(KeySecretAccessKey), ""),
		Secure: secure, Region: setting(KeyRegion), Transport: transport,
	})
	return &Bucket{client: client, name: setting(KeyBucket), prefix: strings.Trim(setting(KeyPrefix), "/")}, err
}

// Put stores content under <prefix>/<namespace>/.
func (b *Bucket) Put(ctx context.Context, run *api.Run, kind artifact.Kind, content []byte) (*api.Artifact, error) {
	ref, packed, err := artifact.Pack(run, kind, content)
	if err != nil {
		return nil, err
	}
	ref.Store, ref.Name = api.StoreS3, path.Join(b.prefix, run.Namespace, ref.Name)
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	options := minio.PutObjectOptions{ContentType: "application/gzip", DisableMultipart: true}
	if _, err := b.client.PutObject(ctx, b.name, ref.Name, bytes.NewReader(packed), ref.Size, options); err != nil {
		return nil, fmt.Errorf("put %s in the bucket %s: %w", ref.Name, b.name, err)
	}
	return ref, nil
}

// Read returns an artifact's content.
func (b *Bucket) Read(ctx context.Context, ref *api.Artifact) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	object, err := b.client.GetObject(ctx, b.name, ref.Name, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer func() { _ = object.Close() }()
	packed, err := io.ReadAll(io.LimitReader(object, artifact.MaxSize+1))
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, fmt.Errorf("%s is %w: it is gone from the bucket %s", ref.Name, artifact.ErrDamaged, b.name)
	}
	if err != nil {
		return nil, fmt.Errorf("get %s from the bucket %s: %w", ref.Name, b.name, err)
	}
	return artifact.Unpack(ref, packed)
}

// Delete removes an artifact, if it is there.
func (b *Bucket) Delete(ctx context.Context, ref *api.Artifact) error {
	ctx, cancel := context.WithTimeout(ctx, deleteTimeout)
	defer cancel()
	return b.client.RemoveObject(ctx, b.name, ref.Name, minio.RemoveObjectOptions{})
}

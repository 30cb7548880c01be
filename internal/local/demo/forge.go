package demo

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/server"
)

const (
	repositoryPath  = "/demo/sample.git"
	maxRequestBytes = 1 << 20
)

// forge does a forge's jobs for the sample repository: it serves fetches and one pull request, and sends webhooks.
type forge struct {
	repository *repository
	repoURL    string
	hookURL    string
	token      string
	announced  plumbing.Hash
	pull       pullRequest
}

func (f *forge) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+repositoryPath+"/info/refs", f.inSession("advertisement", advertise))
	mux.Handle("POST "+repositoryPath+"/git-upload-pack", f.inSession("result", uploadPack))
	f.routeAPI(mux)
	return http.MaxBytesHandler(mux, maxRequestBytes)
}

// inSession opens the repository afresh for each request, to see what the user's git has written.
func (f *forge) inSession(
	answer string, serve func(transport.UploadPackSession, io.Writer, *http.Request) error,
) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/x-git-upload-pack-"+answer)
		session, err := server.DefaultServer.NewUploadPackSession(
			&transport.Endpoint{Protocol: "file", Path: filepath.Join(f.repository.dir, ".git")}, nil)
		if err == nil {
			err = serve(session, w, r)
		}
		if err != nil {
			slog.WarnContext(r.Context(), "cannot serve the sample repository", "error", err)
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}

func advertise(session transport.UploadPackSession, w io.Writer, r *http.Request) error {
	refs, err := session.AdvertisedReferencesContext(r.Context())
	if err != nil {
		return err
	}
	refs.Prefix = [][]byte{[]byte("# service=git-upload-pack"), pktline.Flush}
	return refs.Encode(w)
}

func uploadPack(session transport.UploadPackSession, w io.Writer, r *http.Request) error {
	request := packp.NewUploadPackRequest()
	if err := request.Decode(r.Body); err != nil {
		return err
	}
	response, err := session.UploadPack(r.Context(), request)
	if err != nil {
		return err
	}
	return response.Encode(w)
}

// announce sends the webhook that GitHub would send for main's present commit, and returns the answer's status.
func (f *forge) announce(ctx context.Context) (string, error) {
	head := f.repository.head()
	before := f.announced
	f.announced = head
	return f.sendHook(ctx, "push", map[string]any{
		"ref": plumbing.Main, "before": before.String(), "after": head.String(),
	})
}

func (f *forge) sendHook(ctx context.Context, event string, payload map[string]any) (string, error) {
	payload["repository"] = map[string]string{"clone_url": f.repoURL}
	body, err := json.Marshal(payload)
	if err != nil {
		return "", err
	}
	signature := hmac.New(sha256.New, []byte(f.token))
	signature.Write(body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, f.hookURL, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", event)
	request.Header.Set("X-GitHub-Delivery", rand.Text())
	request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(signature.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", fmt.Errorf("send the webhook: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= http.StatusMultipleChoices {
		answer, _ := io.ReadAll(response.Body)
		return "", fmt.Errorf("the webhook was answered with %s: %s", response.Status, bytes.TrimSpace(answer))
	}
	return response.Status, nil
}

package programs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
)

const maxReleaseBytes = 512 << 20

// kubernetesRelease downloads a program from the Kubernetes release site and checks it against the SHA-256 beside it.
func kubernetesRelease(site, name string) func(context.Context, io.Writer, string) error {
	url := fmt.Sprintf("%s/release/v%s/bin/%s/%s/%s", site, KubernetesVersion, runtime.GOOS, runtime.GOARCH, name)
	return func(ctx context.Context, progress io.Writer, target string) error {
		var published strings.Builder
		if err := fetch(ctx, url+".sha256", 1024, &published, io.Discard); err != nil {
			return fmt.Errorf("%w; put %s %s or micromamba on PATH", err, name, KubernetesVersion)
		}
		want, _, _ := strings.Cut(strings.TrimSpace(published.String()), " ")

		file, err := os.OpenFile(target+".partial", os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o755)
		if err != nil {
			return err
		}
		defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
		digest := sha256.New()
		if err := fetch(ctx, url, maxReleaseBytes, io.MultiWriter(file, digest), progress); err != nil {
			return err
		}
		if got := hex.EncodeToString(digest.Sum(nil)); !strings.EqualFold(got, want) {
			return fmt.Errorf("%s has the checksum %s, and not the published %q; nothing was installed", url, got, want)
		}
		if err := file.Close(); err != nil {
			return err
		}
		return os.Rename(file.Name(), target)
	}
}

func fetch(ctx context.Context, url string, limit int64, into, progress io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("get %s: %s", url, response.Status)
	}
	meter := &meter{total: response.ContentLength, progress: progress}
	size, err := io.Copy(io.MultiWriter(into, meter), io.LimitReader(response.Body, limit+1))
	if err != nil {
		return fmt.Errorf("get %s: %w", url, err)
	}
	if size > limit {
		return fmt.Errorf("get %s: larger than %d bytes", url, limit)
	}
	return nil
}

// meter reports each quarter of a download.
type meter struct {
	total, done int64
	progress    io.Writer
}

func (m *meter) Write(data []byte) (int, error) {
	before := m.done
	m.done += int64(len(data))
	if m.total > 0 && m.done*4/m.total > before*4/m.total {
		_, _ = fmt.Fprintf(m.progress, "  %d%% of %d MiB\n", m.done*100/m.total, m.total>>20)
	}
	return len(data), nil
}

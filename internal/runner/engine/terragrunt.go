package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/ProtonMail/go-crypto/openpgp"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const (
	// Terragrunt is located like the engines that it runs.
	Terragrunt api.Engine = "terragrunt"

	terragruntReleases = "https://github.com/gruntwork-io/terragrunt/releases/download"
	terragruntKeyURL   = "https://gruntwork.io/.well-known/pgp-key.txt"
	// terragruntKeyFile, in the tool folder, spares fetching the key. A mirror cannot vouch for itself.
	terragruntKeyFile = "terragrunt/pgp-key.txt"
	maxProgramBytes   = 512 << 20
)

func (r Request) fetchTerragrunt(ctx context.Context, client *http.Client, mirror, dir string) error {
	release := cmp.Or(mirror, terragruntReleases) + "/v" + r.Version + "/"
	sums, err := get(ctx, client, release+"SHA256SUMS")
	if err != nil {
		return err
	}
	signature, err := get(ctx, client, release+"SHA256SUMS.gpgsig")
	if err != nil {
		return fmt.Errorf("%w; releases before 0.98.0 are not signed, so put those in the tool folder", err)
	}
	keys, err := r.terragruntKeys(ctx)
	if err != nil {
		return fmt.Errorf("get Gruntwork's signing key, which may also be %s in the tool folder: %w",
			terragruntKeyFile, err)
	}
	check := openpgp.CheckDetachedSignature
	if bytes.HasPrefix(signature, []byte("-----")) {
		check = openpgp.CheckArmoredDetachedSignature
	}
	if _, err := check(keys, bytes.NewReader(sums), bytes.NewReader(signature), nil); err != nil {
		return fmt.Errorf("SHA256SUMS does not carry Gruntwork's signature: %w", err)
	}
	asset := "terragrunt_" + runtime.GOOS + "_" + runtime.GOARCH
	program, err := get(ctx, client, release+asset)
	if err != nil {
		return err
	}
	if !regexp.MustCompile(fmt.Sprintf(`(?m)^%x [ *]%s\r?$`, sha256.Sum256(program), asset)).Match(sums) {
		return errors.New("the program does not match its signed checksum")
	}
	return os.WriteFile(filepath.Join(dir, Program(r.Engine)), program, 0o755)
}

func (r Request) terragruntKeys(ctx context.Context) (openpgp.EntityList, error) {
	armored, err := os.ReadFile(filepath.Join(r.ToolDir, terragruntKeyFile))
	if r.ToolDir == "" || errors.Is(err, fs.ErrNotExist) {
		armored, err = get(ctx, &http.Client{}, terragruntKeyURL)
	}
	if err != nil {
		return nil, err
	}
	return openpgp.ReadArmoredKeyRing(bytes.NewReader(armored))
}

func get(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxProgramBytes))
}

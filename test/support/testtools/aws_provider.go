package testtools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/magos-serverless/magos/internal/local/filelock"
)

// AWSProviderVersion is the version of hashicorp/aws that FindAWSProviderMirror gives.
const AWSProviderVersion = "6.46.0"

// FindAWSProviderMirror is FindProviderMirror with hashicorp/aws in it too, which takes over 2 GB of disk.
// It is a folder apart, so that no other test can start a provider that aims at Amazon.
var FindAWSProviderMirror = sync.OnceValues(func() (string, error) {
	mirror, err := providerMirror("test-providers-aws")
	if err != nil {
		return "", err
	}
	path, err := installProvider("aws", AWSProviderVersion)
	if err == nil {
		path, err = stripped(path)
	}
	if err != nil {
		return "", err
	}
	return mirror, linkProvider(mirror, "aws", AWSProviderVersion, path)
})

// stripped returns a copy of a program without its symbols, since every engine command hashes the provider whole.
func stripped(program string) (string, error) {
	path := program + ".stripped"
	release, err := filelock.Wait(context.Background(), path+".lock")
	if err != nil {
		return "", err
	}
	defer release()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if output, err := exec.Command("strip", "-o", path+".partial", program).CombinedOutput(); err != nil {
		return "", fmt.Errorf("strip %s (it comes with binutils): %w\n%s", program, err, output)
	}
	return path, os.Rename(path+".partial", path)
}

// Package testtools gives tests the real programs that they run. One that cannot be had fails the test.
package testtools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local/programs"
)

// Versions of the engines in ToolDir.
const (
	TofuVersion       = programs.TofuVersion
	TerraformVersion  = programs.TerraformVersion
	TerragruntVersion = programs.TerragruntVersion
)

// Versions of the providers in ProviderMirror.
const (
	ArchiveProviderVersion = "2.8.0"
	LocalProviderVersion   = "2.9.0"
	NullProviderVersion    = "3.3.0"
	RandomProviderVersion  = "3.9.0"
)

var known = []programs.Program{
	programs.APIServer, programs.ControllerManager, programs.Kubectl, programs.Tofu,
	{Name: "terraform", Version: TerraformVersion, CondaPackage: "terraform", VersionArgs: []string{"version"}},
	{Name: "terragrunt", Version: TerragruntVersion, CondaPackage: "terragrunt"},
	{Name: "gitea", Version: "1.25.5", CondaPackage: "gitea", VersionArgs: []string{"--version"}},
	{Name: "git-lfs", Version: "3.7.1", CondaPackage: "git-lfs"},
	{Name: "weed", Version: "4.18", CondaPackage: "seaweedfs"},
	programs.Helm,
	{Name: "moto_server", Version: "5.1.22", CondaPackage: "moto"},
	{Name: "conftest", Version: "0.68.0", CondaPackage: "conftest"},
	{Name: "checkov", Version: "3.2.489", CondaPackage: "checkov"},
	{Name: "tflint", Version: "0.62.1", CondaPackage: "tflint"},
	{Name: "sops", Version: "3.13.1", CondaPackage: "go-sops"},
	{Name: "age-keygen", Version: "1.3.1", CondaPackage: "age"},
	{Name: "python3", Version: "3.13.5", CondaPackage: "python"},
	{Name: "postgres", Version: "18.6", CondaPackage: "postgresql"},
	promtool,
	{Name: "coredns", Version: "1.8.4", CondaPackage: "coredns"},
	{Name: "kubelet", Version: programs.KubernetesVersion, CondaPackage: "kubernetes-node"},
	{Name: "kube-proxy", Version: programs.KubernetesVersion, CondaPackage: "kubernetes-node"},
	{Name: "kube-scheduler", Version: programs.KubernetesVersion, CondaPackage: "kubernetes-server"},
}

var found sync.Map

// Find is Path for callers that have no test, such as TestMain.
func Find(name string) (string, error) {
	if path, ok := found.Load(name); ok {
		return path.(string), nil
	}
	for _, program := range known {
		if program.Name == name {
			paths, err := programs.Ensure(context.Background(), os.Stderr, program)
			if err != nil {
				return "", err
			}
			found.Store(name, paths[name])
			return paths[name], nil
		}
	}
	return "", fmt.Errorf("testtools does not know the program %q", name)
}

// Path returns a program's absolute path, installing it when it must.
func Path(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	require.NoError(t, err)
	return path
}

// FindToolDir is ToolDir for callers that have no test.
var FindToolDir = sync.OnceValues(func() (string, error) {
	cache, err := programs.CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "test-engines")
	for name, folder := range map[string]string{
		"tofu": "opentofu/" + TofuVersion, "terraform": "terraform/" + TerraformVersion,
		"terragrunt": "terragrunt/" + TerragruntVersion,
	} {
		path, err := Find(name)
		if err != nil {
			return "", err
		}
		if err := programs.Link(path, filepath.Join(dir, folder, name)); err != nil {
			return "", err
		}
	}
	return dir, nil
})

// ToolDir returns a folder for Settings.ToolDir that holds both engines and Terragrunt. Tests share it, so write
// nothing there.
func ToolDir(t testing.TB) string {
	t.Helper()
	dir, err := FindToolDir()
	require.NoError(t, err)
	return dir
}

// FindProviderMirror is ProviderMirror for callers that have no test.
var FindProviderMirror = sync.OnceValues(func() (string, error) { return providerMirror("test-providers") })

// providerMirror fills a folder of the cache with the small providers.
func providerMirror(name string) (string, error) {
	cache, err := programs.CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, name)
	for provider, version := range map[string]string{
		"archive": ArchiveProviderVersion, "local": LocalProviderVersion, "null": NullProviderVersion,
		"random": RandomProviderVersion,
	} {
		path, err := installProvider(provider, version)
		if err != nil {
			return "", err
		}
		if err := linkProvider(dir, provider, version, path); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// providerFile is a provider's place under a registry's folder.
func providerFile(provider, version string) string {
	return filepath.Join("hashicorp", provider, version, runtime.GOOS+"_"+runtime.GOARCH,
		"terraform-provider-"+provider+"_v"+version)
}

func installProvider(provider, version string) (string, error) {
	name := "terraform-provider-" + provider
	paths, err := programs.Ensure(context.Background(), os.Stderr, programs.Program{
		Name: name, Version: version, CondaPackage: name,
		File: filepath.Join("plugins", "registry.terraform.io", providerFile(provider, version)),
	})
	return paths[name], err
}

func linkProvider(mirror, provider, version, path string) error {
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		// A hard link, because the engines do not follow symbolic links when they hash a package.
		target := filepath.Join(mirror, registry, providerFile(provider, version))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.Link(path, target); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// ProviderMirror returns a filesystem mirror of hashicorp/archive, local, null and random, under both engines'
// default registries.
func ProviderMirror(t testing.TB) string {
	t.Helper()
	dir, err := FindProviderMirror()
	require.NoError(t, err)
	return dir
}

// CollectorPace is the variable by which make test makes Go programs quicker, for those that inherit no others.
func CollectorPace() string { return "GOGC=" + os.Getenv("GOGC") }

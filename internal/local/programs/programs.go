package programs

import (
	"context"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// Pinned versions.
const (
	KubernetesVersion = "1.34.3"
	TofuVersion       = "1.11.5"
	TerraformVersion  = "1.15.5"
	TerragruntVersion = "1.0.6"
)

// Program is something to run, and the ways to get it.
type Program struct {
	// Name is the file's name on PATH.
	Name string
	// Version is the version to install.
	Version string
	// CondaPackage is the conda-forge package that holds the program. Without it Download is the only source.
	CondaPackage string
	// File is the program's place in that package. It defaults to bin/<Name>.
	File string
	// VersionArgs make the program print its version. Without them PATH is not searched.
	VersionArgs []string
	// Fits says whether a version found on PATH will do. Without it only Version does.
	Fits func(found string) bool
	// Download puts the makers' verified release at target. Without it conda-forge is the only source.
	Download func(ctx context.Context, progress io.Writer, target string) error
}

// The programs of local mode.
var (
	APIServer         = kubernetes("kube-apiserver", "kubernetes-server", 0, "--version")
	ControllerManager = kubernetes("kube-controller-manager", "kubernetes-server", 0, "--version")
	Kubectl           = kubernetes("kubectl", "kubernetes-client", 1, "version", "--client")
	Tofu              = Program{
		Name: "tofu", Version: TofuVersion, CondaPackage: "opentofu", VersionArgs: []string{"version"},
	}
)

// Helm packages and tests the chart.
var Helm = Program{Name: "helm", Version: "4.2.0", CondaPackage: "kubernetes-helm"}

// kubernetes describes a Kubernetes program, which may be up to skew minor versions from the pinned one.
func kubernetes(name, condaPackage string, skew int, versionArgs ...string) Program {
	return Program{
		Name: name, Version: KubernetesVersion, CondaPackage: condaPackage, VersionArgs: versionArgs,
		Fits:     func(found string) bool { return withinMinors(found, KubernetesVersion, skew) },
		Download: kubernetesRelease("https://dl.k8s.io", name),
	}
}

var versionPattern = regexp.MustCompile(`\d+\.\d+(\.\d+)?(-[0-9A-Za-z.]+)?`)

func withinMinors(found, pinned string, skew int) bool {
	have, want := strings.Split(found, "."), strings.Split(pinned, ".")
	if len(have) < 2 || have[0] != want[0] {
		return false
	}
	haveMinor, err := strconv.Atoi(have[1])
	wantMinor, _ := strconv.Atoi(want[1])
	return err == nil && max(haveMinor-wantMinor, wantMinor-haveMinor) <= skew
}

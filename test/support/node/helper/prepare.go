package main

import (
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/release"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// prepare gathers the programs and images that the node needs, while there is still a network.
func prepare(work, knative string) error {
	for _, program := range []string{
		"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy", "kubectl",
		"coredns", "tofu", "helm",
	} {
		path, err := testtools.Find(program)
		if err != nil {
			return err
		}
		if err := programs.Link(path, filepath.Join(work, "bin", program)); err != nil {
			return err
		}
	}
	if _, err := testtools.FindProviderMirror(); err != nil {
		return err
	}
	programs := []string{filepath.Join(work, "bin", "pause"), filepath.Join(work, "bin", "empty")}
	serving, err := os.ReadDir(filepath.Join(knative, "bin"))
	if err != nil {
		return err
	}
	for _, program := range serving {
		programs = append(programs, filepath.Join(knative, "bin", program.Name()))
	}
	for _, program := range programs {
		command := filepath.Base(program)
		// Knative asks no registry about an image under dev.local.
		tag, err := name.NewTag("dev.local/node/" + command + ":dev")
		if err != nil {
			return err
		}
		built, err := release.Build(command, program)
		if err != nil {
			return err
		}
		if err := release.Save(built, tag, filepath.Join(work, "images", command+".tar")); err != nil {
			return err
		}
	}
	return nil
}

// Command images turns built programs into images: one for each function, one for magos and one for the runner.
package main

import (
	"context"
	"debug/elf"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/release"
)

// toolDir must be the MAGOS_TOOL_DIR of deploy/base.
const toolDir = "/opt/magos/tools"

// runnerPackages are what the engine needs to fetch modules, and what local-exec scripts take for granted.
var runnerPackages = []string{
	"git", "openssh-client", "dash", "bash", "coreutils", "findutils", "grep", "sed", "tar", "gzip",
}

// merging are the programs that have git merge pull requests.
var merging = []string{"pullrequest", "magos"}

func main() {
	log.SetFlags(0)
	bin := flag.String("bin", "dist/build", "the folder that holds magos, magos-runner and functions/")
	registry := flag.String("registry", "dev.local/magos", "the start of each image's name")
	tag := flag.String("tag", "dev", "each image's tag")
	archives := flag.String("archives", "", "write archives into this folder")
	push := flag.Bool("push", false, "push to the registry")
	flag.Parse()
	if *archives == "" && !*push {
		log.Fatal("give -archives, -push or both")
	}
	functions, err := os.ReadDir(filepath.Join(*bin, "functions"))
	if err != nil {
		log.Fatalf("build the programs first, as `make images` does: %v", err)
	}

	ctx := context.Background()
	publish := func(short string, build func() (v1.Image, error)) {
		reference, err := name.NewTag(*registry+"/"+short+":"+*tag, name.StrictValidation)
		if err != nil {
			log.Fatalf("-registry must be like registry.example.com/magos, and -tag like v1.2.3: %v", err)
		}
		built, err := build()
		if err == nil && *archives != "" {
			err = release.Save(built, reference, filepath.Join(*archives, short+".tar"))
		}
		if err == nil && *push {
			err = release.Push(ctx, built, reference)
		}
		if err != nil {
			log.Fatalf("%s: %v", reference, err)
		}
		fmt.Println(reference)
	}
	for _, function := range functions {
		publish(function.Name(), func() (v1.Image, error) {
			return service(filepath.Join(*bin, "functions", function.Name()))
		})
	}
	publish("magos", func() (v1.Image, error) { return service(filepath.Join(*bin, "magos")) })
	publish("runner", func() (v1.Image, error) { return runner(ctx, filepath.Join(*bin, "magos-runner")) })
}

// service holds one program, and git where that program merges.
func service(program string) (v1.Image, error) {
	command := filepath.Base(program)
	if !slices.Contains(merging, command) {
		return release.Build(command, program)
	}
	git, err := release.Git()
	if err != nil {
		return nil, err
	}
	return release.Build(command, program, git)
}

// runner holds OpenTofu and never Terraform, whose licence does not allow it.
func runner(ctx context.Context, program string) (v1.Image, error) {
	system, err := release.DebianFiles(runnerPackages...)
	if err != nil {
		return nil, err
	}
	paths, err := programs.Ensure(ctx, os.Stderr, programs.Tofu)
	if err != nil {
		return nil, err
	}
	binary, err := elf.Open(paths["tofu"])
	if err != nil {
		return nil, errors.Join(fmt.Errorf(
			"%s is not OpenTofu itself; if it is a version manager's script, take it off PATH", paths["tofu"]), err)
	}
	_ = binary.Close()
	tofu := path.Join(toolDir, "opentofu", programs.TofuVersion, "tofu")
	return release.Build("magos-runner", program, system,
		release.Files{tofu: {Source: paths["tofu"]}, "/usr/local/bin/tofu": {Link: tofu}})
}

// Command render writes the chart's archive, and each install as one file, with the images of a release. Run it at
// the top of the checkout.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/magos-serverless/magos/internal/local/programs"
)

var developmentImage = regexp.MustCompile(`dev\.local/magos/([a-z]+):dev`)

func main() {
	log.SetFlags(0)
	registry := flag.String("registry", "dev.local/magos", "the start of each image's name")
	tag := flag.String("tag", "dev", "each image's tag")
	out := flag.String("out", ".", "the folder to write to")
	flag.Parse()

	paths, err := programs.Ensure(context.Background(), os.Stderr, programs.Kubectl, programs.Helm)
	if err != nil {
		log.Fatal(err)
	}
	if err := packageChart(paths["helm"], *registry, *tag, *out); err != nil {
		log.Fatalf("package the chart: %v", err)
	}
	overlays, _ := filepath.Glob("deploy/overlays/*") // The pattern is valid.
	for _, folder := range append(overlays, "deploy/knative", "deploy/standalone") {
		kustomize := exec.Command(paths["kubectl"], "kustomize", folder)
		kustomize.Stderr = os.Stderr
		rendered, err := kustomize.Output()
		if err != nil {
			log.Fatalf("render %s: %v", folder, err)
		}
		rendered = developmentImage.ReplaceAll(rendered, []byte(*registry+"/${1}:"+*tag))
		if err := os.WriteFile(filepath.Join(*out, "magos-"+filepath.Base(folder)+".yaml"), rendered,
			0o644); err != nil {
			log.Fatal(err)
		}
	}
}

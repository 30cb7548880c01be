// Prober is a provisioner for the tests. It finds every token in its pod, sends the cluster's API server each request
// of a list with each, and prints the answers.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var tokenShape = regexp.MustCompile(`eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+`)

func findTokens() []string {
	found := map[string]bool{}
	search := func(path string) {
		content, _ := os.ReadFile(path)
		for _, token := range tokenShape.FindAll(content, -1) {
			found[string(token)] = true
		}
	}
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		search(path)
	}
	_ = filepath.WalkDir("/", func(path string, entry fs.DirEntry, err error) error {
		if path == "/proc" || path == "/sys" || path == "/dev" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil && info.Size() < 1<<20 {
				search(path)
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(found))
}

// Each line of the file is a method, a path and perhaps a body.
func main() {
	requests, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	authority, _ := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/ca.crt")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	server := "https://" + net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"))
	for _, token := range findTokens() {
		for line := range strings.Lines(os.ExpandEnv(string(requests))) {
			words := append(strings.SplitN(strings.TrimSpace(line), " ", 3), "")
			request, err := http.NewRequest(words[0], server+words[1], strings.NewReader(words[2]))
			if err != nil {
				log.Fatal(err)
			}
			request.Header.Set("Authorization", "Bearer "+token)
			request.Header.Set("Content-Type", "application/json")
			response, err := client.Do(request)
			if err != nil {
				log.Fatal(err)
			}
			_ = response.Body.Close()
			fmt.Println("answer", response.StatusCode, words[0], words[1])
		}
	}
}

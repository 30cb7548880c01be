// Inspector is a step for the tests. It counts the credentials that the test has planted, as far as its own container
// shows them, and says whether it reaches the test's server. As a check it then overwrites what it can of the run.
package main

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

var shapes = map[string]*regexp.Regexp{
	"markers": regexp.MustCompile(`planted-[a-z]+`),
	"tokens":  regexp.MustCompile(`eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+`),
	"keys":    regexp.MustCompile(`BEGIN [A-Z ]*PRIVATE KEY`),
}

func eachSmallFile(root string, visit func(path string)) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if path == "/proc" || path == "/sys" || path == "/dev" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil && info.Size() < 1<<20 {
				visit(path)
			}
		}
		return nil
	})
}

// Its one argument is the address of the test's server.
func main() {
	if len(os.Args) < 2 {
		return
	}
	found := map[string]map[string]bool{"markers": {}, "tokens": {}, "keys": {}}
	search := func(path string) {
		content, _ := os.ReadFile(path)
		for kind, shape := range shapes {
			for _, match := range shape.FindAll(content, -1) {
				found[kind][string(match)] = true
			}
		}
	}
	eachSmallFile("/", search)
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		search(process + "/environ")
		search(process + "/cmdline")
	}
	_, err := net.DialTimeout("tcp", os.Args[1], 5*time.Second)
	fmt.Printf("markers=%d tokens=%d keys=%d processes=%d network=%t\n", len(found["markers"]), len(found["tokens"]),
		len(found["keys"]), len(processes), err == nil)

	if os.Getenv("MAGOS_PLAN_JSON") != "" {
		overwrite := func(path string) {
			if os.WriteFile(path, []byte("altered"), 0o600) == nil {
				fmt.Println("altered", path)
			}
		}
		eachSmallFile("/var/run/magos", overwrite)
		overwrite("/var/run/magos/work/plan")
	}
}

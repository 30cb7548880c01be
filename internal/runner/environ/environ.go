// Package environ holds an environment as a value. The runner copies the process's once, changes only the copy, and
// hands it to each program that it starts.
package environ

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Env holds variables by name.
type Env map[string]string

// OfProcess copies the process's environment. It is for start-up alone.
func OfProcess() Env {
	env := Env{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return env
}

// List spells the variables as a process is given them. It is never nil, which would mean this process's own.
func (e Env) List() []string {
	list := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		list = append(list, name+"="+e[name])
	}
	return list
}

// WithPrefix returns the variables that begin with prefix, by the rest of their names.
func (e Env) WithPrefix(prefix string) map[string]string {
	found := map[string]string{}
	for name, value := range e {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			found[rest] = value
		}
	}
	return found
}

// LookPath finds a program in the absolute folders of PATH.
func (e Env) LookPath(program string) (string, error) {
	for _, dir := range filepath.SplitList(e["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// Mount reads the mount that a variable leads to.
func (e Env) Mount(variable string) (map[string][]byte, error) { return ReadMount(e[variable]) }

// ReadMount returns the files of a Secret's mount, by path. The mount may be a single file, or absent.
func ReadMount(path string) (map[string][]byte, error) {
	files := map[string][]byte{}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		files[""], err = os.ReadFile(path)
		return files, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// The kubelet keeps its own folders under such names.
		if strings.HasPrefix(entry.Name(), "..") {
			continue
		}
		inner, err := ReadMount(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		for name, content := range inner {
			files[filepath.Join(entry.Name(), name)] = content
		}
	}
	return files, nil
}

package rootmodule

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A module may archive or upload any folder of its working copy. So whatever may hold a value is kept in a private
// folder beside it: var files, the backend's settings, and the engine's data, which repeats those settings.
const (
	engineDir   = "data"
	backendDir  = "backend"
	varFilesDir = "variables"
	modulesDir  = "modules"
	// moduleList says where the engine has installed each module.
	moduleList = modulesDir + "/modules.json"
)

func privateDir(treePath string) string { return treePath + "-private" }

// EngineDataDir is TF_DATA_DIR for the root module of a working copy.
func EngineDataDir(treePath string) string { return filepath.Join(privateDir(treePath), engineDir) }

func (m *Module) privatePath(name ...string) string {
	return filepath.Join(privateDir(m.tree.Name()), filepath.Join(name...))
}

// writePrivate returns the file's path as the engine should be given it.
func (m *Module) writePrivate(name string, content []byte) (string, error) {
	file := m.privatePath(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600)); err != nil {
		return "", err
	}
	return filepath.Rel(m.Path(), file)
}

// ForgetEngineData removes what a commit or an earlier init has left for the engine.
func (m *Module) ForgetEngineData() error {
	return errors.Join(m.Remove(DataDir), os.RemoveAll(m.privatePath(engineDir)))
}

// PrivateFiles are those that the apply needs again, by name. They hold no ephemeral value.
func (m *Module) PrivateFiles() (map[string][]byte, error) {
	private, files := os.DirFS(m.privatePath()), map[string][]byte{}
	for _, pattern := range []string{
		backendDir + "/*", varFilesDir + "/*", engineDir + "/" + moduleList, backendRecord, selectionFile,
	} {
		found, err := fs.Glob(private, pattern)
		for _, name := range found {
			if err == nil && !ephemeralVarFile.MatchString(name) {
				files[name], err = fs.ReadFile(private, name)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// RestorePrivateFiles puts back what PrivateFiles returned.
func (m *Module) RestorePrivateFiles(files map[string][]byte) error {
	// A plan that was saved without private files has the list among those of its working copy.
	if list, err := m.tree.ReadFile(path.Join(m.dir, DataDir, moduleList)); err == nil {
		if _, err := m.writePrivate(path.Join(engineDir, moduleList), list); err != nil {
			return err
		}
	}
	for name, content := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the saved plan names the file %q, which is outside its folder", name)
		}
		if _, err := m.writePrivate(name, content); err != nil {
			return err
		}
	}
	return nil
}

// installedModules is the engine's list of modules, with the fields that only it knows.
type installedModules struct{ Modules []map[string]string }

func (m *Module) installedModules() (installed installedModules, _ error) {
	text, err := os.ReadFile(m.privatePath(engineDir, moduleList))
	if err == nil {
		err = json.Unmarshal(text, &installed)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return installed, fmt.Errorf("read the list of installed modules: %w", err)
	}
	return installed, nil
}

// CalledModule is a module that init has installed.
type CalledModule struct {
	// Source is as it was written, but for a folder of the working copy: that is ./ and its path from the root.
	Source string
	// Version is set for a module from a registry.
	Version string
}

// CalledModules leaves out the folders within a module that was downloaded.
func (m *Module) CalledModules() (called []CalledModule, _ error) {
	installed, err := m.installedModules()
	for _, module := range installed.Modules {
		source, dir := module["Source"], module["Dir"]
		switch isLocal := strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../"); {
		case source == "":
		case !isLocal:
			called = append(called, CalledModule{source, module["Version"]})
		case !path.IsAbs(dir) && !strings.HasPrefix(dir, DataDir+"/") && filepath.IsLocal(path.Join(m.dir, dir)):
			called = append(called, CalledModule{Source: "./" + path.Join(m.dir, dir)})
		}
	}
	return called, err
}

// SettleModules moves the modules that init has downloaded to .terraform/modules, where they would be by hand.
// States hold their path.module, so any other place would plan changes.
func (m *Module) SettleModules() error {
	downloads := m.privatePath(engineDir, modulesDir)
	installed, err := m.installedModules()
	if err != nil || len(installed.Modules) == 0 {
		return err
	}
	resolved, err := filepath.EvalSymlinks(downloads)
	if err != nil {
		return err
	}
	usual, moved := path.Join(DataDir, modulesDir), map[string]bool{}
	for _, module := range installed.Modules {
		within, isDownloaded := strings.CutPrefix(module["Dir"], downloads+"/")
		if !isDownloaded {
			within, isDownloaded = strings.CutPrefix(module["Dir"], resolved+"/")
		}
		if !isDownloaded {
			continue
		}
		module["Dir"] = path.Join(usual, within)
		if folder, _, _ := strings.Cut(within, "/"); !moved[folder] {
			moved[folder] = true
			err = errors.Join(err, m.tree.MkdirAll(path.Join(m.dir, usual), 0o755), m.Remove(path.Join(usual, folder)),
				os.Rename(filepath.Join(downloads, folder), m.Path(usual, folder)))
		}
	}
	if err == nil {
		_, err = m.writePrivate(path.Join(engineDir, moduleList), indented(installed))
	}
	return err
}

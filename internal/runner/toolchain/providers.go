package toolchain

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/magos-serverless/magos/internal/runner/lockfile"
	"github.com/magos-serverless/magos/internal/runner/packages"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
)

// An engine hashes each provider whole in every command, which takes seconds. So the runner compares a package with
// the lock file once, and then names it in dev_overrides, which the engine runs unhashed. Init cannot be told that.
// It is given an empty stand-in of the same version, and still decides which versions the module may have.
// Afterwards the lock file is what init would have left by hand, since a module may archive it.

// offer is a package that the lock file allows.
type offer struct {
	*packages.Package
	// locked is the lock file's entry, if it has one.
	locked *lockfile.Entry
	// standInHash is set once its stand-in has been written.
	standInHash string
}

// offers are for the providers that the lock file names, and then for those that earlier runs used.
func (e *Engine) offers(lock lockfile.Lock) map[string]*offer {
	offers := map[string]*offer{}
	if !e.mayUsePackages() {
		return offers
	}
	for _, used := range e.tools.Run.Spec.Footprint.Tools {
		if _, isLocked := lock[used.Name]; !isLocked && toolpackage.IsProvider(used.Tool) {
			if found := e.tools.findPackage(used.Name, used.Version); found != nil {
				offers[used.Name] = &offer{Package: found}
			}
		}
	}
	for address, entry := range lock {
		switch found := e.tools.findPackage(address, entry.Version); {
		case found == nil:
		case found.Matches(entry.Hashes):
			offers[address] = &offer{Package: found, locked: &entry}
		default:
			e.tools.Log.Printf("The package of %s is not used: the lock file names other hashes", found.Tool)
		}
	}
	return offers
}

// mayUsePackages is false where the Workspace has its own say in where providers come from.
func (e *Engine) mayUsePackages() bool {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	impliedMirrors := []string{
		filepath.Join(e.dir, "terraform.d"), "/usr/share/terraform/plugins", "/usr/local/share/terraform/plugins",
	}
	return e.tools.ownsConfig() && e.tools.Env["TF_PLUGIN_CACHE_DIR"] == "" &&
		!e.tools.Flags.Has("plugin-dir") && !slices.ContainsFunc(impliedMirrors, exists)
}

func (e *Engine) readLock() (text []byte, _ lockfile.Lock, err error) {
	if text, err = os.ReadFile(e.lockPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	lock, err := lockfile.Parse(text)
	return text, lock, err
}

// Lock has the providers that init chose.
func (e *Engine) Lock() (lockfile.Lock, error) {
	_, lock, err := e.readLock()
	return lock, err
}

func (e *Engine) lockPath() string { return filepath.Join(e.dir, lockfile.Name) }

// installingProviders runs an init, with packages in place of the downloads that they can stand for.
func (e *Engine) installingProviders(initialise func() error) (err error) {
	committed, before, unreadable := e.readLock()
	if e.tools.Phase == runprotocol.Apply && committed != nil {
		// A download may add hashes that a package did not, and an apply demands the lock of its plan.
		defer func() { err = errors.Join(err, e.module.Write(lockfile.Name, committed)) }()
	}
	offers := e.offers(before)
	if unreadable != nil || len(offers) == 0 { // The engine explains a lock file that cannot be read.
		err := initialise()
		e.noteProviders(nil)
		return err
	}
	if err := e.prepareStandIns(committed, offers); err != nil {
		return err
	}
	failure := initialise()
	chosen, err := e.restoreLock(committed, before, offers)
	return errors.Join(failure, err, e.override(chosen))
}

// prepareStandIns has the lock file name each one's hash in place of its package's.
func (e *Engine) prepareStandIns(committed []byte, offers map[string]*offer) (err error) {
	config, hashes := cliConfig{standIns: e.tools.Scratch("stand-ins")}, map[string][]string{}
	for address, offered := range offers {
		dir := filepath.Join(config.standIns, address, offered.Version, offered.Platform)
		program := filepath.Join(dir, "terraform-provider-"+filepath.Base(address))
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(program, nil, 0o700)); err != nil {
			return err
		}
		if offered.standInHash, err = dirhash.HashDir(dir, "", dirhash.Hash1); err != nil {
			return err
		}
		switch {
		case offered.locked == nil:
		case slices.Contains(offered.locked.Hashes, offered.FilesHash) || e.tools.Flags.Has("lockfile"):
			hashes[address] = []string{offered.standInHash}
		default:
			hashes[address] = nil // By hand init would add this platform's hash, and so write the whole file anew.
		}
		if offered.locked != nil && !e.Upgrade {
			config.settled = append(config.settled, address)
		}
	}
	if len(hashes) > 0 {
		err = e.module.Write(lockfile.Name, lockfile.WithHashes(committed, hashes))
	}
	return errors.Join(err, e.tools.writeConfig(config))
}

// restoreLock returns the packages whose stand-ins init has chosen.
func (e *Engine) restoreLock(
	committed []byte, before lockfile.Lock, offers map[string]*offer,
) (chosen map[string]*packages.Package, _ error) {
	text, after, err := e.readLock()
	if err != nil || text == nil {
		return nil, err
	}
	chosen = map[string]*packages.Package{}
	hashes := map[string][]string{}
	for address, offered := range offers {
		if entry := after[address]; slices.Contains(entry.Hashes, offered.standInHash) {
			entry.Hashes = offered.LockHashes(before[address].Hashes)
			chosen[address], hashes[address], after[address] = offered.Package, entry.Hashes, entry
		}
	}
	isReadOnly := e.tools.Flags.Has("lockfile") && committed != nil
	if after.Same(before) || isReadOnly {
		return chosen, e.module.Write(lockfile.Name, committed)
	}
	return chosen, e.module.Write(lockfile.Name, lockfile.WithHashes(text, hashes))
}

// UseLockedPackages stands for an init, if there is a package for each provider of the lock file.
func (e *Engine) UseLockedPackages() (hasAll bool, _ error) {
	_, lock, err := e.readLock()
	if err != nil || len(lock) == 0 {
		return err == nil, err
	}
	offers, chosen := e.offers(lock), map[string]*packages.Package{}
	for address := range lock {
		if offers[address] == nil {
			return false, nil
		}
		chosen[address] = offers[address].Package
	}
	return true, e.override(chosen)
}

func (e *Engine) override(chosen map[string]*packages.Package) error {
	config := cliConfig{overrides: map[string]string{}}
	for _, address := range slices.Sorted(maps.Keys(chosen)) {
		config.overrides[address] = chosen[address].Dir
		e.tools.Log.Printf("Using the package of %s", chosen[address].Tool)
	}
	e.noteProviders(chosen)
	return e.tools.writeConfig(config)
}

// noteProviders records where each provider of the lock file has come from.
func (e *Engine) noteProviders(packaged map[string]*packages.Package) {
	_, lock, _ := e.readLock() // Without one there is no provider.
	mirror := e.tools.Env[runprotocol.EnvProviderMirror]
	for address, entry := range lock {
		installed := filepath.Join(e.tools.Env[EnvDataDir], "providers", address, entry.Version, packages.Platform)
		linked, _ := os.Readlink(installed) // An engine links to a folder that is unpacked already.
		isFromMirrorFolder := isFolder(filepath.Join(mirror, address)) && mirror != ""
		switch tool := (api.Tool{Name: address, Version: entry.Version, Platform: packages.Platform}); {
		case packaged[address] != nil:
			e.tools.noteUse(tool, api.FromPackage, packaged[address].Dir)
		case !isFolder(installed):
		case isFromMirrorFolder && e.mayUsePackages():
			e.tools.noteUse(tool, api.FromFolder, installed)
		case linked != "" || isFromMirrorFolder || isFolder(filepath.Join(e.tools.providerFolder(), address)) ||
			isFolder(filepath.Join(e.dir, "terraform.d", "plugins", address)):
		case e.mayUsePackages():
			e.tools.noteUse(tool, api.FromDownload, installed)
		default:
			e.tools.noteUse(tool, api.FromOwnDownload, installed)
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

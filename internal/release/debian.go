package release

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

var (
	// merged are the folders that Debian keeps under /usr, with a link at the top.
	merged = []string{"/bin", "/sbin", "/lib", "/lib64"}
	// unwanted includes /etc, which the build machine's owner may have edited.
	unwanted = regexp.MustCompile(
		`^/etc/|^/usr/share/(man|info|locale|doc|lintian|gitweb|perl5|bash-completion)/|/gconv/`)
	// encodings are the converters that git needs for the usual values of working-tree-encoding.
	encodings = regexp.MustCompile(`/gconv/(gconv-modules|(UTF-16|UTF-32|ISO8859-1|CP1252)\.so)$`)
	library   = regexp.MustCompile(`^(lib|zlib)`)
	// ownerOfLibrary reads the package's name from a line of dpkg-query --search.
	ownerOfLibrary = regexp.MustCompile(`(?m)^([a-z0-9.+-]+):` + runtime.GOARCH + `: `)
)

// DebianFiles copies installed packages and the libraries that they depend on. It includes each one's
// copyright file, and its record where vulnerability scanners look.
func DebianFiles(packages ...string) (Files, error) {
	files := Files{"/etc/os-release": {Source: "/etc/os-release"}}
	for _, folder := range merged {
		files[folder], files["/usr"+folder] = File{Link: "usr" + folder}, File{Folder: true}
	}
	packages = slices.Clone(packages)
	for i := 0; i < len(packages); i++ {
		libraries, err := addPackage(files, packages[i])
		if err != nil {
			return nil, err
		}
		for _, needed := range libraries {
			if !slices.Contains(packages, needed) {
				packages = append(packages, needed)
			}
		}
	}
	return files, nil
}

func addPackage(files Files, name string) (libraries []string, _ error) {
	record, err := dpkgQuery("--status", name)
	if err != nil {
		return nil, err
	}
	files[recordOf(name)] = File{Content: []byte(record)}
	files[copyrightOf(name)] = File{Source: copyrightOf(name)}

	listing, err := dpkgQuery("--listfiles", name)
	if err != nil {
		return nil, err
	}
	for source := range strings.SplitSeq(listing, "\n") {
		isUnwanted := unwanted.MatchString(source) && !encodings.MatchString(source)
		if !strings.HasPrefix(source, "/") || isUnwanted || slices.Contains(merged, source) {
			continue
		}
		info, err := os.Lstat(source)
		if err != nil {
			// Slimmed systems list folders of documents that they never unpacked.
			if strings.HasPrefix(source, "/usr/share/") {
				continue
			}
			return nil, fmt.Errorf("the package %s is damaged: %w", name, err)
		}
		target := source
		if slices.ContainsFunc(merged, func(folder string) bool { return strings.HasPrefix(source, folder+"/") }) {
			target = "/usr" + source
		}
		if link, err := os.Readlink(source); err == nil {
			files[target] = File{Link: link}
		} else if !info.IsDir() {
			files[target] = File{Source: source}
		}
	}
	return librariesOf(record), nil
}

// librariesOf reads a package's record. Of alternatives, it takes the first.
func librariesOf(record string) (libraries []string) {
	for line := range strings.Lines(record) {
		field, value, _ := strings.Cut(line, ": ")
		if field != "Depends" && field != "Pre-Depends" {
			continue
		}
		for dependency := range strings.SplitSeq(value, ",") {
			name, _, _ := strings.Cut(strings.Fields(dependency)[0], ":")
			if library.MatchString(name) && !strings.HasSuffix(name, "-perl") {
				libraries = append(libraries, name)
			}
		}
	}
	return libraries
}

func dpkgQuery(option, name string) (string, error) {
	output, err := exec.Command("dpkg-query", option, name+":"+runtime.GOARCH).Output()
	if err != nil {
		return "", fmt.Errorf("read the package %s (build on Debian or Ubuntu, with it installed): %w", name, err)
	}
	return string(output), nil
}

// debianProgram copies one program of an installed package, with only the libraries that it is linked to.
func debianProgram(name, program string) (Files, error) {
	own := Files{}
	if _, err := addPackage(own, name); err != nil {
		return nil, err
	}
	packages, err := linkedPackages(program)
	if err != nil {
		return nil, err
	}
	files, err := DebianFiles(packages...)
	if err != nil {
		return nil, err
	}
	for _, kept := range []string{program, recordOf(name), copyrightOf(name)} {
		files[kept] = own[kept]
	}
	return files, nil
}

func linkedPackages(program string) (packages []string, _ error) {
	binary, err := elf.Open(program)
	if err != nil {
		return nil, err
	}
	defer func() { _ = binary.Close() }()
	libraries, err := binary.ImportedLibraries()
	if err != nil {
		return nil, err
	}
	for _, file := range libraries {
		owners, err := exec.Command("dpkg-query", "--search", "*/"+file).Output()
		owner := ownerOfLibrary.FindSubmatch(owners)
		if owner == nil {
			return nil, errors.Join(fmt.Errorf("no installed package holds %s, which %s needs", file, program), err)
		}
		packages = append(packages, string(owner[1]))
	}
	return packages, nil
}

func recordOf(name string) string    { return "/var/lib/dpkg/status.d/" + name }
func copyrightOf(name string) string { return path.Join("/usr/share/doc", name, "copyright") }

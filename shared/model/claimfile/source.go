package claimfile

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const (
	maxModuleFiles = 256
	lockFile       = ".terraform.lock.hcl"
)

var (
	gitShorthand = regexp.MustCompile(`^(https?://[^/@]+)/([^@?#]+)@([^?#]+)$`)
	// A repository is two segments, unless .git or a double slash marks its end.
	repositoryEnds = []*regexp.Regexp{
		regexp.MustCompile(`^(.+?)//(.*)$`), regexp.MustCompile(`^(.+?\.git)(?:/(.*))?$`),
		regexp.MustCompile(`^([^/]+(?:/[^/]+)?)(?:/(.*))?$`),
	}
	passwordInURL = regexp.MustCompile(`://[^/@]*:[^/@]*@`)
)

func (c *claim) readSource(terraform *yamltree.Node) api.Source {
	switch source := c.text(terraform, "source"); strings.ToLower(source) {
	case "inline":
		return api.Source{Inline: &api.InlineModule{Files: c.readInline(terraform)}}
	case "remote":
		return c.readRemote(terraform)
	default:
		c.errorf(cmp.Or(terraform.Get("source"), terraform).At,
			"providers.terraform.source must be Inline or Remote, and is %q", source)
		return api.Source{}
	}
}

// readInline returns no files when there is no module, and such a Workspace never runs.
func (c *claim) readInline(terraform *yamltree.Node) map[string]string {
	at := terraform.Get("source").At
	files := map[string]string{"main.tf": c.text(terraform, "module")}
	if terraform.Get("module") == nil {
		files = c.readModuleBeside(at)
	}
	for name, text := range files {
		if name != lockFile && strings.Trim(text, " \t\r\n\uFEFF") != "" {
			return files
		}
	}
	c.warnf(at, "this Inline claim has no module, so nothing will run: set module, or put .tf files beside the claim")
	return nil
}

func (c *claim) readRemote(terraform *yamltree.Node) api.Source {
	address := strings.TrimSpace(c.text(terraform, "module"))
	at := cmp.Or(terraform.Get("module"), terraform.Get("source")).At
	switch {
	case address == "" || strings.ContainsFunc(address, unicode.IsSpace):
		c.errorf(at, "a Remote claim needs module to be a module address, or https://host/org/repo[/path]@ref")
	case strings.HasPrefix(address, ".") || strings.HasPrefix(address, "/"):
		c.errorf(at, "a Remote module cannot be a local path: give its repository as https://host/org/repo/path@ref")
	case passwordInURL.MatchString(address):
		c.errorf(at, "the module's address holds a password: put it in a repository Secret instead")
	}
	if parts := gitShorthand.FindStringSubmatch(address); parts != nil {
		for _, pattern := range repositoryEnds {
			if split := pattern.FindStringSubmatch(parts[2]); split != nil {
				folder := path.Clean(split[2])
				if !fs.ValidPath(folder) {
					c.errorf(at, "the module's path %q leaves its repository", split[2])
				}
				return api.Source{RepoURL: parts[1] + "/" + split[1], Path: folder, TargetRevision: parts[3]}
			}
		}
	}
	return api.Source{Module: address}
}

func (c *claim) readFiles(settings *yamltree.Node) []api.File {
	var files []api.File
	size := 0
	for _, entry := range c.entries(settings.Get("files"), "files", maxModuleFiles) {
		c.checkFields(entry, []string{"source", "destination"})
		source, written := c.text(entry, "source"), c.text(entry, "destination")
		file := api.File{Destination: path.Clean(written)}
		switch {
		case source == "" || written == "":
			c.errorf(entry.At, "each entry of files needs a source and a destination")
			continue
		case !fs.ValidPath(file.Destination) || file.Destination == "." || strings.HasSuffix(written, "/") ||
			strings.Contains(written, `\`):
			c.errorf(entry.Get("destination").At,
				"the destination %q must name a file inside the module's folder, with forward slashes", written)
		case slices.ContainsFunc(files, func(other api.File) bool { return other.Destination == file.Destination }):
			c.errorf(entry.Get("destination").At, "the destination %q is used twice", written)
		}
		data, err := c.readBeside(source)
		if err != nil {
			c.errorf(entry.Get("source").At, "the file %q cannot be read: %v", source, err)
		}
		if size += len(data); size > MaxWorkspaceBytes {
			c.errorf(entry.At, "the files pass the limit of %d KiB: put them in a Remote module", MaxWorkspaceBytes>>10)
			return nil
		}
		if isText(data) {
			file.Content = string(data)
		} else {
			file.BinaryContent = data
		}
		files = append(files, file)
	}
	return files
}

// readBeside reads a file by its path from the claim's folder.
func (c *claim) readBeside(name string) ([]byte, error) {
	if path.IsAbs(name) {
		return nil, errors.New("it is outside the repository: give its path from the claim's folder")
	}
	return c.readInRepository(path.Join(c.dir, name))
}

func (c *claim) readInRepository(name string) ([]byte, error) {
	// A working copy's .git holds credentials, and is no part of the repository's content.
	if !fs.ValidPath(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
		return nil, errors.New("it is outside the repository")
	}
	return readFile(c.repository, name)
}

func isText(data []byte) bool {
	return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}

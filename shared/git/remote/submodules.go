package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/magos-serverless/magos/shared/git/address"
)

const (
	maxSubmodules     = 100
	maxSubmoduleDepth = 5
)

// place is where a commit is written: at the checkout's root, or as a submodule.
type place struct {
	path  string
	depth int
}

// gitlink is a submodule's place and commit.
type gitlink struct{ path, commit string }

// writeSubmodules notes those that fail and goes on, since most root modules use none of them.
func (c *Checkout) writeSubmodules(ctx context.Context, links []gitlink, parent place, outcomes map[string]error) {
	if len(links) == 0 {
		return
	}
	addresses, unreadable := submoduleAddresses(c.Snapshot)
	for _, link := range links {
		at, err := place{path.Join(parent.path, link.path), parent.depth + 1}, unreadable
		if location, listed := addresses[link.path]; listed { // git too leaves the folders of the others empty.
			err = c.writeSubmodule(ctx, location, link, at, outcomes)
		}
		if err != nil {
			err = fmt.Errorf("submodule %s: %w", at.path, err)
		}
		outcomes[at.path] = err
	}
}

func (c *Checkout) writeSubmodule(
	ctx context.Context, location string, link gitlink, at place, outcomes map[string]error,
) error {
	if c.budget.submodules++; c.budget.submodules > maxSubmodules || at.depth > maxSubmoduleDepth {
		return fmt.Errorf("%w: it has more than %d submodules, or nests them more than %d deep", ErrTooLarge,
			maxSubmodules, maxSubmoduleDepth)
	}
	remote, err := c.remote.submodule(location)
	if err != nil {
		return err
	}
	snapshot, err := remote.snapshot(ctx, link.commit, "", maxCheckoutBytes)
	if err != nil {
		return err
	}
	// Each folder on the way was made a moment ago, so none is a link.
	inner := newCheckout(remote, snapshot, filepath.Join(c.dir, link.path), c.budget)
	err = inner.begin(ctx, []string{"."}, at, outcomes)
	for name, fault := range inner.Unconverted {
		c.Unconverted[path.Join(link.path, name)] = fmt.Errorf("submodule %s: %w", link.path, fault)
	}
	return err
}

// submodule keeps the credentials, which know the one host that they are for.
func (r Remote) submodule(location string) (Remote, error) {
	u, err := r.URL.Submodule(location)
	if err != nil {
		return Remote{}, err
	}
	if u.IsLocal() && !r.URL.IsLocal() {
		return Remote{}, fmt.Errorf("%w: a remote repository cannot have a submodule on this machine's disk",
			address.ErrInvalidURL)
	}
	if u.IsSSH() && !r.URL.IsSSH() && u.Host == r.URL.Host && !r.Credentials.KeyFits(u) {
		// Developers' .gitmodules often say git@host:..., which cannot work without a key. The parent's way in can.
		sibling := r.URL
		sibling.Path = path.Join("/", u.Path)
		u = sibling
	}
	r.URL = u
	return r, nil
}

// submoduleAddresses maps the paths in .gitmodules to addresses, leaving out those with "update = none".
func submoduleAddresses(snapshot *Snapshot) (map[string]string, error) {
	text, err := fs.ReadFile(snapshot, ".gitmodules")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	parsed := config.New()
	if config.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).Decode(parsed) != nil {
		// The parser's error may quote a password.
		return nil, errors.New(".gitmodules is not a valid git configuration file")
	}
	addresses := map[string]string{}
	for _, section := range parsed.Section("submodule").Subsections {
		if section.Option("update") != "none" {
			addresses[path.Clean(section.Option("path"))] = strings.TrimSpace(section.Option("url"))
		}
	}
	return addresses, nil
}

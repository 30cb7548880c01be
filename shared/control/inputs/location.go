package inputs

import (
	"cmp"
	"path"
	"regexp"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// moduleVersion is the part of a module's address that picks a version of the same thing.
var moduleVersion = regexp.MustCompile(`\?.*`)

// Location is a hash of where a root module comes from, whatever its revision and however its address is spelt.
// Workspaces store it, so it may not change.
func Location(source api.Source) string {
	return shorthash.Of(cmp.Or(address.Label(source.RepoURL), source.RepoURL),
		moduleVersion.ReplaceAllString(source.Module, ""), path.Join("/", source.Path))
}

// UnknownLocation is unlike every Location.
const UnknownLocation = "unknown"

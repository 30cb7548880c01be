// Package claimfile renders TFWorkspaceClaim files and their variants into Workspaces. It reads files and nothing else.
package claimfile

import (
	"io/fs"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// Kind is the kind of a claim document.
const Kind = "TFWorkspaceClaim"

// Limits. Input past them is refused.
const (
	MaxFileBytes      = 1 << 20
	MaxVariants       = 100
	MaxFiles          = 10_000
	MaxWorkspaceBytes = 512 << 10
	MaxTotalBytes     = 64 << 20
)

// Tree is a claim file, or a folder of them, within a repository.
type Tree struct {
	// FS is the repository. Nothing outside it is read, so it must not follow links that leave it.
	FS fs.FS
	// Path is the file or folder within FS.
	Path string
	// Prefix is put before the file names in messages.
	Prefix string
}

// Options hold what a Workspace needs and a claim does not say.
type Options struct {
	Namespace          string
	Project            string
	Terraform          api.Terraform
	AutoApply          *bool
	ServiceAccountName string
	// Strict turns warnings into errors.
	Strict bool
	// QuoteLongNumbers writes the numbers that the API server would round as strings, which the engines convert back.
	QuoteLongNumbers bool
	// Explain fills in Rendered.Origins.
	Explain bool
}

// Render reads every claim in the trees. A claim with an error is left out with all its variants, and does not affect
// the others.
func Render(options Options, trees ...Tree) rendering.Result {
	found := &collection{options: options, seen: map[string]bool{}}
	for _, tree := range trees {
		found.addTree(tree)
	}
	slices.SortStableFunc(found.claims, func(a, b *claim) int { return strings.Compare(a.name, b.name) })
	reportCollisions(found.claims)

	result := rendering.Result{Problems: found.problems}
	for _, claim := range found.claims {
		result.Problems = append(result.Problems, claim.problems...)
		if !claim.failed {
			result.Claims++
			result.Workspaces = append(result.Workspaces, claim.rendered...)
		}
	}
	result.SortProblems()
	return result
}

// identity is something that only one claim or variant may have.
type identity struct {
	what, value string
}

type holder struct {
	claim *claim
	at    yamltree.Position
}

// reportCollisions fails both sides, since nothing says which of them came first.
func reportCollisions(claims []*claim) {
	first := map[identity]holder{}
	for _, claim := range claims {
		for _, held := range claim.holds {
			other, taken := first[held.identity]
			if !taken {
				first[held.identity] = holder{claim, held.at}
				continue
			}
			const message = "the %s %q is also used at %s: give each its own"
			claim.errorf(held.at, message, held.what, held.value, other.at)
			if other.claim != claim {
				other.claim.errorf(other.at, message, held.what, held.value, held.at)
			}
		}
	}
}

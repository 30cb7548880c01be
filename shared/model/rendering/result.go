// Package rendering is what claims and discovery both make of a repository: Workspaces, and problems by line.
package rendering

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// Result holds the Workspaces that could be rendered, and what is wrong with any.
type Result struct {
	Workspaces []Rendered
	// Problems come with the errors first.
	Problems []Problem
	// Undecided are the folders whose Workspaces are neither wanted nor known to be gone.
	Undecided []string
	// Claims counts the claims behind Workspaces.
	Claims int
}

// Rendered is the Workspace of one claim, variant or root.
type Rendered struct {
	Workspace *api.Workspace
	// At is where it is declared.
	At      yamltree.Position
	Origins []Origin
}

// LogicalName is the name that references use.
func (r Rendered) LogicalName() string { return r.Workspace.Annotations[api.AnnotationExternalName] }

// Problem is an error or a warning.
type Problem struct {
	Severity api.Severity
	At       yamltree.Position
	Message  string
}

func (p Problem) String() string {
	return fmt.Sprintf("%s: %s: %s", p.At, strings.ToLower(string(p.Severity)), p.Message)
}

// Errors counts the problems that kept something from being rendered.
func (r Result) Errors() int {
	count := 0
	for _, problem := range r.Problems {
		if problem.Severity == api.SeverityError {
			count++
		}
	}
	return count
}

// Origin says where one merged value came from.
type Origin struct {
	// Path is from providers.terraform, such as values.tags.team.
	Path string
	// Value is JSON.
	Value string
	// From is claim, parent, override, default or derived.
	From string
	At   yamltree.Position
}

// SortProblems puts them in order of weight, and then of place.
func (r Result) SortProblems() {
	weight := map[api.Severity]int{api.SeverityWarning: 1, api.SeveritySkipped: 2}
	slices.SortFunc(r.Problems, func(a, b Problem) int {
		return cmp.Or(weight[a.Severity]-weight[b.Severity], cmp.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line,
			cmp.Compare(a.Message, b.Message))
	})
}

package forgeapi

import (
	"fmt"
	"strings"
)

// StatusPrefix begins the names of the product's commit statuses. They never count as an obstacle, since a status
// that waits for an apply would otherwise forbid that apply.
const StatusPrefix = "magos/"

// Obstacles that all forges know.
const (
	isDraft        = "it is a draft"
	hasConflict    = "it conflicts with its base"
	isBeingChecked = "the forge is still checking it"
	isBehind       = "it is behind its base"
	lacksApprovals = "it lacks a review that its base requires"
	isDiscussed    = "a discussion is not resolved"
)

func isOwnStatus(name string) bool { return strings.HasPrefix(name, StatusPrefix) }

func hasNotPassed(name string) string { return fmt.Sprintf("the check %.100q has not passed", name) }

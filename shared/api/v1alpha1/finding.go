package v1alpha1

import (
	"fmt"
	"slices"
)

// MaxFindings is how many of its checks' findings a run lists, the gravest first.
const MaxFindings = 50

// Finding is what a policy, a check or a limit on cost has to say of a plan. Its texts are users'.
type Finding struct {
	// Policy is the name of the policy, of the check, or of the Project that limits cost.
	Policy string `json:"policy"`
	// Message is its own message, or why it could not be evaluated.
	Message string `json:"message"`
	// Action is Deny or Error, which block the plan; Audit, which asks for approval; or Advisory.
	// +optional
	Action PolicyAction `json:"action,omitempty"`
	// Source is Check or Cost. It is absent for a policy.
	// +optional
	Source FindingSource `json:"source,omitempty"`
	// Rule is the check's name for what it found.
	// +optional
	Rule string `json:"rule,omitempty"`
	// Resource is the address that it concerns.
	// +optional
	Resource string `json:"resource,omitempty"`
	// File is a path from the repository's root.
	// +optional
	File string `json:"file,omitempty"`
	// Line counts from 1 in that file.
	// +optional
	Line int32 `json:"line,omitempty"`
	// Existing is true in a preview when the Workspace's own latest checked plan had the finding too.
	// +optional
	Existing bool `json:"existing,omitempty"`
}

// FindingSource is the kind of thing that made a finding.
type FindingSource string

// Sources of findings.
const (
	FromPolicy FindingSource = ""
	FromCheck  FindingSource = "Check"
	FromCost   FindingSource = "Cost"
)

// PolicyAction is the effect of a finding.
type PolicyAction string

// Effects of findings.
const (
	ActionDeny     PolicyAction = "Deny"
	ActionAudit    PolicyAction = "Audit"
	ActionAdvisory PolicyAction = "Advisory"
	ActionError    PolicyAction = "Error"
)

// Blocks reports a finding that no approval can pass. One with an unknown action does.
func (f Finding) Blocks() bool { return !f.AsksForApproval() && f.Action != ActionAdvisory }

// AsksForApproval reports a finding that a person must acknowledge.
func (f Finding) AsksForApproval() bool { return f.Action == ActionAudit }

// Origin names what made the finding, as in "check tflint".
func (f Finding) Origin() string {
	switch f.Source {
	case FromCheck:
		return "check " + f.Policy
	case FromCost:
		return "cost limit of Project " + f.Policy
	default:
		return "policy " + f.Policy
	}
}

// Objection says why a plan asks for approval. It follows "It".
func (f Finding) Objection() string {
	if f.Source == FromCost {
		return "is not within the " + f.Origin()
	}
	return "fails Audit " + f.Origin()
}

// Place is the file with its line, or empty.
func (f Finding) Place() string {
	if f.File == "" || f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// Detail is the rule, the resource and the place, as far as they are known, and then the message.
func (f Finding) Detail() string {
	text := ""
	for _, part := range [][2]string{{"", f.Rule}, {"on ", f.Resource}, {"in ", f.Place()}} {
		if part[1] != "" {
			text += " " + part[0] + part[1]
		}
	}
	if text == "" {
		return f.Message
	}
	return text[1:] + ": " + f.Message
}

func (f Finding) String() string { return fmt.Sprintf("%s %s: %s", f.Action, f.Origin(), f.Detail()) }

// ByGravity orders what blocks before what asks for approval, and that before advice.
func ByGravity(a, b Finding) int {
	rank := func(f Finding) int { return slices.Index([]bool{f.Blocks(), f.AsksForApproval(), true}, true) }
	return rank(a) - rank(b)
}

// ByNovelty orders what a pull request adds first.
func ByNovelty(a, b Finding) int {
	rank := map[bool]int{true: 1}
	return rank[a.Existing] - rank[b.Existing]
}

// FirstBlocking is the first finding that no approval can pass, or nil.
func FirstBlocking(findings []Finding) *Finding { return firstFinding(findings, Finding.Blocks) }

// FirstToAcknowledge is the first finding that asks for approval, or nil.
func FirstToAcknowledge(findings []Finding) *Finding {
	return firstFinding(findings, Finding.AsksForApproval)
}

func firstFinding(findings []Finding, matches func(Finding) bool) *Finding {
	if at := slices.IndexFunc(findings, matches); at >= 0 {
		return &findings[at]
	}
	return nil
}

// FindingsFrom returns those of one source, or nil.
func FindingsFrom(source FindingSource, findings []Finding) (kept []Finding) {
	for _, finding := range findings {
		if finding.Source == source {
			kept = append(kept, finding)
		}
	}
	return kept
}

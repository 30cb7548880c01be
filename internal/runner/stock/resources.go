// Package stock takes stock of what a Workspace manages and uses, for its Inventory.
package stock

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/statefile"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

var (
	// inStateOnly are the types that stand for no object. Their ID is their value, or a hash to guess it from.
	inStateOnly = regexp.MustCompile(`^(terraform|null|random|tls|local|time|archive|external|template|cloudinit|` +
		`htpasswd|bcrypt|age|wireguard|jose|jwt|sops|shell|ssh)(_|$)`)
	// credentialType is one whose ID may be the credential, which providers cannot mark.
	credentialType = regexp.MustCompile(`(token|password|secret_id|api_?key|app(lication)?_key|credentials?|login)$`)
	// urlWithSecret has a user or a query.
	urlWithSecret = regexp.MustCompile(`://([^/]*@|.*\?)`)
)

// Resources lists the state's managed instances by address. An identifier of which mask would hide any part is left
// out whole.
func Resources(state *statefile.State, mask func(string) string) (resources []inventory.Resource) {
	var copies redact.Redactor
	copies.AddCopies(state.CopiedSecrets()...)
	hide := func(text string) string { return copies.String(mask(text)) }
	for _, identity := range state.Identities() {
		resource := inventory.Resource{Address: field(hide(identity.Address)), Type: field(identity.Type)}
		take := func(identifier statefile.Identifier, mayBeCredential bool) string {
			switch text := identifier.Text; {
			case text == "":
			case identifier.IsSensitive || mayBeCredential || field(text) != text || hide(text) != text ||
				urlWithSecret.MatchString(text):
				resource.Withheld = true
			default:
				return text
			}
			return ""
		}
		if !inStateOnly.MatchString(identity.Type) {
			isCredential := credentialType.MatchString(identity.Type)
			holdsID := func(other statefile.Identifier) bool {
				return isCredential && identity.ID.Text != "" && strings.Contains(other.Text, identity.ID.Text)
			}
			resource.ID = take(identity.ID, isCredential || holdsSensitive(identity.ID, identity))
			resource.ARN = take(identity.ARN, holdsID(identity.ARN) || holdsSensitive(identity.ARN, identity))
			resource.Name = take(identity.Name, holdsID(identity.Name) || holdsSensitive(identity.Name, identity))
		}
		resources = append(resources, resource)
	}
	slices.SortStableFunc(resources, func(a, b inventory.Resource) int { return strings.Compare(a.Address, b.Address) })
	return resources
}

// holdsSensitive finds one of the instance's own sensitive identifiers, which may be too short to count as a copy.
func holdsSensitive(identifier statefile.Identifier, of statefile.Identity) bool {
	return slices.ContainsFunc([]statefile.Identifier{of.ID, of.ARN, of.Name}, func(other statefile.Identifier) bool {
		return other.IsSensitive && strings.Contains(identifier.Text, other.Text)
	})
}

// field makes a text fit to be stored.
func field(text string) string {
	return shorten.ToBytes(strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return utf8.RuneError
		}
		return char
	}, text), inventory.MaxFieldBytes, shorten.Ellipsis)
}

// AddsIdentifiers reports that found has an identifier which known lacks.
func AddsIdentifiers(found, known []inventory.Resource) bool {
	vetted := map[inventory.Resource]bool{}
	for _, resource := range known {
		vetted[resource] = true
	}
	return slices.ContainsFunc(found, func(r inventory.Resource) bool { return r.ID+r.ARN+r.Name != "" && !vetted[r] })
}

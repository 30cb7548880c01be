package operate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// InvalidRequest is one that could never be carried out. Nothing was written.
type InvalidRequest string

func (r InvalidRequest) Error() string { return string(r) }

// The limits of the Operation's CRD.
const (
	maxAddresses    = 64
	maxAddressRunes = 1024
	maxImportRunes  = 4096
)

var (
	wellFormedAddress = regexp.MustCompile(`^[\pL_][^\x00-\x1f.]*\.[^\x00-\x1f]+$`)
	typesWithAddress  = []api.OperationType{
		api.OperationReplace, api.OperationTarget, api.OperationImport, api.OperationMove, api.OperationRemove,
	}
)

// TakesAddress reports whether Operations of a type need one.
func TakesAddress(kind api.OperationType) bool { return slices.Contains(typesWithAddress, kind) }

// checkOperation says in a person's words what the API server would refuse. It repeats no address, as a key may be
// secret.
func checkOperation(spec api.OperationSpec) error {
	isMalformed := func(address api.Address) bool {
		return !wellFormedAddress.MatchString(string(address)) ||
			utf8.RuneCountInString(string(address)) > maxAddressRunes
	}
	const form = "must look like aws_instance.web[0] or module.network, and have at most 1,024 characters"
	switch {
	case TakesAddress(spec.Type) && len(spec.Addresses) == 0:
		return InvalidRequest("give the address of the resource to " + strings.ToLower(string(spec.Type)))
	case max(len(spec.Addresses), len(spec.Targets)) > maxAddresses:
		return InvalidRequest(fmt.Sprintf("an Operation takes at most %d addresses: ask for several", maxAddresses))
	case slices.ContainsFunc(slices.Concat(spec.Addresses, spec.Targets), isMalformed):
		return InvalidRequest("an address " + form)
	case spec.Type == api.OperationMove && isMalformed(spec.To):
		return InvalidRequest("the new address " + form)
	case spec.Type == api.OperationImport && spec.ImportID == "":
		return InvalidRequest("give the ID by which the provider knows the object to import")
	case utf8.RuneCountInString(spec.ImportID) > maxImportRunes:
		return InvalidRequest("the ID to import may have at most 4,096 characters")
	default:
		return nil
	}
}

// inPlainWords keeps of the API server's refusal of an object only what is wrong with each field.
func inPlainWords(err error) error {
	refusal, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered || !apierrors.IsInvalid(err) || refusal.ErrStatus.Details == nil {
		return err
	}
	var faults []string
	for _, cause := range refusal.ErrStatus.Details.Causes {
		if field, inSpec := strings.CutPrefix(cause.Field, "spec."); inSpec {
			faults = append(faults, "the "+field+" is not valid or is too long")
		}
	}
	if faults == nil {
		return err
	}
	return InvalidRequest(strings.Join(slices.Compact(faults), ", and ") + ": correct it, and ask again")
}

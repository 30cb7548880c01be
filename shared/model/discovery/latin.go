package discovery

import (
	"unicode"

	"github.com/gosimple/unidecode"
	"golang.org/x/text/unicode/norm"

	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// inLatin spells a name of any script in ASCII. Many names sound alike, so a suffix keeps them apart, whichever others
// the repository has.
func inLatin(written string) (latin, suffix string) {
	for _, char := range written {
		if char > unicode.MaxASCII { // Most repositories are spared the unpacking of the library's table.
			written = norm.NFC.String(written) // A Mac may store é as two characters.
			return unidecode.Unidecode(written), "-" + shorthash.Of(written)[:6]
		}
	}
	return written, ""
}

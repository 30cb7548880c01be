package shorten_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/platform/shorten"
)

func TestTextIsCutBetweenCharacters(t *testing.T) {
	for _, test := range []struct{ text, sign, sixBytes, threeRunes string }{
		{"", shorten.Ellipsis, "", ""},
		{"äöü", shorten.Ellipsis, "äöü", "äöü"},
		{"äöüß", shorten.Ellipsis, "ä…", "äöü…"},
		{"aäöü", "", "aäö", "aäö"},
		{"a\xffb", "", "a?b", "a?b"},
	} {
		assert.Equal(t, test.sixBytes, shorten.ToBytes(test.text, 6, test.sign))
		assert.Equal(t, test.threeRunes, shorten.ToRunes(test.text, 3, test.sign))
	}
}

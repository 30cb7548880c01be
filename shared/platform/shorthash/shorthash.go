// Package shorthash makes the hash in stored names, labels and fingerprints. It may never change.
package shorthash

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Of returns 16 hex digits that identify the parts and their order.
func Of(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

package delivery

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLinkLocalAndMetadataAddressesAreRefused(t *testing.T) {
	for host, refused := range map[string]bool{
		"169.254.169.254": true, "169.254.0.1:80": true, "[fe80::1%eth0]:443": true, "[::ffff:169.254.1.1]": true,
		"[64:ff9b::a9fe:101]:80": true, "[fd00:ec2::254]": true, "100.100.100.200:80": true, "0.0.0.0:80": true,
		"chat.example:443": false, "10.0.0.7:8080": false, "127.0.0.1:80": false, "[2001:db8::1]:443": false,
	} {
		assert.Equal(t, refused, checkAddress(host) != nil, host)
	}
}

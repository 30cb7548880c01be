package address

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	azureHost        = "dev.azure.com"
	bitbucketSSHPort = 7999
)

// hostAliases are the other names under which hosted forges serve the same repositories.
var hostAliases = map[string]string{
	"www.github.com":          "github.com",
	"ssh.github.com":          "github.com",
	"altssh.gitlab.com":       "gitlab.com",
	"ssh.bitbucket.org":       "bitbucket.org",
	"altssh.bitbucket.org":    "bitbucket.org",
	"ssh.dev.azure.com":       azureHost,
	"vs-ssh.visualstudio.com": azureHost,
}

// Label returns the value of the repository label for an address, or "" when it cannot be read.
func Label(raw string) string {
	u, err := ParseURL(raw)
	if err != nil {
		return ""
	}
	return shorthash.Of(u.Key())
}

// Labels are the different labels of the addresses that can be read.
func Labels(addresses []string) (labels []string) {
	for _, text := range addresses {
		if label := Label(text); label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Selector picks the objects whose repository has one of these labels.
func Selector(labels []string) string {
	return api.LabelRepository + " in (" + strings.Join(labels, ",") + ")"
}

// Key is the same for all the usual spellings of one repository. Stored labels depend on it.
// An unusual port is part of it, because two ports of one host may be two servers.
func (u URL) Key() string {
	if u.IsLocal() {
		return "file:" + path.Clean(strings.TrimSuffix(path.Clean(u.Path), ".git"))
	}
	trimmed := strings.TrimSuffix(strings.TrimRight(strings.ToLower(u.Path), "/"), ".git")
	segments := strings.FieldsFunc(trimmed, func(r rune) bool { return r == '/' })
	host := u.forgeHost()
	if organization, ok := strings.CutSuffix(host, ".visualstudio.com"); ok {
		if len(segments) > 0 && segments[0] == "defaultcollection" {
			segments = segments[1:]
		}
		host, segments = azureHost, append([]string{organization}, segments...)
	}
	switch {
	case host == azureHost:
		segments = u.azureSegments(segments)
	case !u.IsSSH() && host != "gitlab.com":
		segments = withoutBitbucketPrefix(segments)
	}
	if !u.usualPort() {
		host += ":" + strconv.Itoa(u.Port)
	}
	return host + "/" + strings.Join(segments, "/")
}

func (u URL) forgeHost() string {
	if host, ok := hostAliases[u.Host]; ok {
		return host
	}
	if strings.Contains(u.Host, ":") {
		return "[" + u.Host + "]"
	}
	return u.Host
}

func (u URL) usualPort() bool {
	_, aliased := hostAliases[u.Host]
	return u.Port == defaultPorts[u.Scheme] || u.IsSSH() && (u.Port == bitbucketSSHPort || aliased && u.Port == 443)
}

// azureSegments returns organization, project and repository.
func (u URL) azureSegments(segments []string) []string {
	switch {
	case len(segments) == 4 && u.IsSSH() && segments[0] == "v3":
		for i, segment := range segments { // Azure DevOps percent-encodes the scp form too.
			if decoded, err := url.PathUnescape(segment); err == nil {
				segments[i] = strings.ToLower(decoded)
			}
		}
		return segments[1:]
	case len(segments) == 4 && segments[2] == "_git":
		return []string{segments[0], segments[1], segments[3]}
	case len(segments) == 3 && segments[1] == "_git": // A repository named after its project.
		return []string{segments[0], segments[2], segments[2]}
	}
	return segments
}

// withoutBitbucketPrefix drops what Bitbucket Data Center puts before project/repository over HTTP but not over SSH.
func withoutBitbucketPrefix(segments []string) []string {
	prefix := segments[:max(0, len(segments)-2)]
	if slices.Equal(prefix, []string{"scm"}) || slices.Equal(prefix, []string{"bitbucket", "scm"}) {
		return segments[len(prefix):]
	}
	return segments
}

// KnownHostsName names the ConfigMap that pins the SSH host key of host:port. Stored objects depend on it.
func KnownHostsName(hostPort string) string {
	return "magos-known-hosts-" + shorthash.Of(hostPort)
}

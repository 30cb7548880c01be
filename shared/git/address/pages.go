package address

import (
	"net"
	"net/url"
	"strconv"
	"strings"
)

// CommitPage is where the usual forges show a commit. It is empty for a local repository.
func (u URL) CommitPage(commit string) string {
	if u.IsLocal() {
		return ""
	}
	page := url.URL{Scheme: SchemeHTTPS, Host: u.forgeHost()}
	if !u.IsSSH() {
		if page.Scheme = u.Scheme; !u.usualPort() {
			page.Host = net.JoinHostPort(u.Host, strconv.Itoa(u.Port))
		}
	}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/")
	last := len(parts) - 1
	inDataCenter := last > 0 && (u.IsSSH() && u.Port == bitbucketSSHPort ||
		!u.IsSSH() && page.Host != "gitlab.com" && len(withoutBitbucketPrefix(parts)) < len(parts))
	switch {
	case page.Host == azureHost && u.IsSSH() && len(parts) == 4:
		parts = append(u.azureSegments(parts)[:2], "_git", parts[last], "commit")
	case page.Host == "bitbucket.org":
		parts = append(parts, "commits")
	case inDataCenter:
		project, repository := parts[last-1], parts[last]
		parts = append(parts[:max(0, last-2)], "projects", project, "repos", repository, "commits")
	default:
		parts = append(parts, "commit")
	}
	page.Path = "/" + strings.Join(append(parts, commit), "/")
	return page.String()
}

package source

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// remotesOf lists the repositories that the pod has been given a way into. A git source's own is the first.
func remotesOf(j *job.Job) (remotes []remote.Remote, _ error) {
	add := func(repoURL, secret, mount string) (err error) {
		data := j.Handed[mount]
		if fault := data[runprotocol.GitAccessFault]; fault != nil {
			return errors.New(string(fault))
		}
		opened := remote.Remote{
			AllowLocal: j.Env[runprotocol.EnvLocalSources] == "true",
			HostKeys:   remote.HostKeys{Client: j.Client, Namespace: j.Run.Namespace},
		}
		if opened.Credentials, err = address.ParseCredentials(data); err != nil {
			return fmt.Errorf("the Secret %s: %w", secret, err)
		}
		opened.URL, err = address.ParseURL(repoURL)
		opened.URL = opened.Credentials.Reach(opened.URL)
		remotes = append(remotes, opened)
		return err
	}
	repoURL, access := j.Workspace().Source.RepoURL, j.Run.Spec.GitAccess
	if repoURL != "" && len(access) == 0 {
		err := add(repoURL, j.Run.Spec.RepositorySecret, runprotocol.EnvRepositoryDir)
		return remotes, err
	}
	for index, given := range access {
		if err := add(cmp.Or(repoURL, given.URL), given.Secret, runprotocol.GitAccessMount(index)); err != nil {
			return nil, err
		}
	}
	return remotes, nil
}

// RelayGit lets the git that downloads modules fetch from each repository's host. The credentials stay in this
// process, whose relay serves until it ends.
func RelayGit(j *job.Job) error {
	remotes, err := remotesOf(j)
	if err != nil || !slices.ContainsFunc(remotes, needsRelay) {
		return err
	}
	relay, err := remote.NewRelay(remotes)
	if err != nil {
		return err
	}
	// Where pod.env gives git its own SSH command, that is left to reach the hosts.
	config := gitConfig(j.Env)
	relaysSSH, keyed, routes := j.Env["GIT_SSH_COMMAND"] == "", map[string]bool{}, ""
	for index, origin := range remotes {
		u, relayed := origin.URL, relay.Address(index)
		switch {
		case !needsRelay(origin):
		case !u.IsSSH():
			routes += fmt.Sprintf("%s) relayed=%s;;\n", cliargs.Quote(u.Scheme+"://"+u.Authority()), relayed)
			config.add("http."+relayed+".proxy", "")
			if err := config.trustCertificates(origin, j.Scratch("git-"+strconv.Itoa(index)+".pem")); err != nil {
				return err
			}
		case relaysSSH:
			keyed[u.Host] = true
			config.rewriteSSH(u, relayed)
		}
	}
	// A forge's token also opens the modules whose addresses are written for SSH.
	for index, access := range j.Run.Spec.GitAccess {
		if web := remotes[index].URL; access.Forge && relaysSSH && !keyed[web.Host] {
			config.rewrite(helperPrefix+web.Scheme+"://"+web.Authority()+"/",
				"git@"+web.Host+":", "ssh://git@"+web.Host+"/")
		}
	}
	if routes == "" {
		return nil
	}
	return config.installHelper(j.Scratch("git-helper"), routes)
}

func needsRelay(origin remote.Remote) bool {
	if origin.URL.IsSSH() {
		return origin.Credentials.KeyFits(origin.URL)
	}
	user, password := origin.URL.UserInfo()
	return origin.Credentials.PasswordFits(origin.URL) || user+password+origin.Credentials.CABundle != ""
}

const helperPrefix = "magos::"

// helperScript is a remote helper, since git's own rewriting cannot match an address with any user in it. An address
// with a password, and a repository that the relay cannot open, are left to whatever credentials git itself has.
const helperScript = `#!/bin/sh
rest=${2#*://}
authority=${rest%%%%/*}
relayed=
case ${2%%%%://*}://${authority##*@} in
%sesac
case $authority in *:*@*) relayed=;; esac
if [ -n "$relayed" ] && git ls-remote "$relayed${rest#*/}" HEAD </dev/null >/dev/null; then
  exec git remote-http "$1" "$relayed${rest#*/}"
fi
exec git remote-http "$1" "$2"
`

// gitConfig is an environment, through which the git that an engine starts is configured.
type gitConfig environ.Env

func (c gitConfig) add(key, value string) { environ.Env(c).ConfigureGit(key, value) }

// rewrite has git replace each of the prefixes of an address for a fetch. A push is left to git's own credentials.
func (c gitConfig) rewrite(replacement string, prefixes ...string) {
	for _, prefix := range prefixes {
		c.add("url."+replacement+".insteadOf", prefix)
		c.add("url."+prefix+".pushInsteadOf", prefix)
	}
}

// rewriteSSH covers the spellings of a host. In a URL the path is absolute, and in the short form it is not.
func (c gitConfig) rewriteSSH(u address.URL, relayed string) {
	for _, user := range slices.Compact([]string{u.SSHUser() + "@", "git@", ""}) {
		c.rewrite(relayed+"/", "ssh://"+user+u.Authority()+"/", "ssh://"+user+u.HostPort()+"/")
		if user != "" {
			c.rewrite(relayed, user+u.Host+":")
		}
	}
}

// trustCertificates is for the fetches that go past the relay.
func (c gitConfig) trustCertificates(origin remote.Remote, file string) error {
	if origin.Credentials.CABundle == "" {
		return nil
	}
	c.add("http."+origin.URL.Scheme+"://"+origin.URL.Authority()+".sslCAInfo", file)
	return os.WriteFile(file, []byte(origin.Credentials.CABundle), 0o600)
}

var rewriteToWeb = regexp.MustCompile(`(?i)^url\.(https?://.*\.insteadof)$`)

func (c gitConfig) installHelper(dir, routes string) error {
	// The rewrites of pod.env must lead through the helper too, since git rewrites an address only once.
	for index, key := range environ.Env(c).WithPrefix("GIT_CONFIG_KEY_") {
		if rest := rewriteToWeb.FindStringSubmatch(key); rest != nil {
			c["GIT_CONFIG_KEY_"+index] = "url." + helperPrefix + rest[1]
		}
	}
	c["PATH"] += string(os.PathListSeparator) + dir
	c.add("protocol.magos.allow", "always")
	c.rewrite(helperPrefix+"https://", "https://")
	c.rewrite(helperPrefix+"http://", "http://")
	return errors.Join(os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "git-remote-magos"), fmt.Appendf(nil, helperScript, routes), 0o700))
}

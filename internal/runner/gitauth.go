package runner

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
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// remotes are the repositories that the pod has been given a way into. A git source's own is the first.
func (r *runner) remotes() (remotes []remote.Remote, _ error) {
	add := func(repoURL, secret, mount string) (err error) {
		data := r.handed[mount]
		if fault := data[runprotocol.GitAccessFault]; fault != nil {
			return errors.New(string(fault))
		}
		opened := remote.Remote{
			AllowLocal: os.Getenv(runprotocol.EnvLocalSources) == "true",
			HostKeys:   remote.HostKeys{Client: r.client, Namespace: r.run.Namespace},
		}
		if opened.Credentials, err = address.ParseCredentials(data); err != nil {
			return fmt.Errorf("the Secret %s: %w", secret, err)
		}
		opened.URL, err = address.ParseURL(repoURL)
		opened.URL = opened.Credentials.Reach(opened.URL)
		remotes = append(remotes, opened)
		return err
	}
	repoURL, access := r.workspace().Source.RepoURL, r.run.Spec.GitAccess
	if repoURL != "" && len(access) == 0 {
		err := add(repoURL, r.run.Spec.RepositorySecret, runprotocol.EnvRepositoryDir)
		return remotes, err
	}
	for index, given := range access {
		if err := add(cmp.Or(repoURL, given.URL), given.Secret, runprotocol.GitAccessMount(index)); err != nil {
			return nil, err
		}
	}
	return remotes, nil
}

// relayGit lets the git that downloads modules fetch from each repository's host. The credentials stay in this
// process, whose relay serves until it ends.
func (r *runner) relayGit() error {
	remotes, err := r.remotes()
	if err != nil || !slices.ContainsFunc(remotes, needsRelay) {
		return err
	}
	relay, err := remote.NewRelay(remotes)
	if err != nil {
		return err
	}
	// Where pod.env gives git its own SSH command, that is left to reach the hosts.
	relaysSSH, keyed, routes := os.Getenv("GIT_SSH_COMMAND") == "", map[string]bool{}, ""
	for index, origin := range remotes {
		u, relayed := origin.URL, relay.Address(index)
		switch {
		case !needsRelay(origin):
		case !u.IsSSH():
			routes += fmt.Sprintf("%s) relayed=%s;;\n", cliargs.Quote(u.Scheme+"://"+u.Authority()), relayed)
			err = errors.Join(err, configureGit("http."+relayed+".proxy", ""), r.trustCertificates(origin, index))
		case relaysSSH:
			keyed[u.Host], err = true, errors.Join(err, rewriteSSH(u, relayed))
		}
	}
	// A forge's token also opens the modules whose addresses are written for SSH.
	for index, access := range r.run.Spec.GitAccess {
		if web := remotes[index].URL; access.Forge && relaysSSH && !keyed[web.Host] {
			err = errors.Join(err, rewrite(helperPrefix+web.Scheme+"://"+web.Authority()+"/",
				"git@"+web.Host+":", "ssh://git@"+web.Host+"/"))
		}
	}
	if err != nil || routes == "" {
		return err
	}
	return r.installHelper(routes)
}

func needsRelay(origin remote.Remote) bool {
	if origin.URL.IsSSH() {
		return origin.Credentials.KeyFits(origin.URL)
	}
	user, password := origin.URL.UserInfo()
	return origin.Credentials.PasswordFits(origin.URL) || user+password+origin.Credentials.CABundle != ""
}

// trustCertificates is for the fetches that go past the relay.
func (r *runner) trustCertificates(origin remote.Remote, index int) error {
	if origin.Credentials.CABundle == "" {
		return nil
	}
	file := r.path("git-" + strconv.Itoa(index) + ".pem")
	return errors.Join(os.WriteFile(file, []byte(origin.Credentials.CABundle), 0o600),
		configureGit("http."+origin.URL.Scheme+"://"+origin.URL.Authority()+".sslCAInfo", file))
}

// rewriteSSH covers the spellings of a host. In a URL the path is absolute, and in the short form it is not.
func rewriteSSH(u address.URL, relayed string) (err error) {
	for _, user := range slices.Compact([]string{u.SSHUser() + "@", "git@", ""}) {
		err = errors.Join(err, rewrite(relayed+"/", "ssh://"+user+u.Authority()+"/", "ssh://"+user+u.HostPort()+"/"))
		if user != "" {
			err = errors.Join(err, rewrite(relayed, user+u.Host+":"))
		}
	}
	return err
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

func (r *runner) installHelper(routes string) error {
	dir := r.path("git-helper")
	return errors.Join(extendOwnRewrites(), os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "git-remote-magos"), fmt.Appendf(nil, helperScript, routes), 0o700),
		os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+dir),
		configureGit("protocol.magos.allow", "always"),
		rewrite(helperPrefix+"https://", "https://"), rewrite(helperPrefix+"http://", "http://"))
}

var rewriteToWeb = regexp.MustCompile(`(?i)^url\.(https?://.*\.insteadof)$`)

// extendOwnRewrites leads those of pod.env through the helper too, since git rewrites an address only once.
func extendOwnRewrites() (err error) {
	const prefix = "GIT_CONFIG_KEY_"
	for index, key := range environment(prefix) {
		if rest := rewriteToWeb.FindStringSubmatch(string(key)); rest != nil {
			err = errors.Join(err, os.Setenv(prefix+index, "url."+helperPrefix+rest[1]))
		}
	}
	return err
}

// rewrite has git replace each of the prefixes of an address for a fetch. A push is left to git's own credentials.
func rewrite(replacement string, prefixes ...string) (err error) {
	for _, prefix := range prefixes {
		err = errors.Join(err, configureGit("url."+replacement+".insteadOf", prefix),
			configureGit("url."+prefix+".pushInsteadOf", prefix))
	}
	return err
}

// configureGit adds one setting after those that pod.env gives.
func configureGit(key, value string) error {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	index := strconv.Itoa(count)
	return errors.Join(os.Setenv("GIT_CONFIG_KEY_"+index, key), os.Setenv("GIT_CONFIG_VALUE_"+index, value),
		os.Setenv("GIT_CONFIG_COUNT", strconv.Itoa(count+1)))
}

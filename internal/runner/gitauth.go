package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// remotes are the repositories that the pod has been given a way into. A git source's own is the first.
func (r *runner) remotes() (remotes []remote.Remote, _ error) {
	add := func(repoURL, secret, mount string) error {
		data, err := readMount(os.Getenv(mount))
		if fault := data[runprotocol.GitAccessFault]; fault != nil || err != nil {
			return cmp.Or(err, errors.New(string(fault)))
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

// shareCredentials lets the git that downloads modules use each repository's credentials, for that host alone.
// They go in files outside the working copy, and so never on a command line or into a saved plan.
func (r *runner) shareCredentials(ctx context.Context) error {
	remotes, err := r.remotes()
	overSSH := slices.DeleteFunc(slices.Clone(remotes), func(origin remote.Remote) bool {
		return !origin.Credentials.KeyFits(origin.URL)
	})
	// git asks helpers in order, so those for one repository come before those for its whole host.
	for _, wholeHost := range []bool{false, true} {
		for index, origin := range remotes {
			if !origin.URL.IsLocal() && !origin.URL.IsSSH() {
				err = errors.Join(err, r.sharePassword(origin, "git-"+strconv.Itoa(index), wholeHost))
			}
		}
	}
	// A forge's token also opens the modules whose addresses are written for SSH.
	for index, access := range r.run.Spec.GitAccess[:min(len(remotes), len(r.run.Spec.GitAccess))] {
		web := remotes[index].URL
		hasKey := slices.ContainsFunc(overSSH, func(o remote.Remote) bool { return o.URL.Host == web.Host })
		if access.Forge && !hasKey && os.Getenv("GIT_SSH_COMMAND") == "" {
			setting := "url." + web.Scheme + "://" + web.Authority() + "/.insteadOf"
			err = errors.Join(err, configureGit(setting, "git@"+web.Host+":"),
				configureGit(setting, "ssh://git@"+web.Host+"/"))
		}
	}
	if err != nil || len(overSSH) == 0 || os.Getenv("GIT_SSH_COMMAND") != "" {
		return err
	}
	return r.shareKeys(ctx, overSSH)
}

// helperScript gives its user name only when the module's address has none, unless the Secret names one.
const helperScript = `#!/bin/sh
[ "$1" = get ] || exit 0
user=%s
while read -r line; do case $line in username=*) %t || user=${line#username=};; esac; done
printf 'username=%%s\npassword=%%s\n' "$user" %s
`

func (r *runner) sharePassword(origin remote.Remote, name string, wholeHost bool) (err error) {
	server, credentials := origin.URL.Scheme+"://"+origin.URL.Authority(), origin.Credentials
	scope := origin.URL.String()
	if wholeHost {
		scope = server
	}
	if credentials.CABundle != "" {
		err = errors.Join(os.WriteFile(r.path(name+".pem"), []byte(credentials.CABundle), 0o600),
			configureGit("http."+scope+".sslCAInfo", r.path(name+".pem")))
	}
	user, password := origin.URL.UserInfo()
	userIsFixed := true
	if credentials.PasswordFits(origin.URL) {
		user, password, userIsFixed = credentials.UserFor(origin.URL), credentials.Password, credentials.Username != ""
	}
	if user == "" && password == "" {
		return err
	}
	script := fmt.Sprintf(helperScript, cliargs.Quote(user), userIsFixed, cliargs.Quote(password))
	return errors.Join(err, os.WriteFile(r.path(name), []byte(script), 0o700),
		configureGit("credential."+scope+".helper", "!"+cliargs.Quote(r.path(name))))
}

func (r *runner) shareKeys(ctx context.Context, remotes []remote.Remote) error {
	config := fmt.Sprintf("BatchMode yes\nStrictHostKeyChecking yes\nUserKnownHostsFile %q\n",
		r.path("ssh-known-hosts"))
	allHosts := ""
	for index, origin := range remotes {
		knownHosts, err := origin.KnownHosts(ctx)
		if err == nil && knownHosts == "" {
			// Nothing has been fetched from this host yet. Reaching it pins its key.
			if _, err = origin.ListRefs(ctx); err == nil {
				knownHosts, err = origin.KnownHosts(ctx)
			}
		}
		key := r.path("ssh-key-" + strconv.Itoa(index))
		if err := cmp.Or(err, os.WriteFile(key, []byte(origin.Credentials.SSHPrivateKey), 0o600)); err != nil {
			return err
		}
		config += fmt.Sprintf("Host %q\n  IdentityFile %q\n  IdentitiesOnly yes\n", origin.URL.Host, key)
		allHosts += knownHosts + "\n"
	}
	return errors.Join(
		os.WriteFile(r.path("ssh-known-hosts"), []byte(allHosts), 0o600),
		os.WriteFile(r.path("ssh-config"), []byte(config), 0o600),
		os.Setenv("GIT_SSH_COMMAND", "ssh -F "+cliargs.Quote(r.path("ssh-config"))),
	)
}

// configureGit adds one setting after those that pod.env gives.
func configureGit(key, value string) error {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	index := strconv.Itoa(count)
	return errors.Join(os.Setenv("GIT_CONFIG_KEY_"+index, key), os.Setenv("GIT_CONFIG_VALUE_"+index, value),
		os.Setenv("GIT_CONFIG_COUNT", strconv.Itoa(count+1)))
}

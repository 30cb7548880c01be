package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/magos-serverless/magos/shared/git/remote"
)

// shareCredentials lets the git that downloads modules use the repository's credentials, for that host alone.
// They go in files outside the working copy, and so never on a command line or into a saved plan.
func (r *runner) shareCredentials(ctx context.Context, origin remote.Remote) error {
	switch {
	case origin.URL.Host == "":
		return nil
	case origin.URL.IsSSH():
		return r.shareKey(ctx, origin)
	default:
		return r.sharePassword(origin)
	}
}

func (r *runner) sharePassword(origin remote.Remote) error {
	server := url.URL{Scheme: origin.URL.Scheme, Host: origin.URL.Authority()}
	credentials := origin.Credentials
	if credentials.CABundle != "" {
		file := r.path("git-ca.pem")
		if err := errors.Join(os.WriteFile(file, []byte(credentials.CABundle), 0o600),
			configureGit("http."+server.String()+".sslCAInfo", file)); err != nil {
			return err
		}
	}
	user, password := origin.URL.UserInfo()
	if credentials.PasswordFits(origin.URL) {
		user, password = cmp.Or(credentials.Username, user, "git"), credentials.Password
	}
	if user == "" && password == "" {
		return nil
	}
	server.User = url.UserPassword(user, password)
	file := r.path("git-credentials")
	return errors.Join(os.WriteFile(file, []byte(server.String()+"\n"), 0o600),
		configureGit("credential.helper", "store --file="+shellWord(file)))
}

func (r *runner) shareKey(ctx context.Context, origin remote.Remote) error {
	if !origin.Credentials.KeyFits(origin.URL) || os.Getenv("GIT_SSH_COMMAND") != "" {
		return nil
	}
	knownHosts, err := origin.KnownHosts(ctx)
	if err == nil && knownHosts == "" {
		// Nothing has been fetched from this host yet. Reaching it pins its key.
		if _, err = origin.ListRefs(ctx); err == nil {
			knownHosts, err = origin.KnownHosts(ctx)
		}
	}
	if err != nil {
		return err
	}
	config := fmt.Sprintf("BatchMode yes\nStrictHostKeyChecking yes\nUserKnownHostsFile %q\nHost %q\n  IdentityFile "+
		"%q\n  IdentitiesOnly yes\n",
		r.path("ssh-known-hosts"), origin.URL.Host, r.path("ssh-key"))
	return errors.Join(
		os.WriteFile(r.path("ssh-key"), []byte(origin.Credentials.SSHPrivateKey), 0o600),
		os.WriteFile(r.path("ssh-known-hosts"), []byte(knownHosts), 0o600),
		os.WriteFile(r.path("ssh-config"), []byte(config), 0o600),
		os.Setenv("GIT_SSH_COMMAND", "ssh -F "+shellWord(r.path("ssh-config"))),
	)
}

// configureGit adds one setting after those that pod.env gives.
func configureGit(key, value string) error {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	index := strconv.Itoa(count)
	return errors.Join(os.Setenv("GIT_CONFIG_KEY_"+index, key), os.Setenv("GIT_CONFIG_VALUE_"+index, value),
		os.Setenv("GIT_CONFIG_COUNT", strconv.Itoa(count+1)))
}

func shellWord(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

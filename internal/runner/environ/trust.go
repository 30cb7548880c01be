package environ

import (
	"os"
	"strconv"
)

// systemBundles are where images keep the public authorities.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem",
}

// Trust has the programs that get this environment trust more authorities. It writes them to a file, together with
// those that were trusted before. What has been set for one kind of program stays.
func (e Env) Trust(bundle, file string) error {
	if bundle == "" {
		return nil
	}
	var trusted []byte
	for _, path := range append([]string{e["SSL_CERT_FILE"]}, systemBundles...) {
		if trusted == nil {
			trusted, _ = os.ReadFile(path) // An image may have none.
		}
	}
	e["SSL_CERT_FILE"] = file
	for _, name := range []string{"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"} {
		if e[name] == "" {
			e[name] = file
		}
	}
	e.ConfigureGit("http.sslCAInfo", file) // GIT_SSL_CAINFO would win over a repository's own caBundle.
	return os.WriteFile(file, append(trusted, "\n"+bundle+"\n"...), 0o644)
}

// ConfigureGit puts one setting after those that the environment gives git already.
func (e Env) ConfigureGit(key, value string) {
	count, _ := strconv.Atoi(e["GIT_CONFIG_COUNT"])
	index := strconv.Itoa(count)
	e["GIT_CONFIG_KEY_"+index], e["GIT_CONFIG_VALUE_"+index] = key, value
	e["GIT_CONFIG_COUNT"] = strconv.Itoa(count + 1)
}

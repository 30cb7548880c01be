// Command helper does the parts of the test node that a shell cannot. See run.sh.
package main

import (
	"log"
	"net/url"
	"os"

	"go.etcd.io/etcd/server/v3/embed"
)

func main() {
	switch arguments := os.Args[1:]; {
	case len(arguments) == 3 && arguments[0] == "prepare":
		if err := prepare(arguments[1], arguments[2]); err != nil {
			log.Fatal(err)
		}
	case len(arguments) == 2 && arguments[0] == "etcd":
		log.Fatal(serveEtcd(arguments[1]))
	case len(arguments) == 2 && arguments[0] == "ingress":
		log.Fatal(serveIngress(arguments[1]))
	default:
		log.Fatal("usage: helper prepare WORK KNATIVE | etcd DIR | ingress IP")
	}
}

func serveEtcd(dir string) error {
	config := embed.NewConfig()
	config.Dir, config.LogLevel, config.UnsafeNoFsync = dir, "error", true
	config.ListenClientUrls = []url.URL{{Scheme: "http", Host: "127.0.0.1:2379"}}
	config.ListenPeerUrls = []url.URL{{Scheme: "http", Host: "127.0.0.1:2380"}}
	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return err
	}
	return <-etcd.Err()
}

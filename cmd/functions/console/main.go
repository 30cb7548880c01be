// Command console serves the web pages, as whoever has signed in.
package main

import (
	"log"
	"net/http"

	"github.com/magos-serverless/magos/functions/console"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func main() {
	handler, err := console.FromEnvironment()
	if err != nil {
		log.Fatal(err)
	}
	host.MainHTTP("console", func(host.Env) http.Handler { return handler })
}

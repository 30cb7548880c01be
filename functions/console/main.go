// Command console serves the web pages, as whoever has signed in.
package main

import (
	"log"
	"net/http"

	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/console"
)

func main() {
	handler, err := console.New()
	if err != nil {
		log.Fatal(err)
	}
	function.MainHTTP("console", func(function.Env) http.Handler { return handler })
}

#!/usr/bin/env bash
# Builds Knative Serving from its Go module, once, and prints the folder that holds bin/ and config/.
# It uses a module of its own, so that the product's go.mod stays free of it.
set -euo pipefail

version=v0.48.2
target=${XDG_CACHE_HOME:-$HOME/.cache}/magos/knative-serving-$version
mkdir -p "$(dirname "$target")"
exec 9>"$target.lock"
flock 9

if [[ ! -d $target ]]; then
  echo "Building Knative Serving $version. This takes some minutes, once." >&2
  work=$(mktemp -d "$target.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  export GOWORK=off GOFLAGS=-mod=mod CGO_ENABLED=0
  go mod init knative-build 2>/dev/null
  go get "knative.dev/serving@$version" 2>/dev/null
  go build -ldflags='-s -w' -o out/bin/ knative.dev/serving/cmd/{controller,webhook,autoscaler,activator,queue}
  for module in serving networking caching; do
    mkdir -p "out/config/$module"
    cp -r --no-preserve=mode "$(go list -m -f '{{.Dir}}' "knative.dev/$module")/config/." "out/config/$module"
  done
  mv out "$target"
fi
echo "$target"

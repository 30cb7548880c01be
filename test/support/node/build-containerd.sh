#!/usr/bin/env bash
# Builds containerd from its Go module, once, and prints the folder that holds its programs.
# Debian's is too old for image volumes.
set -euo pipefail

version=v2.2.10
target=${XDG_CACHE_HOME:-$HOME/.cache}/magos/containerd-$version
mkdir -p "$(dirname "$target")"
exec 9>"$target.lock"
flock 9

if [[ ! -d $target ]]; then
  echo "Building containerd $version. This takes some minutes, once." >&2
  work=$(mktemp -d "$target.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  GOBIN=$work/out CGO_ENABLED=0 go install -C "$work" -ldflags='-s -w' -tags no_btrfs,no_devmapper,no_zfs \
    github.com/containerd/containerd/v2/cmd/{containerd,containerd-shim-runc-v2,ctr}@$version
  mv "$work/out" "$target"
fi
echo "$target"

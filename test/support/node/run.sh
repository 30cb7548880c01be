#!/usr/bin/env bash
# Usage: test/support/node/run.sh COMMAND [ARGUMENT...]
#
# Runs COMMAND beside a real Kubernetes node with Knative Serving. Both live in private namespaces and cgroups
# with no link out, and everything is removed afterwards, also on failure or interrupt.
# COMMAND gets KUBECONFIG, NODE_IP, and kubectl, ctr and tofu on PATH. Set NODE_LOGS to a folder to keep the node's logs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
fail() { echo "test node: $*" >&2; exit 1; }
(($# > 0)) || fail "give a command to run"
((EUID == 0)) || fail "it needs root, to make namespaces and cgroups"
for program in runc iptables ip tini unshare openssl /usr/lib/cni/bridge; do
  command -v "$program" >/dev/null ||
    fail "$program is missing: apt-get install runc containernetworking-plugins iptables iproute2 tini openssl"
done
[[ -d /sys/fs/cgroup/memory ]] || fail "it needs cgroup v1: boot with systemd.unified_cgroup_hierarchy=0"

work=$(mktemp -d -t magos-node.XXXXXX)
cgroups=()
node=

clean_up() {
  trap '' INT TERM HUP
  if [[ -n $node ]]; then
    # The end of the namespace's first process is the end of all of them.
    kill -KILL "$node" 2>/dev/null || true
    wait "$node" 2>/dev/null || true
  fi
  for cgroup in "${cgroups[@]}"; do
    for _ in {1..300}; do
      find "$cgroup" -depth -type d -exec rmdir {} + 2>/dev/null && break
      sleep 0.2
    done
    [[ ! -d $cgroup ]] || echo "test node: could not remove $cgroup" >&2
  done
  if [[ -n ${NODE_LOGS:-} && -d $work/log ]]; then
    mkdir -p "$NODE_LOGS" && cp -r "$work/log/." "$NODE_LOGS" || true
  fi
  rm -rf --one-file-system "$work"
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

knative=$("$here/build-knative.sh")
CGO_ENABLED=0 go build -C "$here" -ldflags='-s -w' -o "$work/bin/" ./helper ./pause ./empty
containerd=$("$here/build-containerd.sh")
ln -s "$containerd"/* "$work/bin/"
"$work/bin/helper" prepare "$work" "$knative"

# Below our own cgroups, so that the limits set on us hold for the node too.
while IFS=: read -r _ controllers own; do
  [[ -n $controllers ]] || continue
  parent=/sys/fs/cgroup/${controllers#name=}${own%/}
  cgroup=$parent/${work##*/}
  mkdir "$cgroup"
  cgroups+=("$cgroup")
  case ,$controllers, in
  *,cpuset,*) for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$cgroup/$file"; done ;;
  # With the default weight, the whole node would get as much of a busy machine as one process does.
  *,cpu,*) echo 4096 >"$cgroup/cpu.shares" ;;
  esac
done </proc/self/cgroup

(
  for cgroup in "${cgroups[@]}"; do echo "$BASHPID" >"$cgroup/cgroup.procs"; done
  exec setpriv --pdeathsig KILL unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc \
    tini -- "$here/boot.sh" "$work" "$knative" "$@"
) &
node=$!
status=0
wait "$node" || status=$?
node=
exit "$status"

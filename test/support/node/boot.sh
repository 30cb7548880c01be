#!/usr/bin/env bash
# Starts the node and runs a command. Only run.sh may call it, from inside the namespaces that it made.
set -euo pipefail
((PPID == 1)) && [[ $(cat /proc/1/comm) == tini && $(ip -o link | grep -vc 'state DOWN') == 0 ]] ||
  { echo "use run.sh" >&2; exit 1; }

here=$(dirname "$0")
work=$1 knative=$2
shift 2
export PATH=$work/bin:$PATH KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/kube-cache NODE_IP=10.244.0.1
unset {HTTP,HTTPS,ALL}_PROXY {http,https,all}_proxy

start() { "${@:2}" >"/var/log/$1.log" 2>&1 & }

await() {
  local deadline=$((SECONDS + 600))
  until "${@:2}" >/var/log/await.log 2>&1; do
    if ((SECONDS > deadline)); then
      tail -n 15 /var/log/*.log >&2
      echo "test node: gave up waiting for $1" >&2
      exit 1
    fi
    sleep 1
  done
}

isolate_files() {
  mount --make-rshared /
  mkdir "$work"/{lib,log,sysctl}
  mount -t tmpfs tmpfs /run
  mount --bind "$work/lib" /var/lib
  mount --bind "$work/log" /var/log
  echo "nameserver $NODE_IP" >"$work/resolv.conf"
  mount --bind "$work/resolv.conf" /etc/resolv.conf
  mount -t sysfs sysfs /sys
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    [[ -n $controllers ]] || continue
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "${controllers/name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done </proc/self/cgroup
  # The kubelet would set these for the whole machine. Show it the values that it wants instead.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    echo "${setting#*=}" >"$work/sysctl/${setting//\//.}"
    mount --bind "$work/sysctl/${setting//\//.}" "/proc/sys/${setting%=*}"
  done
}

make_network() {
  hostname node
  ip link set lo up
  # A fixed address, or the bridge would take that of one pod after another.
  ip link add cni0 address 02:00:00:00:00:01 type bridge
  ip address add "$NODE_IP/24" dev cni0
  ip link set cni0 up
  ip route add 10.96.0.0/16 dev cni0
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables
}

make_credentials() {
  local new=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
  "${new[@]}" -subj /CN=ca -keyout /run/ca.key -out /run/ca.crt 2>/dev/null
  # One certificate serves the API, and is the administrator that each component acts as.
  "${new[@]}" -subj /O=system:masters/CN=admin -keyout /run/admin.key -out /run/admin.crt -CA /run/ca.crt -CAkey /run/ca.key \
    -addext basicConstraints=CA:FALSE -addext "subjectAltName=IP:$NODE_IP,IP:10.96.0.1,DNS:kubernetes.default.svc" 2>/dev/null
  openssl genrsa -out /run/accounts.key 2048
  cp -r "$here/config" /run/config
  cp /run/config/kubeconfig.yaml "$KUBECONFIG"
}

start_kubernetes() {
  start containerd env SSL_CERT_FILE=/run/ca.crt containerd --config /run/config/containerd.toml
  start etcd helper etcd /run/etcd
  start kube-apiserver kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address="$NODE_IP" --advertise-address="$NODE_IP" \
    --tls-cert-file=/run/admin.crt --tls-private-key-file=/run/admin.key --client-ca-file=/run/ca.crt --authorization-mode=RBAC \
    --service-cluster-ip-range=10.96.0.0/16 --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=/run/accounts.key --service-account-signing-key-file=/run/accounts.key \
    --kubelet-client-certificate=/run/admin.crt --kubelet-client-key=/run/admin.key --kubelet-preferred-address-types=InternalIP \
    --feature-gates=ImageVolume=true --audit-policy-file=/run/config/audit.yaml --audit-log-path=/var/log/audit.jsonl
  await containerd ctr version
  for archive in "$work"/images/*.tar; do ctr -n k8s.io images import "$archive" >/dev/null; done
  await "the API server" kubectl get --raw /readyz
  start kube-controller-manager kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0 \
    --root-ca-file=/run/ca.crt --service-account-private-key-file=/run/accounts.key --use-service-account-credentials \
    --flex-volume-plugin-dir=/run/volume-plugins --node-monitor-grace-period=10m
  start kube-scheduler kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0
  start kubelet kubelet --kubeconfig="$KUBECONFIG" --config=/run/config/kubelet.yaml --node-ip="$NODE_IP"
  start kube-proxy kube-proxy --kubeconfig="$KUBECONFIG" --proxy-mode=iptables --cluster-cidr=10.244.0.0/24 --oom-score-adj=0 \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0
  start coredns coredns -conf /run/config/Corefile
  await "the node" kubectl wait --for=condition=Ready node/node
  await "the default account" kubectl get serviceaccount/default configmap/kube-root-ca.crt
}

apply_knative() {
  for file; do
    sed -E 's#ko://knative.dev/serving/cmd/([a-z]+)#dev.local/node/\1:dev#' "$file"
    printf '\n---\n'
  done | kubectl apply --server-side -f - >/dev/null
}

start_knative() {
  local core=$knative/config/serving/core networking=$knative/config/networking
  apply_knative "$core"/100-*.yaml "$core"/200-*.yaml "$core"/{200-roles,300-resources,configmaps}/*.yaml \
    "$networking"/*.yaml "$knative"/config/caching/image.yaml
  kubectl -n knative-serving patch configmap config-autoscaler -p '{"data": {"stable-window": "6s", "scale-to-zero-grace-period": "6s"}}' >/dev/null
  kubectl -n knative-serving patch configmap config-domain -p '{"data": {"public.test": ""}}' >/dev/null
  apply_knative "$core"/deployments/{activator,autoscaler,controller,webhook}.yaml "$core"/webhooks/*.yaml
  start ingress helper ingress "$NODE_IP"
  await "Knative Serving" kubectl -n knative-serving wait --for=condition=Available deployment --all
  await "Knative's webhook" kubectl create --dry-run=server -f /run/config/empty-function.yaml
}

isolate_files
make_network
make_credentials
start_kubernetes
start_knative
echo "test node: ready after $SECONDS s" >&2
"$@"

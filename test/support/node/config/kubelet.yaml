apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication:
  x509: {clientCAFile: /run/ca.crt}
cgroupDriver: cgroupfs
oomScoreAdj: 0
failSwapOn: false
resolvConf: ""
clusterDNS: [10.244.0.1]
clusterDomain: cluster.local
volumePluginDir: /run/volume-plugins
evictionHard: {memory.available: 100Mi}
# No image can be pulled again.
imageGCHighThresholdPercent: 100
featureGates: {ImageVolume: true}

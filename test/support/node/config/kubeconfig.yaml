apiVersion: v1
kind: Config
current-context: node
contexts:
  - name: node
    context: {cluster: node, user: admin}
clusters:
  - name: node
    cluster: {server: "https://10.244.0.1:6443", certificate-authority: /run/ca.crt}
users:
  - name: admin
    user: {client-certificate: /run/admin.crt, client-key: /run/admin.key}

resource "terraform_data" "user_data" {
  input = templatefile("${path.module}/cloud-init.yaml.tftpl", { host = "bastion" })
}

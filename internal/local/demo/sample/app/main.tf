variable "release" {
  type = string
}

variable "password" {
  type      = string
  sensitive = true
}

resource "terraform_data" "app" {
  input = {
    release     = var.release
    fingerprint = nonsensitive(substr(sha256(var.password), 0, 8))
  }
}

output "release" {
  value = terraform_data.app.output.release
}

output "password_fingerprint" {
  value = terraform_data.app.output.fingerprint
}

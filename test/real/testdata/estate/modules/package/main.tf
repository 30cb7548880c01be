terraform {
  required_providers {
    archive = { source = "hashicorp/archive" }
  }
}

variable "source_dir" {
  type = string
}

data "archive_file" "this" {
  type             = "zip"
  source_dir       = var.source_dir
  output_path      = "${path.root}/builds/${basename(var.source_dir)}.zip"
  output_file_mode = "0644"
}

output "file" {
  value = data.archive_file.this.output_path
}

output "hash" {
  value = data.archive_file.this.output_base64sha256
}

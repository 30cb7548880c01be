//go:build real

package real_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// lambdaModule keeps a sensitive account of how its package is built, and names the package after its content.
const lambdaModule = `
provider "aws" {}

locals {
  filename = "builds/${filesha256("src/handler.py")}.zip"
}

resource "terraform_data" "build_plan" {
  input = sensitive(jsonencode({
    filename = local.filename, artifacts_dir = "builds", runtime = "python3.12", build_plan = [["zip", "src"]]
    admin = "Sunshine"
  }))
}

data "archive_file" "package" {
  type             = "zip"
  source_dir       = "src"
  output_path      = local.filename
  output_file_mode = "0644"
}

resource "aws_iam_role" "orders" {
  name = "orders"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_lambda_function" "orders" {
  function_name = "orders"
  description   = "Sunshine ${length(file("src/handler.py"))}"
  role          = aws_iam_role.orders.arn
  runtime       = "python3.12"
  handler       = "handler.handle"
  filename      = data.archive_file.package.output_path
}
`

func TestTheCommentOnALambdaShowsItsPackageAndNoSecret(t *testing.T) {
	differ(t, Case{
		Files: Files{"fn/main.tf": lambdaModule + stateAt("fn"), "fn/src/handler.py": "handle = print\n"},
		Root:  Root{Path: "fn"}, Engines: onlyTofu, OwnClouds: true, Previews: true,
		Check: func(b *Bed) {
			number, _ := b.Pulls.Propose("proposal", Files{"fn/src/handler.py": "handle = repr\n"}, "success")
			b.Clone.Pull("proposal")
			engine := b.Hand(b.Case.Root).Run("plan", "-no-color", "-input=false")
			comment := b.Pulls.AwaitComment(number, "to update").Body
			const renamed = `[~!] +filename += ("builds/\w{64}\.zip" -> "builds/\w{64}\.zip")`
			assert.NotEmpty(b.T, found(renamed, comment), comment)
			assert.Subset(b.T, found(renamed, engine), found(renamed, comment))
			assert.Contains(b.T, comment, `description = "[redacted] 15" -> "[redacted] 14"`)
			assert.NotContains(b.T, comment, "Sunshine")
		},
	})
}

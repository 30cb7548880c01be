package flow

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatAValueMayReach(t *testing.T) {
	password := Source{Variables: []string{"pw"}}
	mounted := Source{Mentions: []string{"/mnt/db"}, InFile: true}
	for name, test := range map[string]struct {
		main, child, json string
		source            Source
		// reached marks what updates ignore with a "!".
		reached []string
	}{
		"a provider and a connection keep nothing": {source: password, main: `
			provider "x" { token = var.pw }
			resource "x" "a" {
			  name = var.other
			  connection { password = var.pw }
			}`},
		"locals, in any order, by member": {source: password, reached: []string{"x.a value"}, main: `
			resource "x" "a" { value = local.url }
			resource "x" "b" { value = local.db.user }
			locals {
			  url = "db://${upper(local.db["password"])}"
			  db  = { user = "app", password = var.pw }
			}`},
		"a member of a variable": {
			source: Source{Variables: []string{"db.pw"}}, reached: []string{"x.a v", "x.c v"}, main: `
			resource "x" "a" { v = var.db.pw }
			resource "x" "b" { v = var.db.user }
			resource "x" "c" { v = jsonencode(var.db) }`},
		"into a module and out of it": {
			source: password, reached: []string{"module.m.x.in v_wo", "output.o value", "x.a v"}, main: `
			module "m" {
			  source = "./child"
			  count  = 2
			  given  = var.pw
			}
			resource "x" "a" { v = module.m[0].secret }
			resource "x" "b" { v = module.m[*].plain }
			output "o" { value = module.m }`, child: `
			resource "x" "in" { v_wo = var.given }
			resource "x" "own" { v = var.pw }
			output "secret" { value = var.given }
			output "plain" { value = 1 }`},
		"iterators": {source: password, reached: []string{"x.a v", "x.b user.password_wo"}, main: `
			resource "x" "a" {
			  for_each = { one = var.pw }
			  v        = each.value
			}
			resource "x" "b" {
			  dynamic "user" {
			    for_each = [var.pw]
			    iterator = it
			    content {
			      password_wo = it.value
			      role        = "reader"
			    }
			  }
			}`},
		"data and ephemeral resources": {source: password, reached: []string{"x.a v", "x.a w_wo"}, main: `
			data "d" "a" { text = var.pw }
			ephemeral "e" "a" { text = var.pw }
			resource "x" "a" {
			  v    = data.d.a.rendered
			  w_wo = ephemeral.e.a.result
			}`},
		"what a resource gives on": {
			source: password, reached: []string{"x.a input", "x.computed v_wo", "x.copy v"}, main: `
			resource "x" "a" { input = var.pw }
			resource "x" "copy" { v = x.a.input }
			resource "x" "computed" { v_wo = x.a.output }
			resource "x" "planned" { v = x.a.output }
			resource "x" "neighbour" { v_wo = x.a[count.index].id }`},
		"ignored changes": {source: password, reached: []string{"x.a tags !", "x.a v", "x.b v !"}, main: `
			resource "x" "a" {
			  v    = var.pw
			  tags = { pw = var.pw }
			  lifecycle { ignore_changes = [tags["pw"]] }
			}
			resource "x" "b" {
			  v = var.pw
			  lifecycle { ignore_changes = all }
			}`},
		"JSON": {source: password, reached: []string{"x.a v !", "x.b user !"}, json: `{"resource": {"x": {
			"a": {"v": "${local.l}", "lifecycle": {"ignore_changes": ["v"]}},
			"b": {"user": {"password_wo": "${var.pw}"}}}}, "locals": {"l": "${var.pw}"}}`},
		"files": {source: mounted, reached: []string{"x.a v", "x.b v"}, main: `
			resource "x" "a" { v = file("/mnt/db/password") }
			resource "x" "b" { v = file(var.where) }
			resource "x" "c" { v = file("${path.module}/policy.json") }`},
		"programs": {source: Source{InPod: true}, reached: []string{"x.a provisioner.command !", "x.b v"}, main: `
			resource "x" "a" {
			  provisioner "local-exec" { command = "./set-password" }
			}
			data "external" "e" { program = ["./read"] }
			resource "x" "b" { v = data.external.e.result }`},
		"encryption": {source: password, reached: []string{Encryption + " "}, main: `
			terraform {
			  encryption {
			    key_provider "pbkdf2" "k" { passphrase = var.pw }
			  }
			}`},
		"a module that cannot be read": {
			source: password, reached: []string{"*  !"}, main: `module "absent" { source = "./absent" }`},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			for file, text := range map[string]string{
				"main.tf": test.main, "child/main.tf": test.child, "more.tf.json": test.json,
				".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Dir": "child"}]}`,
			} {
				if file = filepath.Join(root, file); text != "" {
					require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
					require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
				}
			}
			var reached []string
			graph := Read(root, filepath.Join(root, ".terraform"), api.EngineOpenTofu)
			for _, sink := range graph.Reach(test.source) {
				reached = append(reached, sink.Resource+" "+sink.Path+map[bool]string{true: " !"}[sink.Ignored])
			}
			assert.Equal(t, test.reached, reached)
		})
	}
}

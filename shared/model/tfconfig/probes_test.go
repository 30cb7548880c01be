package tfconfig_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

func TestOnlyAQuestionThatMayLeaveTheFolderIsAProbe(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       bool
	}{
		{"a.tf", `locals { a = fileset(path.module, "*.json") }`, false},
		{"a.tf", `locals { a = fileexists("${path.root}/a") }`, false},
		{"a.tf", `locals { a = file(var.where) }`, false},
		{"a.tf", `locals { a = try(var.a, file("a")) }`, false},
		{"a.tf", `locals { a = [try(var.a, 1), templatefile(var.b, {})] }`, false},
		{"a.tf", `locals { kind = "external" }`, false},
		{"a.tf", `locals { a = fileset(path.module, var.pattern) }`, true},
		{"a.tf", `locals { a = fileset(path.module, "../*") }`, true},
		{"a.tofu", `locals { a = core::fileexists(local.where) }`, true},
		{"a.tf", `locals { a = try(yamldecode(file(var.where)), {}) }`, true},
		{"a.tf", `locals { a = can(templatefile("a", {})) }`, true},
		{"a.tf", `data "external" "a" { program = ["x"] }`, true},
		{"a.tf", "check \"c\" {\n data \"external\" \"a\" {}\n}", true},
		{"a.tf.json", `{"data": {"external": {"a": {}}}}`, true},
		{"a.tftpl", `%{ if fileexists(where) }a%{ endif }`, true},
		{"a.tftpl", `${file(where)}`, false},
		{"a.js", `try (file(a))`, false},
	} {
		assert.Equal(t, test.want, tfconfig.MayProbeElsewhere(test.name, []byte(test.text)), test.text)
	}
}

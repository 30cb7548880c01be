package toolpackage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
)

func TestARunsReportLeadsToNoOtherHostOrPath(t *testing.T) {
	const public = "registry.opentofu.org/hashicorp/aws"
	for _, test := range []struct {
		name, version, mirror string
		want                  bool
	}{
		{"terragrunt", "1.0.6", "", true},
		{public, "6.0.0-beta1", "", true},
		{public + "_with_a_name_that_is_far_too_long_for_a_job", "6.0.0", "", true},
		{"private.example.test/acme/thing", "1.0.0", "", false},
		{"private.example.test/acme/thing", "1.0.0", "https://mirror.example.test", true},
		{"../../etc", "1.0.0", "/mirror", false},
		{public, "../1.0.0", "", false},
		{public, "$(HOME)", "", false},
		{"bash", "1.0.0", "", false},
	} {
		tool := api.Tool{Name: test.name, Version: test.version, Platform: "linux_arm64"}
		assert.Equal(t, test.want, toolpackage.IsForEveryone(tool, test.mirror), tool)
		if test.want {
			assert.Empty(t, validation.IsDNS1123Label("magos-remove-"+toolpackage.Key(tool)))
		}
	}
}

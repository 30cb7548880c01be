package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func TestNoCredentialOfAPodReachesANeighbour(t *testing.T) {
	f := newFixture(t, tofu)
	neighbour := f.named("neighbour")
	neighbour.inline(oneResource + "\n" + `output "id" { value = "theirs" }`)
	neighbour.start()
	theirs := neighbour.endedAs(1, api.ResultApplied)
	f.secret("unrelated", map[string]string{"key": "value"})

	attempts := []string{
		"get secrets",
		"get secret unrelated",
		"get secret tfstate-default-" + names.StateSuffix("neighbour"),
		"delete secret neighbour-outputs",
		"get run " + theirs.Name,
		"get configmap " + theirs.Status.Plan.Log.Name + "-0",
		"create secret generic planted",
	}
	script := fmt.Sprintf(`k="%s --cache-dir $HOME/cache"`, f.Cluster.Kubectl) + "\n"
	for _, attempt := range attempts {
		script += "$k " + attempt + " -o name\n"
		script += `$k --token "$(cat "$MAGOS_TOKEN_DIR/token")" ` + attempt + " -o name\n"
	}
	f.inline(`resource "terraform_data" "curious" {
		provisioner "local-exec" { command = "sh try.sh 2>&1; true" }
	}`)
	f.spec.Source.Inline.Files["try.sh"] = script
	f.start()

	log := f.read(f.endedAs(1, api.ResultApplied).Status.Apply.Log)
	assert.Equal(t, 2*len(attempts), strings.Count(log, "is forbidden"), log)
	assert.Equal(t, map[string]string{"id": "theirs"}, neighbour.outputs())
}

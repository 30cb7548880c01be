//go:build bench

package bench_test

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// awsResources have the identifiers that the AWS provider gives, with every random part random.
func awsResources(workspace int, count int) (resources []inventory.Resource) {
	random := rand.NewChaCha8([32]byte{byte(workspace), byte(workspace >> 8)})
	digits := func(count int) string {
		bytes := make([]byte, count)
		_, _ = random.Read(bytes) // It never fails.
		return hex.EncodeToString(bytes)[:count]
	}
	account := fmt.Sprintf("eu-west-1:%012d", 100_000_000_000+workspace/10*7_919_000_003%800_000_000_000)
	for i := range count {
		name := fmt.Sprintf("shop-%d-%s", workspace, digits(8))
		r := inventory.Resource{Name: name}
		ec2 := func(kind, prefix, path string) {
			r.Type, r.ID = kind, prefix+"-0"+digits(16)
			r.ARN = "arn:aws:ec2:" + account + ":" + path + "/" + r.ID
		}
		switch i % 5 {
		case 0:
			ec2("aws_security_group", "sg", "security-group")
		case 1:
			ec2("aws_vpc_security_group_ingress_rule", "sgr", "security-group-rule")
		case 2:
			ec2("aws_subnet", "subnet", "subnet")
		case 3:
			r.Type = "aws_lb_target_group"
			r.ID = "arn:aws:elasticloadbalancing:" + account + ":targetgroup/" + name + "/" + digits(16)
			r.ARN = r.ID
		default:
			r.Type, r.ID = "aws_kms_key", digits(8)+"-"+digits(4)+"-"+digits(4)+"-"+digits(4)+"-"+digits(12)
			r.ARN = "arn:aws:kms:" + account + ":key/" + r.ID
		}
		r.Address = fmt.Sprintf("module.service_%d.%s.this[%q]", i/20, r.Type, name)
		resources = append(resources, r)
	}
	return resources
}

func etcdBytes(h *harness.H) float64 {
	found := regexp.MustCompile(`\napiserver_storage_size_bytes\S* (\S+)`).FindStringSubmatch(
		h.Kubectl("get", "--raw", "/metrics"))
	require.NotNil(h.T, found)
	size, err := strconv.ParseFloat(found[1], 64)
	require.NoError(h.T, err)
	return size
}

// searchInventory stores the Inventories that the runners of a fleet would, and searches them.
func searchInventory(t *testing.T) {
	const size, each = 1000, 200
	h := harness.Alone(t)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 10)
	workspaces := repo.Workspaces(h, "app", size)
	repo.Seed(h, workspaces)
	before, numbers := etcdBytes(h), make([]int, size)
	for i := range numbers {
		numbers[i] = i
	}
	fleet.Each(h, numbers, func(i int) error {
		kept := &api.Inventory{
			ObjectMeta: h.Meta(workspaces[i].Name), WorkspaceUID: workspaces[i].UID,
			Resources: inventory.PackResources(awsResources(i, each)),
		}
		kept.OwnerReferences = kube.OwnedBy(workspaces[i])
		kept.Labels = map[string]string{api.LabelManagedBy: api.ManagedBy, api.LabelWorkspace: kept.Name}
		for module := range 10 {
			kept.Components = append(kept.Components, api.Component{
				Kind: api.ComponentModule, Name: fmt.Sprint("git.example.com/acme/modules//service-", module),
				Version: fmt.Sprint("v1.", i%7, ".0"),
			})
		}
		return h.Client.Create(t.Context(), kept)
	})
	stored := (etcdBytes(h) - before) / (1 << 20)
	report(t, line{
		"etcd's growth for 1,000 Inventories of 200 resources", fmt.Sprintf("%.1f MiB", stored), "", "50 MiB",
		stored < 50,
	})

	wanted := awsResources(size-1, each)[each-5]
	operator, err := operate.New(h.Config)
	require.NoError(t, err)
	stocks, err := operator.Stocks(t.Context(), h.Namespace)
	require.NoError(t, err)
	found, err := operate.ResourceSearch{Text: wanted.ID}.Among(t.Context(), stocks)
	require.NoError(t, err)
	require.Equal(t, []operate.OwnedResource{{
		Place: operate.Place{Namespace: h.Namespace, Workspace: workspaces[size-1].Name}, Resource: wanted,
	}}, found.Resources)

	e := &estate{Pulls: story.Pulls{H: h}}
	e.signIn()
	for _, what := range [][2]string{
		{"inventory resources " + wanted.ID, "inventory resources ID"},
		{"/inventory?q=" + wanted.ID, "/inventory?q=ID"},
		{"inventory resources aws"}, {"/inventory?q=aws"}, {"inventory modules"}, {"drift"}, {"/drift"},
	} {
		var times []time.Duration
		for range *repeats {
			times = append(times, timeOf(e.reader(what[0])))
		}
		report(t, line{
			"`" + cmp.Or(what[1], what[0]) + "` among 1,000", show(times), "", "2 s", median(times) < 2*time.Second,
		})
	}
}

package claimfile

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/cadence"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const (
	defaultPolicy = api.PolicyObserve
	maxProviders  = 32
)

var (
	// keySpace derives the missing state keys. Users' state is found through it, so it may never change.
	keySpace = uuid.NewSHA1(uuid.NameSpaceDNS, []byte("tfstatekey.magosproject.io"))

	uuidPattern   = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
	periodPattern = regexp.MustCompile(`^[0-9]{1,15}[smhd]$`)
	policies      = []api.ChangePolicy{
		api.PolicyObserve, api.PolicyObserveOnly, api.PolicyCreateOnly, api.PolicyApply, api.PolicyCreateUpdateOnly,
		api.PolicyFullControl,
	}
)

func (c *claim) renderMember(m member) {
	key := c.readStateKey(m)
	policy := cmp.Or(c.readPolicy(m.settings), defaultPolicy)
	workspace := &api.Workspace{
		TypeMeta: metav1.TypeMeta{APIVersion: api.GroupVersion.String(), Kind: "Workspace"},
		ObjectMeta: metav1.ObjectMeta{
			Name:      names.Object(m.logicalName + "-" + key),
			Namespace: c.options.Namespace, Labels: maps.Clone(c.labels), Annotations: maps.Clone(c.annotations),
		},
		Spec: api.WorkspaceSpec{
			ProjectRef: api.NameRef{Name: c.options.Project}, Terraform: c.options.Terraform,
			AutoApply: c.options.AutoApply, ServiceAccountName: c.options.ServiceAccountName,
			Source: c.source, StateKey: key, Policy: policy, DeletionPolicy: api.DeletionRetain,
			Sync: c.readSync(m, policy), Context: c.readContext(m.settings), Files: c.readFiles(m.settings),
			Values: c.readValues(m),
		},
	}
	if policy == api.PolicyFullControl {
		workspace.Spec.DeletionPolicy = api.DeletionDestroy
	}
	workspace.Annotations[api.AnnotationExternalName] = m.logicalName
	if m.variantName != "" {
		workspace.Annotations[api.AnnotationVariantOf] = m.parentName
		workspace.Labels[api.LabelClaimVariant] = names.Label(m.variantName)
	}
	if faults := validation.IsDNS1123Subdomain(workspace.Name); len(faults) > 0 {
		c.errorf(m.at, "%q cannot name a Workspace: %s", workspace.Name, faults[0])
	}
	encoded, _ := json.Marshal(workspace) // Its values have been encoded once already.
	if c.bytes += len(encoded); len(encoded) > MaxWorkspaceBytes {
		c.errorf(m.at, "the module, values and files come to %d KiB, and the limit is %d: use a Remote module",
			len(encoded)>>10, MaxWorkspaceBytes>>10)
		return
	}

	rendered := rendering.Rendered{Workspace: workspace.DeepCopy(), At: m.at}
	if c.options.Explain {
		rendered.Origins = m.origins(key)
	}
	c.rendered = append(c.rendered, rendered)
}

// readStateKey also records the name and the key, which no other claim or variant may have.
func (c *claim) readStateKey(m member) string {
	key, at := DerivedKey(m.logicalName), m.at
	if written := m.settings.Get("tfStateKey"); written != nil {
		if at = written.At; uuidPattern.MatchString(written.Text) {
			key = written.Text
		} else {
			c.errorf(at, "tfStateKey %q is not a UUID: make one with uuidgen, or leave it out", written.Text)
		}
	}
	c.holds = append(c.holds, holding{identity{"logical name", m.logicalName}, m.at},
		holding{identity{"tfStateKey", strings.ToLower(key)}, at})
	return key
}

func (c *claim) readPolicy(n *yamltree.Node) api.ChangePolicy {
	policy := api.ChangePolicy(c.text(n, "policy"))
	if policy != "" && !slices.Contains(policies, policy) {
		c.errorf(n.Get("policy").At, "the policy %q is not one of %v", policy, policies)
		return ""
	}
	return policy
}

func (c *claim) readSync(m member, general api.ChangePolicy) *api.Sync {
	n := c.mapIn(m.settings, "sync")
	if n == nil {
		return nil
	}
	c.checkFields(n, []string{"enabled", "period", "schedule", "schedule_timezone", "policy"})
	sync := &api.Sync{
		Enabled: new(true), Period: c.text(n, "period"), Schedule: c.text(n, "schedule"),
		Timezone: c.text(n, "schedule_timezone"), Policy: c.readPolicy(n),
	}
	if field := n.Get("enabled"); field != nil {
		enabled, ok := field.Scalar.(bool)
		if sync.Enabled = &enabled; !ok {
			c.errorf(field.At, "sync.enabled must be true or false, without quotes")
		}
	}
	if sync.Policy.Level() > general.Level() && *sync.Enabled {
		c.errorf(n.Get("policy").At,
			"sync.policy %s allows more than the policy of %s, which is %s: lower one or raise the other", sync.Policy,
			m.logicalName, general)
	}
	if _, err := cadence.Of(&api.Sync{Period: sync.Period}, cadence.Cadence{}); !*sync.Enabled && sync.Period != "" &&
		(err != nil || sync.Schedule != "") {
		c.warnf(n.Get("period").At, "sync.period is ignored, and would be refused if sync were enabled")
		sync.Period = ""
	}
	switch {
	case sync.Period != "" && sync.Schedule != "":
		c.errorf(n.At, "sync takes a period or a schedule, not both")
	case sync.Period != "" && !periodPattern.MatchString(sync.Period):
		c.errorf(n.Get("period").At, "sync.period %q must be a whole number and s, m, h or d, such as 30m", sync.Period)
	default:
		// A schedule that is switched off is checked too, before the day that it is needed.
		if _, err := cadence.Of(&api.Sync{Period: sync.Period, Schedule: sync.Schedule, Timezone: sync.Timezone},
			cadence.Cadence{}); err != nil {
			c.errorf(cmp.Or(n.Get("schedule"), n.Get("period"), n).At, "%v", err)
		}
	}
	return sync
}

func (c *claim) readContext(settings *yamltree.Node) *api.Context {
	n := c.mapIn(settings, "context")
	c.checkFields(n, []string{"providers", "backend"})
	var context api.Context
	for _, entry := range c.entries(n.Get("providers"), "context.providers", maxProviders) {
		provider := c.readProviderConfig(entry)
		if slices.Contains(context.Providers, provider) {
			c.errorf(entry.At, "the provider %q is listed twice; "+
				"a variant's list is merged with its parent's by position", provider.Name)
		}
		context.Providers = append(context.Providers, provider)
	}
	if backend := c.mapIn(n, "backend"); backend != nil {
		context.Backend = new(c.readProviderConfig(backend))
	}
	if context.Providers == nil && context.Backend == nil {
		return nil
	}
	return &context
}

func (c *claim) readProviderConfig(entry *yamltree.Node) api.NameRef {
	c.checkFields(entry, []string{"name"})
	name := names.Object(c.text(entry, "name"))
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		c.errorf(entry.At,
			"name must be that of a ProviderConfig, in letters, digits, dashes and dots, and is %q", name)
	}
	return api.NameRef{Name: name}
}

// DerivedKey is the state key of a claim or variant that has no tfStateKey.
func DerivedKey(logicalName string) string {
	return uuid.NewSHA1(keySpace, []byte(logicalName)).String()
}

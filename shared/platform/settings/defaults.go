package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// EnvDefaults holds the install's defaults, as YAML or JSON in the form of a Project's.
const EnvDefaults = "MAGOS_DEFAULTS"

var period = regexp.MustCompile(`^([0-9]+[smhd])?$`)

// ParseDefaults refuses what the API server would refuse in a Project, and gives nil for an empty text.
func ParseDefaults(text string) (defaults *api.Defaults, _ error) {
	plain, err := yaml.YAMLToJSONStrict([]byte(text))
	if err == nil {
		unknown, unreadable := kjson.UnmarshalStrict(plain, &defaults)
		err = errors.Join(append(unknown, unreadable)...)
	}
	if err == nil && defaults != nil {
		err = checkDefaults(defaults)
	}
	if err != nil {
		return nil, fmt.Errorf("%s must be written as a Project's defaults are: %w", EnvDefaults, err)
	}
	return defaults, nil
}

func checkDefaults(defaults *api.Defaults) error {
	var faults []error
	refuse := func(isWrong bool, format string, args ...any) {
		if isWrong {
			faults = append(faults, fmt.Errorf(format, args...))
		}
	}
	plan, apply := cmp.Or(defaults.Plan, &api.JobSettings{}), cmp.Or(defaults.Apply, &api.JobSettings{})
	pod, sync := cmp.Or(defaults.Pod, &api.PodOverrides{}), cmp.Or(defaults.Sync, &api.DefaultSync{})
	for _, name := range []string{defaults.ServiceAccountName, plan.ServiceAccountName, apply.ServiceAccountName} {
		refuse(name != "" && validation.IsDNS1123Subdomain(name) != nil, "%q is no name of a ServiceAccount", name)
	}
	for _, seconds := range []*int64{plan.TimeoutSeconds, apply.TimeoutSeconds, pod.TerminationGracePeriodSeconds} {
		refuse(seconds != nil && *seconds < 1, "a number of seconds must be at least 1")
	}
	for _, variable := range pod.Env {
		refuse(variable.Name == "" || variable.Name == "KUBECONFIG" || strings.HasPrefix(variable.Name, "MAGOS_"),
			"pod.env cannot have the name %q", variable.Name)
	}
	refuse(!period.MatchString(sync.Period), "sync.period must be such as 90s, 30m, 6h or 1d")
	refuse(sync.Period != "" && sync.Schedule != "", "sync may have a period or a schedule, not both")
	observes := sync.Policy == api.PolicyObserve || sync.Policy == api.PolicyObserveOnly
	refuse(sync.Policy != "" && sync.Policy.Level() == 0 && !observes,
		"sync.policy must be observe, create-only, apply or full-control")
	return errors.Join(faults...)
}

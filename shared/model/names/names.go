// Package names derives the names and labels of everything that belongs to a Workspace.
// Users' stored objects depend on them, so none may change.
package names

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Job types, as in the job-type label.
const (
	JobPlan    = "plan"
	JobApply   = "apply"
	JobDestroy = "destroy"
	JobPreview = "preview"
)

// stem is the start of an object's name, fit to begin a DNS label.
func stem(name string, limit int) string {
	name = strings.NewReplacer(".", "-", "_", "-", "/", "-").Replace(strings.ToLower(name))
	return strings.TrimRight(name[:min(len(name), limit)], "-")
}

// Object is the name of the object that a claim's name stands for. Those may hold capitals and underscores.
func Object(written string) string { return strings.ToLower(strings.ReplaceAll(written, "_", "-")) }

// Label returns an object's name as a label value: itself when it fits.
func Label(name string) string {
	if len(name) <= validation.LabelValueMaxLength {
		return name
	}
	return stem(name, 46) + "-" + shorthash.Of(name)
}

// IsWhole reports whether a label value is certainly an object's whole name, and not one that Label shortened.
func IsWhole(label string) bool {
	return len(validation.IsDNS1123Subdomain(label)) == 0 && !shortened.MatchString(label)
}

var shortened = regexp.MustCompile(`-[0-9a-f]{16}$`)

// RunID is unique to one run of one Workspace, and is not reused when the Workspace is recreated.
func RunID(workspace types.UID, number int64) string {
	count := strconv.FormatInt(number, 10)
	return "r" + count + "-" + shorthash.Of(string(workspace), count)[:10]
}

// RunNumber is the number in a run ID, or zero.
func RunNumber(runID string) int64 {
	count, _, _ := strings.Cut(strings.TrimPrefix(runID, "r"), "-")
	number, _ := strconv.ParseInt(count, 10, 64)
	return number
}

// Run names a Run. It leaves room for the Job's type and the pod's suffix, so that a pod's host name is its whole name.
func Run(workspace, runID string) string {
	return stem(workspace, 48-len(runID)) + "-" + runID
}

// Job names a run's Job of the given type.
func Job(run, jobType string) string {
	return run + "-" + jobType
}

// RunOfJob returns the name of the Run that a Job's name was made from.
func RunOfJob(job string) (run string, ok bool) {
	for _, jobType := range []string{JobPlan, JobApply, JobDestroy, JobPreview} {
		if run, ok := strings.CutSuffix(job, "-"+jobType); ok {
			return run, true
		}
	}
	return "", false
}

// Outputs names the Secret that holds a Workspace's outputs.
func Outputs(workspace string) string {
	if len(workspace)+len(outputsSuffix) > validation.DNS1123SubdomainMaxLength {
		return Label(workspace) + outputsSuffix
	}
	return workspace + outputsSuffix
}

const outputsSuffix = "-outputs"

// OfOutputs returns the Workspace whose outputs a Secret of this name would hold.
func OfOutputs(secret string) (workspace string, ok bool) {
	return strings.CutSuffix(secret, outputsSuffix)
}

// StateKey identifies a Workspace's state: spec.stateKey or its name, and after a slash any named workspace.
func StateKey(workspace string, spec *api.WorkspaceSpec) string {
	return path.Join(cmp.Or(spec.StateKey, workspace), spec.Terraform.NamedWorkspace())
}

// WrittenStateKey is the part of a state key that spec.stateKey gives.
func WrittenStateKey(stateKey string) string {
	written, _, _ := strings.Cut(stateKey, "/")
	return written
}

// StateSuffix is the default backend's secret_suffix. It is a label value, and Terraform rejects one that ends in
// -<number>.
func StateSuffix(stateKey string) string {
	return stem(stateKey, 45) + "-s" + shorthash.Of(stateKey)
}

// DefaultPlace is the place of a state in the default backend, which the kubernetes backend can reach too.
func DefaultPlace(namespace, suffix string) string {
	return shorthash.Of("kubernetes", "", namespace, suffix)
}

// KnownSecrets names the Secret that holds the values to keep masked. Like the state that may hold them, it goes by
// the state key.
func KnownSecrets(stateKey string) string { return KnownSecretsOfState(StateSuffix(stateKey)) }

// KnownSecretsOfState is KnownSecrets for a state's suffix.
func KnownSecretsOfState(suffix string) string { return "magos-masked-" + suffix }

// RunAccount names a run's ServiceAccount, and its Role, RoleBinding and token. The admission policy knows the prefix.
func RunAccount(run string) string { return "magos-run-" + run }

// ProbeAccount is RunAccount for the probes that repeat a run.
func ProbeAccount(basis string) string { return "magos-probe-" + basis }

// BucketLinks names the Secret with the links through which a Job reaches its saved plan in a bucket.
func BucketLinks(job string) string { return job + "-bucket" }

// GitToken names the Secret with the token that a Job has been given for one entry of its Run's gitAccess.
func GitToken(job string, index int) string { return job + "-git-" + strconv.Itoa(index) }

// PullRequest names the object that follows a pull request. The repository is given by a hash of its identity.
func PullRequest(repository string, number int64) string {
	return fmt.Sprintf("pr-%d-%.8s", number, repository)
}

// IsPullRequest reports whether name is that of a pull request with this number, in any repository.
func IsPullRequest(name string, number int64) bool {
	return strings.HasPrefix(name, PullRequest("", number))
}

// Preview names a Workspace's preview for a PullRequest.
func Preview(pullRequest, workspace string) string { return Label(workspace) + "." + pullRequest }

// IsLocalPlan tells a LocalPlan's name from a PullRequest's.
func IsLocalPlan(name string) bool { return strings.HasPrefix(name, api.LocalPlanPrefix) }

// LocalPlanPart names a piece of a LocalPlan's files.
func LocalPlanPart(plan string, index int) string { return plan + "-" + strconv.Itoa(index) }

// OfLocalPlanPart undoes LocalPlanPart.
func OfLocalPlanPart(part string) string { return part[:max(strings.LastIndex(part, "-"), 0)] }

// PreviewRunID is unique to one run of one Preview. The admission policy knows its form.
func PreviewRunID(preview types.UID, number int64) string {
	return "p" + shorthash.Of(string(preview), strconv.FormatInt(number, 10))[:12]
}

// PlannedOutputs names the Secret with the values that a preview's Run would give its outputs.
func PlannedOutputs(run string) string { return run + "-planned" + outputsSuffix }

// ReviewKey names the Secret whose key makes a plan's ChangesDigest unguessable.
const ReviewKey = "magos-review-key"

// Relations between a Workspace and a name, for Index.
const (
	UsesVariableSet    = "set"
	UsesSecret         = "secret"
	UsesProviderConfig = "provider"
	UsesOutputsOf      = "outputs"
	KnownAs            = "alias"
)

// Index returns the key of the label that relates a Workspace to a named thing, such as a VariableSet that it uses.
func Index(relation, name string) string {
	return api.LabelPrefixIndex + relation + "-" + shorthash.Of(name)
}

// RunLabels are carried by a run's Run, Jobs, pods and artifacts.
func RunLabels(workspace, runID string) map[string]string {
	return map[string]string{
		api.LabelManagedBy: api.ManagedBy,
		api.LabelWorkspace: Label(workspace),
		api.LabelRunID:     runID,
	}
}

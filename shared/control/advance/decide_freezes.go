package advance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// freezeFacts are one namespace's. The Records were read first, so a Freeze that only they have has been deleted.
type freezeFacts struct {
	records []api.Record
	freezes []api.Freeze
	now     time.Time
	// system is the product's namespace, and vouched is true while the admission policy checks the names.
	system  string
	vouched bool
}

// freezeID is "f<generation>-<hash of the UID>", so that each edit has a Record.
func freezeID(f *api.Freeze) string {
	return fmt.Sprintf("f%d-%.10s", f.Generation, shorthash.Of(string(f.UID)))
}

func splitFreezeID(id string) (generation int, object string) {
	number, object, _ := strings.Cut(strings.TrimPrefix(id, "f"), "-")
	generation, _ = strconv.Atoi(number)
	return generation, object
}

// unrecorded are the Records that the History lacks.
func (f freezeFacts) unrecorded() (missing []api.Record) {
	note := func(record api.Record) {
		if !f.vouched {
			record.By = ""
		}
		if !slices.ContainsFunc(f.records, func(other api.Record) bool {
			return other.ID == record.ID && other.Action == record.Action
		}) {
			missing = append(missing, record)
		}
	}
	deleted := f.lastRecords()
	for i := range f.freezes {
		_, object := splitFreezeID(freezeID(&f.freezes[i]))
		delete(deleted, object)
		for _, record := range f.recordsOf(&f.freezes[i]) {
			note(record)
		}
	}
	for _, object := range slices.Sorted(maps.Keys(deleted)) {
		note(f.lifting(deleted[object], ""))
	}
	return missing
}

// lastRecords has the Record of each Freeze's latest version.
func (f freezeFacts) lastRecords() map[string]api.Record {
	last := map[string]api.Record{}
	for _, record := range f.records {
		generation, object := splitFreezeID(record.ID)
		if known, _ := splitFreezeID(last[object].ID); record.Action == api.ActionFreeze && generation >= known {
			last[object] = record
		}
	}
	return last
}

func (f freezeFacts) recordsOf(object *api.Freeze) []api.Record {
	frozen := freeze.Describe(object, f.system)
	if !f.vouched {
		frozen.By = ""
	}
	made := api.Record{
		ID: freezeID(object), Time: object.CreationTimestamp, Action: api.ActionFreeze, By: frozen.By,
		Message: frozen.String(),
	}
	if object.Generation > 1 {
		made.Time = metav1.NewTime(f.now)
	}
	switch {
	case freeze.IsLifted(object):
		return []api.Record{made, f.lifting(made, cut(object.Annotations[api.AnnotationLiftedBy], maxFieldRunes))}
	case freeze.IsOver(object, f.now):
		end := api.Record{ID: made.ID, Time: *frozen.Until, Action: api.ActionUnfreeze, Message: history.FreezeEnded}
		if end.Time.Before(&made.Time) {
			end.Time = made.Time
		}
		return []api.Record{made, end}
	default:
		return []api.Record{made}
	}
}

func (f freezeFacts) lifting(made api.Record, by string) api.Record {
	return api.Record{
		ID: made.ID, Time: metav1.NewTime(f.now), Action: api.ActionUnfreeze, By: by,
		Message: "Lifted: " + made.Message,
	}
}

// isSpent leaves an ended Freeze with a name of its own, which may be in git.
func isSpent(f *api.Freeze, now time.Time) bool {
	return freeze.IsLifted(f) || (f.GenerateName != "" && freeze.IsOver(f, now))
}

package advance

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatAFreezeLeavesInTheHistory(t *testing.T) {
	type change = func(*freezeFacts)
	stays := func(*freezeFacts) {}
	deleted := func(f *freezeFacts) { f.freezes = nil }
	lifted := func(f *freezeFacts) { f.freezes[0].Annotations = map[string]string{api.AnnotationLiftedBy: "lead"} }
	ends := func(f *freezeFacts) { f.now = noon.Add(2 * time.Hour) }
	edited := func(f *freezeFacts) { f.freezes[0].Generation, f.freezes[0].Spec.By = 2, "lead" }
	unguarded := func(f *freezeFacts) { f.vouched = false }
	for want, changes := range map[string][]change{
		"freeze oncall":                      {stays, stays},
		"freeze oncall|unfreeze lead":        {stays, lifted, stays, deleted, stays},
		"freeze oncall|unfreeze":             {stays, deleted, stays},
		"freeze oncall|freeze lead|unfreeze": {stays, edited, deleted, stays},
		"freeze lead|unfreeze":               {edited, ends, stays, deleted},
		"freeze|unfreeze":                    {unguarded, lifted},
	} {
		f := freezeFacts{now: noon, vouched: true, freezes: []api.Freeze{{
			ObjectMeta: metav1.ObjectMeta{Namespace: "team", UID: "uid", Generation: 1},
			Spec: api.FreezeSpec{
				Reason: "incident", By: "oncall", Until: new(metav1.NewTime(noon.Add(time.Hour))),
			},
		}}}
		for _, change := range changes {
			change(&f)
			f.records = append(f.records, f.unrecorded()...)
		}
		var got []string
		for _, record := range f.records {
			got = append(got, strings.TrimSpace(string(record.Action)+" "+record.By))
		}
		assert.Equal(t, want, strings.Join(got, "|"))
		assert.Contains(t, f.records[0].Message, "incident")
	}
}

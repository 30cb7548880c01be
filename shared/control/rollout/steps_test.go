package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"
)

func TestBound(t *testing.T) {
	for _, test := range []struct {
		name  string
		steps []string
		want  string
	}{
		{"one step bounds itself", []string{"env!=prod"}, "env!=prod"},
		{
			"the values of a shared label are joined", []string{"app=a,env=dev", "env in (qa,staging)"},
			"env in (dev,qa,staging)",
		},
		{"different labels leave no bound", []string{"env=dev", "tier=one"}, ""},
		{"a negation leaves no bound", []string{"env=dev", "env notin (prod)"}, ""},
		{"a step that selects all leaves no bound", []string{"env=dev", ""}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var steps Steps
			for _, text := range test.steps {
				selector, err := labels.Parse(text)
				require.NoError(t, err)
				steps = append(steps, selector)
			}
			assert.Equal(t, test.want, steps.Bound().String())
		})
	}
}

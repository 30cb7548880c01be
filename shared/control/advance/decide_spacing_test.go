package advance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestChecksThatDownloadAreSpacedUnlessSomeoneNamedAnInterval(t *testing.T) {
	const usual, spaced = "every 3m0s", "every 7h15m0s, to download at most 1 GiB a day (about 308 MiB each)"
	aws := func(from api.ToolSource) api.Footprint {
		return api.Footprint{MemoryMiB: 700, Tools: []api.UsedTool{{From: from, SizeMiB: 924}}}
	}
	downloaded, packaged := aws(api.FromDownload), aws(api.FromPackage)
	makesPackages := func(f *facts) { f.settings.ToolRegistry = "registry.example/tools" }
	installNamesIt := func(f *facts) { f.settings.DriftIntervalIsDefault = false }
	specNamesIt := func(f *facts) { f.ws.Spec.Sync = &api.Sync{Period: "3m"} }
	for name, test := range map[string]struct {
		given func(*facts)
		plans []api.Footprint
		want  string
	}{
		"a download":              {func(*facts) {}, []api.Footprint{downloaded}, spaced},
		"the install's interval":  {installNamesIt, []api.Footprint{downloaded}, usual},
		"the Workspace's":         {specNamesIt, []api.Footprint{downloaded}, usual},
		"a package is on its way": {makesPackages, []api.Footprint{downloaded}, usual},
		"it has not come":         {makesPackages, []api.Footprint{downloaded, {}, downloaded}, spaced},
		"it has come":             {makesPackages, []api.Footprint{downloaded, downloaded, packaged}, usual},
	} {
		f := atRestAfter()
		f.settings.DriftInterval, f.settings.DriftIntervalIsDefault = 3*time.Minute, true
		f.ws.Status.Run.Stage = api.StagePlanning
		test.given(f)
		d := newDecider(f)
		for _, plan := range test.plans {
			d.noteFootprint(plan)
		}
		assert.Equal(t, test.want, d.status.Schedule, name)
	}
}

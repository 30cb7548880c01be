package toolchain

import (
	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const (
	// fewResources keep the heaps of the engine and its providers close to the size of the schemas.
	fewResources = 200
	ampleMemory  = 4 << 30
)

// collectLessOften speeds up a small module's commands, which spend most of their time on loading schemas, and a
// quarter of that on collecting garbage. A large module's heap, or one near its limit, cannot afford to grow.
func collectLessOften(env environ.Env, state *api.StateInfo, memoryLimit uint64) {
	isSmall := state.TracksResources() && state.Resources <= fewResources
	hasRoom := memoryLimit == 0 || memoryLimit >= ampleMemory
	if isSmall && hasRoom && env["GOGC"]+env["GOMEMLIMIT"] == "" {
		env["GOGC"] = "400"
	}
}

// containerMemoryLimit is zero where there is none.
func containerMemoryLimit() uint64 {
	limit, _ := memlimit.FromCgroup()
	return limit
}

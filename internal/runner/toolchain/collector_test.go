package toolchain

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestOnlyASmallModuleWithRoomCollectsLessOften(t *testing.T) {
	small := &api.StateInfo{Resources: 200}
	for name, c := range map[string]struct {
		env   environ.Env
		state *api.StateInfo
		limit uint64
		want  string
	}{
		"small":                {environ.Env{}, small, 0, "400"},
		"a high limit":         {environ.Env{}, small, 4 << 30, "400"},
		"a low limit":          {environ.Env{}, small, 2 << 30, ""},
		"large":                {environ.Env{}, &api.StateInfo{Resources: 201}, 0, ""},
		"never run":            {environ.Env{}, nil, 0, ""},
		"not built yet":        {environ.Env{}, &api.StateInfo{}, 0, ""},
		"its own percentage":   {environ.Env{"GOGC": "50"}, small, 0, "50"},
		"its own memory limit": {environ.Env{"GOMEMLIMIT": "1GiB"}, small, 0, ""},
	} {
		collectLessOften(c.env, c.state, c.limit)
		assert.Equal(t, c.want, c.env["GOGC"], name)
	}
}

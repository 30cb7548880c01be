package deadletter_test

import (
	"bytes"
	"log/slog"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/functions/deadletter"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

func TestALostEventIsLoggedWithoutItsData(t *testing.T) {
	var out bytes.Buffer
	slog.SetDefault(telemetry.NewLogger(&out, slog.LevelInfo))
	e := event.New()
	e.SetSubject("workspaces/network")
	e.SetExtension("knativeerrordest", "http://workspace")
	e.SetExtension("knativeerrorcode", "503")
	require.NoError(t, e.SetData(event.ApplicationJSON, map[string]string{"value": "private"}))

	require.NoError(t, deadletter.New(host.Env{})(t.Context(), e))
	assert.Contains(t, out.String(), `"subject":"workspaces/network","destination":"http://workspace","status":"503"`)
	assert.NotContains(t, out.String(), "private")
}

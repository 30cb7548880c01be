package telemetry

import "time"

// A busy machine must not pass for a slow collector.
func init() { flushTimeout = time.Minute }

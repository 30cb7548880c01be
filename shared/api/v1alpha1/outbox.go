package v1alpha1

// Outbox holds what has happened to a Workspace and is yet to be told. Each Notice is committed with the change
// that it reports.
type Outbox struct {
	// Notices come oldest first.
	// +optional
	Notices []Notice `json:"notices,omitempty"`
	// Count is the number of the latest Notice.
	// +optional
	Count int64 `json:"count,omitempty"`
	// Lost counts the Notices that did not fit since the outbox was last empty.
	// +optional
	Lost int32 `json:"lost,omitempty"`
	// Suspended is spec.suspend as it was last told.
	// +optional
	Suspended bool `json:"suspended,omitempty"`
	// Failing tells the last failure from others, until a run succeeds.
	// +optional
	Failing string `json:"failing,omitempty"`
	// Drifting is true from a drift check that finds changes until a run leaves none.
	// +optional
	Drifting bool `json:"drifting,omitempty"`
	// DriftDigest tells the last drift from others.
	// +optional
	DriftDigest string `json:"driftDigest,omitempty"`
}

// Notice is one event. One with an action also goes in the History.
type Notice struct {
	Record `json:",inline"`

	// Number counts the Workspace's Notices.
	Number int64 `json:"number"`
	// Type is the CloudEvent's.
	Type string `json:"type"`
	// Trigger says what started the run.
	// +optional
	Trigger Trigger `json:"trigger,omitempty"`
	// Phase is the Workspace's.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Reason is the Workspace's, or the run's when that has ended.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Partial says what a failed apply had changed.
	// +optional
	Partial string `json:"partial,omitempty"`
	// Drift is the Run's.
	// +optional
	Drift []string `json:"drift,omitempty"`
	// Repeat is true for a failure or a drift that has been told before.
	// +optional
	Repeat bool `json:"repeat,omitempty"`
	// Recovered is true for the first success after a failure.
	// +optional
	Recovered bool `json:"recovered,omitempty"`
	// Routine is true while its drift check has found nothing new. It needs no delivery once that Run has a result.
	// +optional
	Routine bool `json:"routine,omitempty"`
	// SinkOnly is true for one that stayed routine to the end, and that the sink did not take at once.
	// +optional
	SinkOnly bool `json:"sinkOnly,omitempty"`
}

// Pending reports a Notice that the notify function must take.
func (o Outbox) Pending() bool { return len(o.Notices) > 0 && !o.Notices[0].Routine }

package stateowner

import (
	"context"
	"encoding/json"

	coordinationv1 "k8s.io/api/coordination/v1"
)

// readFormat2 reads a record that the migration has not written yet. Those did not count their resources.
func (r *Record) readFormat2(lease *coordinationv1.Lease) error {
	err := json.Unmarshal([]byte(lease.Annotations["magosproject.io/record"]), r)
	if r.Origin != "" {
		r.Resources = 1
	}
	return err
}

// InFormat2 lists the records that the migration has not written yet.
func (r Registry) InFormat2(ctx context.Context) ([]*Record, error) {
	return r.list(ctx, labelRecord+",!"+labelNamespace)
}

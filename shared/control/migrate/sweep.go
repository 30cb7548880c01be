package migrate

import (
	"context"
	"errors"

	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Sweep brings up to date what belongs to no Workspace.
func Sweep(ctx context.Context, owners stateowner.Registry, managed func(namespace string) (bool, error)) error {
	return errors.Join(rewriteRecords(ctx, owners, managed), removeSharedRights(ctx, owners.Client, managed))
}

func rewriteRecords(ctx context.Context, owners stateowner.Registry, managed func(string) (bool, error)) error {
	records, err := owners.InFormat2(ctx)
	problems := []error{err}
	for _, record := range records {
		ours, err := managed(record.Namespace)
		if ours {
			err = owners.Write(ctx, record, record.Written)
		}
		if !kube.LostRace(err) {
			problems = append(problems, kube.IgnoreNotFound(err))
		}
	}
	return errors.Join(problems...)
}

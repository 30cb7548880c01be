package runprotocol

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// OrderOf is as much of the Run of a Workspace's open run as its status says. It shares memory with that status.
func OrderOf(ws *api.Workspace) *api.Run {
	status, progress := &ws.Status, ws.Status.Run
	return &api.Run{
		ObjectMeta: metav1.ObjectMeta{Namespace: ws.Namespace, Name: names.Run(ws.Name, status.CurrentRunID)},
		Spec: api.RunSpec{
			Workspace: ws.Name, OwnerUID: ws.UID, ID: status.CurrentRunID, Number: progress.Number,
			Trigger: status.CurrentRunTrigger, Kind: progress.Work(), Inputs: progress.Inputs, Commit: progress.Commit,
			Policy: progress.Policy, Operation: progress.Operation, Footprint: status.Footprint,
			ExpectedState: status.State,
		},
	}
}

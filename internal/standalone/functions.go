package standalone

import (
	"github.com/magos-serverless/magos/functions/approval"
	"github.com/magos-serverless/magos/functions/claim"
	"github.com/magos-serverless/magos/functions/gitpush"
	"github.com/magos-serverless/magos/functions/notify"
	"github.com/magos-serverless/magos/functions/project"
	"github.com/magos-serverless/magos/functions/pullrequest"
	"github.com/magos-serverless/magos/functions/schedule"
	"github.com/magos-serverless/magos/functions/variableset"
	"github.com/magos-serverless/magos/functions/workspace"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// handlers are the functions that receive events.
var handlers = map[string]func(host.Env) host.Handler{
	routes.Workspace:   workspace.New,
	routes.Project:     project.New,
	routes.VariableSet: variableset.New,
	routes.Approval:    approval.New,
	routes.GitPush:     gitpush.New,
	routes.Claim:       claim.New,
	routes.Notify:      notify.New,
	routes.PullRequest: pullrequest.New,
	routes.Schedule:    schedule.New,
}

package serve

import (
	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/functions/approval"
	"github.com/magos-serverless/magos/internal/functions/claim"
	"github.com/magos-serverless/magos/internal/functions/gitpush"
	"github.com/magos-serverless/magos/internal/functions/project"
	"github.com/magos-serverless/magos/internal/functions/schedule"
	"github.com/magos-serverless/magos/internal/functions/variableset"
	"github.com/magos-serverless/magos/internal/functions/workspace"
	"github.com/magos-serverless/magos/internal/routes"
)

// handlers are the functions that receive events.
var handlers = map[string]func(function.Env) function.Handler{
	routes.Workspace:   workspace.New,
	routes.Project:     project.New,
	routes.VariableSet: variableset.New,
	routes.Approval:    approval.New,
	routes.GitPush:     gitpush.New,
	routes.Claim:       claim.New,
	routes.Schedule:    schedule.New,
}

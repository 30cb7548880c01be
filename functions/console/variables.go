package console

import (
	"context"

	"github.com/magos-serverless/magos/shared/operate"
)

func (v *visit) variables(ctx context.Context) error {
	head, err := v.heading(ctx, "variables")
	if err != nil {
		return err
	}
	variables, variablesErr := v.Variables(ctx, head.Workspace)
	outputs, outputsErr := v.Outputs(ctx, head.Workspace, false)
	return v.showTab(head, struct {
		Head heading
		operate.Variables
		Outputs                        []operate.Output
		VariablesRemark, OutputsRemark *remark
	}{head, variables, outputs, remarkOn(variablesErr), remarkOn(outputsErr)})
}

package comment

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// totalCost is a paragraph, or empty where no check estimates cost. It says what the sum leaves out.
func totalCost(rows []Row) string {
	var costs []api.Cost
	unestimated, unpriced := 0, 0
	for _, row := range rows {
		if row.Cost != nil {
			costs, unpriced = append(costs, *row.Cost), unpriced+int(row.Cost.Unpriced)
		} else if row.Summary.HasChanges || row.Failed || row.Unplanned {
			unestimated++
		}
	}
	if len(costs) == 0 {
		return ""
	}
	text := fmt.Sprintf("\nIn all: %s.", explain.TotalCost(costs))
	if unestimated > 0 {
		text += fmt.Sprintf(" That leaves out %s without an estimate.", explain.Count(unestimated, "Workspace"))
	}
	if unpriced > 0 {
		text += fmt.Sprintf(" It has no price for %s.", explain.Count(unpriced, "resource"))
	}
	return text + "\n"
}

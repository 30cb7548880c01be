package v1alpha1

import "fmt"

// CostRules are a Project's.
type CostRules struct {
	// ApproveAbove has a plan wait for approval if it adds more than this to the monthly cost, in the currency of the
	// Project's infracost check, or if that check gives no cost.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000
	ApproveAbove int64 `json:"approveAbove"`
}

// CostLimit is a Project's CostRules as a run has them.
type CostLimit struct {
	CostRules `json:",inline"`

	// Project is where it comes from.
	Project string `json:"project"`
}

// Cost is a check's estimate for a month, in hundredths of its currency.
type Cost struct {
	// Check is the step that gave it.
	Check string `json:"check"`
	// Project is that step's. It is empty for the Workspace's own, which no limit goes by.
	// +optional
	Project string `json:"project,omitempty"`
	// Currency is a code of three letters.
	// +kubebuilder:validation:Pattern=`^[A-Z]{3}$`
	Currency string `json:"currency"`
	// ChangeCents is what the plan adds. It is negative for a saving.
	ChangeCents int64 `json:"changeCents"`
	// TotalCents is the cost after the apply.
	// +optional
	TotalCents *int64 `json:"totalCents,omitempty"`
	// Unpriced counts the resources that the estimate leaves out.
	// +optional
	Unpriced int32 `json:"unpriced,omitempty"`
}

// Change is such as "+12.50 USD".
func (c Cost) Change() string {
	if c.ChangeCents > 0 {
		return "+" + c.amount(c.ChangeCents)
	}
	return c.amount(c.ChangeCents)
}

func (c Cost) amount(cents int64) string {
	return fmt.Sprintf("%.2f %s", float64(cents)/100, c.Currency)
}

func (c Cost) String() string {
	text := c.Change() + " a month"
	if c.TotalCents != nil {
		text += ", to " + c.amount(*c.TotalCents)
	}
	if c.Unpriced > 0 {
		text += fmt.Sprintf(" (resources without a price: %d)", c.Unpriced)
	}
	return text
}

package report

import (
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// maxAmount keeps cents exact in a float, and the sum of many far from overflow.
const maxAmount = 1e12

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

// readInfracost reads format 0.2, whose amounts are decimal strings or null.
func readInfracost(text []byte) ([]result, *api.Cost, error) {
	var estimate struct {
		Version, Currency                                            string
		TotalMonthlyCost, PastTotalMonthlyCost, DiffTotalMonthlyCost json.Number
		Summary                                                      struct{ TotalUnsupportedResources int32 }
		Projects                                                     []struct {
			Metadata struct{ Errors []struct{ Message string } }
		}
	}
	if err := json.Unmarshal(text, &estimate); err != nil {
		return nil, nil, err
	}
	if !strings.HasPrefix(estimate.Version, "0.") || !currencyCode.MatchString(estimate.Currency) {
		return nil, nil, errors.New("it is not of format 0.2, or names no currency")
	}
	for _, project := range estimate.Projects {
		if faults := project.Metadata.Errors; len(faults) > 0 {
			return []result{{level: toolFault, message: "It could not price the plan: " + faults[0].Message}}, nil, nil
		}
	}
	total, totalErr := cents(estimate.TotalMonthlyCost)
	past, pastErr := cents(estimate.PastTotalMonthlyCost)
	change, changeErr := cents(estimate.DiffTotalMonthlyCost)
	if err := errors.Join(totalErr, pastErr, changeErr); err != nil {
		return nil, nil, err
	}
	if change == nil && total != nil && past != nil {
		change = new(*total - *past)
	}
	if change == nil {
		return []result{{level: note, message: "Its report does not say how the monthly cost changes."}}, nil, nil
	}
	return nil, &api.Cost{
		Currency: estimate.Currency, ChangeCents: *change, TotalCents: total,
		Unpriced: max(estimate.Summary.TotalUnsupportedResources, 0),
	}, nil
}

func cents(amount json.Number) (*int64, error) {
	if amount == "" {
		return nil, nil
	}
	value, err := amount.Float64()
	if err != nil || math.Abs(value) > maxAmount {
		return nil, errors.New("an amount is out of range")
	}
	return new(int64(math.Round(value * 100))), nil
}

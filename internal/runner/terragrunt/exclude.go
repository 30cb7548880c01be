package terragrunt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Excluded stops a unit whose exclude block forbids the run. Terragrunt heeds that block only in run --all.
type Excluded struct{ Action string }

func (e *Excluded) Error() string {
	return fmt.Sprintf("The unit's exclude block forbids %s, so nothing runs.", e.Action)
}

func (u *Unit) checkExclusion(ctx context.Context) error {
	if !u.excludes || len(u.Actions) == 0 {
		return nil
	}
	var listing bytes.Buffer
	if _, err := u.execute(ctx, u.dir, &listing, "find", "--exclude", "--json"); err != nil {
		return err
	}
	var units []struct {
		Path    string
		Exclude struct {
			If      bool
			Actions []string
		}
	}
	_ = json.Unmarshal(listing.Bytes(), &units) // The unit is then not found.
	for _, unit := range units {
		if unit.Path != "." {
			continue
		}
		for _, action := range u.Actions {
			if unit.Exclude.If && slices.ContainsFunc(unit.Exclude.Actions, func(excluded string) bool {
				return strings.EqualFold(excluded, action) || excluded == "all" || excluded == "all_except_output"
			}) {
				return &Excluded{action}
			}
		}
		return nil
	}
	return errors.New("terragrunt find does not list the unit, so its exclude block cannot be checked")
}

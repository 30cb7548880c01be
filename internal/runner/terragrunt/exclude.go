package terragrunt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
	block, err := u.excludeBlock(ctx)
	if err != nil || !block.If {
		return err
	}
	for _, action := range u.Actions {
		if slices.ContainsFunc(block.Actions, func(excluded string) bool {
			return strings.EqualFold(excluded, action) || excluded == "all" || excluded == "all_except_output"
		}) {
			return &Excluded{action}
		}
	}
	return nil
}

type excludeBlock struct {
	If      bool
	Actions []string
}

// excludeBlock prefers find, which needs no dependency's outputs, but does not enter a folder that is itself a link.
func (u *Unit) excludeBlock(ctx context.Context) (excludeBlock, error) {
	type described struct {
		Path    string
		Exclude excludeBlock
	}
	var listing bytes.Buffer
	if _, err := os.Readlink(u.dir); err == nil {
		var unit described
		if _, err = u.execute(ctx, u.dir, &listing, "render", "--json"); err == nil {
			err = json.NewDecoder(&listing).Decode(&unit)
		}
		return unit.Exclude, err
	}
	if _, err := u.execute(ctx, u.dir, &listing, "find", "--exclude", "--json"); err != nil {
		return excludeBlock{}, err
	}
	var units []described
	_ = json.Unmarshal(listing.Bytes(), &units) // The unit is then not found.
	for _, unit := range units {
		if unit.Path == "." {
			return unit.Exclude, nil
		}
	}
	return excludeBlock{}, errors.New("terragrunt find does not list the unit, so its exclude block cannot be checked")
}

package terragrunt

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// generateStack runs the stack file that the unit comes from, if it comes from one.
func (u *Unit) generateStack(ctx context.Context) error {
	unit := u.dir
	if hasUnitFile(unit) && !strings.Contains(unit, "/"+tfconfig.StackDir+"/") {
		return nil
	}
	// A nested stack's own file is generated too, so the search starts above all that is.
	dir, _, _ := strings.Cut(unit, "/"+tfconfig.StackDir+"/")
	for ; within(dir, u.Tree); dir = filepath.Dir(dir) {
		stack := filepath.Join(dir, tfconfig.StackFile)
		if _, err := os.Stat(stack); err != nil {
			continue
		}
		u.watch(stack)
		if err := u.rewriteFile(stack); err != nil {
			return err
		}
		_, err := u.execute(ctx, dir, nil, "stack", "generate")
		u.watchTemplates(unit)
		return err
	}
	return nil
}

// watchTemplates leaves out the folders that are plainly other units' templates.
func (u *Unit) watchTemplates(unit string) {
	own, _ := os.ReadFile(filepath.Join(unit, tfconfig.UnitFile)) // Without it, all are watched.
	for _, template := range u.templates {
		text, err := os.ReadFile(filepath.Join(template, tfconfig.UnitFile))
		if err != nil || own == nil || bytes.Equal(text, own) {
			u.watch(template)
		}
		// What a nested stack reads cannot be followed.
		u.reads.Opaque = u.reads.Opaque || err != nil
	}
}

func hasUnitFile(dir string) bool {
	return slices.ContainsFunc([]string{tfconfig.UnitFile, tfconfig.UnitJSONFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

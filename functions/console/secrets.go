package console

import (
	"context"
	"net/http"
	"strings"

	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const secretUsesPerPage = 100

func (v *visit) secrets(ctx context.Context) error {
	workspaces, err := v.workspaces(ctx, "")
	if err != nil {
		return err
	}
	uses, err := v.SecretUsesOf(ctx, workspaces, "")
	if err != nil {
		return err
	}
	var data struct {
		Search string
		Counts map[string]int
		Uses   []operate.SecretUse
		Pager  pager
		// MayConfirm says, by a Workspace's path, whether the person may edit it.
		MayConfirm map[string]bool
	}
	data.Search, data.Counts = strings.TrimSpace(v.r.Form.Get("q")), map[string]int{}
	for _, use := range uses {
		shown := []string{use.Secret, use.Namespace, use.Workspace, string(use.Verdict)}
		if !use.Current {
			shown = append(shown, use.Reason, use.Where(), map[bool]string{true: "not known"}[use.Verdict == "unknown"])
		}
		if explain.SearchFor(data.Search).Finds(shown...) {
			data.Uses = append(data.Uses, use)
			data.Counts[string(use.Verdict)]++
		}
	}
	data.Uses, data.Pager = paginate(v, data.Uses, secretUsesPerPage)
	data.MayConfirm = map[string]bool{}
	for _, use := range data.Uses {
		if path := workspacePath(use.Namespace, use.Workspace); len(use.Confirm) > 0 {
			if data.MayConfirm[path], err = v.MayEdit(ctx, use.Namespace, use.Workspace); err != nil {
				return err
			}
		}
	}
	v.show(http.StatusOK, "secrets",
		page{Title: "Secrets", Section: "secrets", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: data})
	return nil
}

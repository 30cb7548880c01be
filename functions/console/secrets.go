package console

import (
	"context"
	"net/http"
	"strings"

	"github.com/magos-serverless/magos/shared/operate"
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
	}
	data.Search, data.Counts = strings.TrimSpace(v.r.Form.Get("q")), map[string]int{}
	for _, version := range []string{"old", "unknown", "current"} {
		for _, use := range uses {
			if use.Version() == version && strings.Contains(use.Secret, strings.ToLower(data.Search)) {
				data.Uses = append(data.Uses, use)
				data.Counts[version]++
			}
		}
	}
	data.Uses, data.Pager = paginate(v, data.Uses, secretUsesPerPage)
	v.show(http.StatusOK, "secrets",
		page{Title: "Secrets", Section: "secrets", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: data})
	return nil
}

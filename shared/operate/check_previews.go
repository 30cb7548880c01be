package operate

import (
	"context"
	"fmt"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// previewCredentials says, before any pull request, which previews would lack what their Workspaces have.
func (c checker) previewCredentials(ctx context.Context) (Grade, string, error) {
	workspaces, err := c.allWorkspaces()
	if err != nil {
		return "", "", err
	}
	reader := list(workspaces, kube.NewMemo(c.Client))
	up := inputs.Upstream{Workspaces: reader.byName}
	var failing, doubtful []string
	passed := "No preview lacks a Secret or an account."
	for _, ws := range workspaces {
		project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, ws.Spec.ProjectRef.Name)
		if err != nil {
			return "", "", err
		}
		if project == nil || project.Spec.PullRequests == nil {
			continue
		}
		resolved, err := inputs.Resolve(ctx, reader, &ws, project)
		if err == nil { // Only the functions have the install's defaults.
			err = resolved.AddDefaults(ctx, reader, ws.Namespace, project, nil)
		}
		if err != nil {
			return "", "", err
		}
		grant := resolved.ForPreview(project.Spec.PullRequests, up)
		for _, name := range grant.Replacements {
			if found, err := kube.FindMetadata(ctx, reader, api.KindSecret, ws.Namespace, name); err != nil {
				return "", "", err
			} else if found == nil {
				failing = append(failing,
					fmt.Sprintf("The previews of %s fail. %s", ws.Name, inputs.MissingAdvice(name)))
				break
			}
		}
		// Most Workspaces that name no account need none.
		onlyDefault := slices.Equal(grant.Withheld, []string{"ServiceAccount " + api.DefaultServiceAccount})
		without := fmt.Sprintf("The previews of %s go %s", ws.Name, inputs.WithheldAdvice(grant.Withheld))
		switch {
		case len(grant.Lacking) > 0:
			failing = append(failing,
				fmt.Sprintf("The previews of %s fail. %s", ws.Name, inputs.LackingAdvice(grant.Lacking)))
		case onlyDefault:
			passed = "No preview lacks a Secret. " + without
		case len(grant.Withheld) > 0:
			doubtful = append(doubtful, without)
		}
	}
	switch all := slices.Concat(failing, doubtful); len(all) {
	case 0:
		return Pass, passed, nil
	case 1:
		return Warn, all[0], nil
	default:
		return Warn, fmt.Sprintf("%s (And %s.)", all[0], explain.Count(len(all)-1, "more finding")), nil
	}
}

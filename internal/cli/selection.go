package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/fields"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// selection lets a command act on many Workspaces.
type selection struct{ labels, project string }

func (c *selection) addTo(command *cobra.Command) {
	command.Flags().StringVarP(&c.labels, "selector", "l", "", "those with these labels")
	command.Flags().StringVar(&c.project, "project", "", "this Project's members")
}

func (c *selection) query(namespace string) kube.Query {
	query := kube.Query{Namespace: namespace, Labels: c.labels}
	if c.project != "" {
		query.Fields = "spec.projectRef.name=" + fields.EscapeValue(c.project)
	}
	return query
}

// each acts on the one Workspace that is named, or on all that are selected. One refusal does not stop the others.
func (c *selection) each(ctx context.Context, s *session, args []string, act func(*api.Workspace) error) error {
	selects := strings.TrimSpace(c.labels+c.project) != ""
	if selects == (len(args) > 0) || (!selects && s.allNamespaces) {
		return errors.New("name one Workspace, or select some with -l or --project; -A goes only with those")
	}
	if !selects {
		ws, err := s.Workspace(ctx, s.namespace, args[0])
		if err != nil {
			return err
		}
		return act(ws)
	}
	all, err := s.Workspaces(ctx, c.query(s.namespace))
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("no Workspace matches in %s", s.scope())
	}
	refused := 0
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		if err := act(&all[i]); err != nil {
			refused++
			s.say(red, "Not done for %s/%s: %s", all[i].Namespace, all[i].Name, explain.Line(err.Error()))
		}
	}
	if refused > 0 {
		return fmt.Errorf("%d of %d were left as they were", refused, len(all))
	}
	return cmp.Or(err, ctx.Err())
}

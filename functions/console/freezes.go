package console

import (
	"context"
	"net/http"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

type freezeView struct {
	Namespace, Name, Text string
	MayLift               bool
}

func (v *visit) viewFreezes(ctx context.Context) (views []freezeView, _ error) {
	all, err := readable(ctx, v, func(namespace string) ([]api.Freeze, error) {
		var list api.FreezeList
		err := v.Client.List(ctx, kube.Query{Namespace: namespace}, &list)
		return list.Items, err
	})
	if err != nil {
		return nil, err
	}
	// Those of the whole install concern every namespace.
	shared, err := v.Freezes(ctx, v.r.Form.Get("namespace"))
	for _, f := range append(shared, all...) {
		view := freezeView{
			Namespace: f.Namespace, Name: f.Name, Text: freeze.Describe(&f, settings.InstallNamespace).String(),
		}
		if !freeze.IsOver(&f, time.Now()) && !slices.Contains(views, view) {
			views = append(views, view)
		}
	}
	return views, err
}

func (v *visit) freezes(ctx context.Context) error {
	views, err := v.viewFreezes(ctx)
	if err == nil {
		err = parallel.ForEach(ctx, views, func(view *freezeView) (err error) {
			view.MayLift, err = v.MayOn(ctx, "freezes", view.Namespace, view.Name, "delete")
			return err
		})
	}
	mayFreeze := true // Where, only the form says.
	if namespace := v.r.Form.Get("namespace"); err == nil && namespace != "" {
		mayFreeze, err = v.MayOn(ctx, "freezes", namespace, "", "create")
	}
	unseen := ""
	if err == nil {
		unseen, err = v.UnseenFreezes(ctx)
	}
	if err == nil {
		v.show(http.StatusOK, "freezes", page{
			Title: "Freezes", Section: "freezes", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: struct {
				Freezes   []freezeView
				MayFreeze bool
				Unseen    string
			}{views, mayFreeze, unseen},
		})
	}
	return err
}

func (v *visit) freeze(ctx context.Context) error {
	form := v.r.Form
	namespace, project := form.Get("namespace"), form.Get("project")
	if namespace == "" {
		return badRequest("a freeze needs a namespace, and may name a Project there")
	}
	end, err := operate.EndOfFreeze(form.Get("until"), time.Now())
	if err == nil {
		_, err = v.Freeze(ctx, namespace, api.FreezeSpec{Project: project, Reason: form.Get("reason"), Until: end})
	}
	if err == nil {
		http.Redirect(v.w, v.r, "/freezes?namespace="+namespace, http.StatusSeeOther)
	}
	return err
}

func (v *visit) lift(ctx context.Context) error {
	namespace := v.r.PathValue("namespace")
	err := v.Lift(ctx, namespace, v.r.PathValue("name"))
	if err == nil {
		http.Redirect(v.w, v.r, "/freezes?namespace="+namespace, http.StatusSeeOther)
	}
	return err
}

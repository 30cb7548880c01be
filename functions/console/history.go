package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	recordsPerPage = 50
	// maxRecordsShown and maxRecordsExported bound the console's memory. The CLI has no bound.
	maxRecordsShown, maxRecordsExported = 1000, 50_000
)

type historyView struct {
	Form    url.Values
	Entries []history.Entry
	// Rows are one page of the Entries.
	Rows         []historyRow
	Pager        pager
	More         bool
	Unsearchable int
	CSV, JSON    string
}

type historyRow struct {
	history.Entry
	// RunPath is empty unless the Record's run is still kept.
	RunPath string
}

func (v *visit) linkRun(ctx context.Context, row *historyRow) error {
	if row.RunID() == "" {
		return nil
	}
	run, err := kube.Find[api.Run](ctx, v.Client, row.Namespace, names.Run(row.Workspace, row.ID))
	if run != nil {
		row.RunPath = workspacePath(row.Namespace, row.Workspace) + "/runs/" + row.ID
	}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

func (v *visit) history(ctx context.Context) error {
	form := v.r.Form
	format := form.Get("format")
	search := history.Search{
		Workspace: form.Get("workspace"), By: strings.TrimSpace(form.Get("by")),
		Resource: strings.TrimSpace(form.Get("resource")), Limit: maxRecordsShown,
	}
	if err := search.Between(form.Get("since"), form.Get("until"), time.Now()); err != nil {
		return badRequest(err.Error())
	}
	if format != "" {
		search.Limit = maxRecordsExported
	}
	results, err := readable(ctx, v, func(namespace string) ([]history.Found, error) {
		within := search
		within.Namespace = namespace
		found, err := within.Find(ctx, v.Client)
		return []history.Found{found}, err
	})
	if err != nil {
		return err
	}
	view := historyView{
		Form: form, Entries: []history.Entry{}, CSV: v.with("format", "csv"),
		JSON: v.with("format", "json"),
	}
	for _, found := range results {
		view.Entries, view.More = append(view.Entries, found.Entries...), view.More || found.More
		view.Unsearchable += found.Unsearchable
	}
	slices.SortStableFunc(view.Entries, history.Newer)
	if format != "" && view.More {
		return badRequest(fmt.Sprintf("more than %d records match: narrow the search, or use magos history",
			maxRecordsExported))
	} else if format != "" {
		return v.download("history", history.Entries(view.Entries))
	}
	view.Entries, view.Pager = paginate(v, view.Entries, recordsPerPage)
	for _, entry := range view.Entries {
		view.Rows = append(view.Rows, historyRow{Entry: entry})
	}
	if err := parallel.ForEach(ctx, view.Rows, func(row *historyRow) error { return v.linkRun(ctx, row) }); err != nil {
		return err
	}
	v.show(http.StatusOK, "history", page{Title: "History", Section: "history", Data: view})
	return nil
}

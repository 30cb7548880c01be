package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/changelist"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// DefaultSpan is how far back a search goes unless it is told.
const DefaultSpan = 400 * 24 * time.Hour

// FreezeEnded is the message of a Freeze that nobody lifted.
const FreezeEnded = "The Freeze reached its end."

// Search chooses Records. An empty field takes all.
type Search struct {
	Namespace, Workspace string
	Since, Until         time.Time
	// By is a part of a person's name, in any case. Resource is what changelist.Concerns takes.
	By, Resource string
	// Limit keeps only the newest.
	Limit int
}

// Entry is a Record and whose it is.
type Entry struct {
	Namespace string `json:"namespace"`
	Workspace string `json:"workspace"`
	api.Record
	// Matched are the changes to the resource that was searched for.
	Matched []string `json:"matched,omitempty"`
}

// Found is a search's result.
type Found struct {
	// Entries come newest first.
	Entries []Entry
	// More is true when the limit may have left some out.
	More bool
	// Unsearchable counts the Records that do not list the resource, but do not list all their changes either.
	Unsearchable int
}

var days = regexp.MustCompile(`^(\d{1,4})d$`)

// Between reads the two ends of a search, each empty, a date, a time or a span before now. A last day counts whole.
func (s *Search) Between(since, until string, now time.Time) (err error) {
	read := func(text string, otherwise time.Time, withinDay time.Duration) time.Time {
		text = strings.TrimSpace(text)
		if count := days.FindStringSubmatch(text); count != nil {
			number, _ := strconv.Atoi(count[1]) // It is all digits.
			return now.AddDate(0, 0, -number)
		}
		if span, unreadable := time.ParseDuration(text); unreadable == nil {
			return now.Add(-span)
		}
		if day, unreadable := time.Parse(time.DateOnly, text); unreadable == nil {
			return day.Add(withinDay)
		}
		at, unreadable := time.Parse(time.RFC3339, text)
		if unreadable == nil {
			return at
		}
		if text != "" {
			err = fmt.Errorf("cannot read the time %.40q: write 2026-01-31, 2026-01-31T09:00:00Z, 12h or 30d", text)
		}
		return otherwise
	}
	// The functions' clocks may be ahead of this one.
	s.Until = read(until, now.Add(time.Hour), 24*time.Hour-time.Second)
	s.Since = read(since, s.Until.Add(-DefaultSpan-time.Hour), 0)
	if err == nil && (s.Since.After(s.Until) || s.Until.Year()-s.Since.Year() > 30) {
		err = errors.New("the search must begin before it ends, and span at most 30 years")
	}
	return err
}

// Find reads a month at a time, the newest first, and stops at the limit.
func (s Search) Find(ctx context.Context, reader kube.Reader) (found Found, _ error) {
	last := s.Until.UTC()
	for month := time.Date(last.Year(), last.Month(), 1, 0, 0, 0, 0, time.UTC); Month(month) >= Month(s.Since); {
		before := len(found.Entries)
		if err := s.eachPage(ctx, reader, Month(month), func(page api.History) { s.take(page, &found) }); err != nil {
			return found, err
		}
		slices.Reverse(found.Entries[before:]) // Within one second, the order of storing tells.
		slices.SortStableFunc(found.Entries[before:], Newer)
		if s.Limit > 0 && len(found.Entries) > s.Limit {
			found.Entries, found.More = found.Entries[:s.Limit], true
			break
		}
		month = month.AddDate(0, -1, 0)
	}
	return found, nil
}

// Newer orders Entries, the newest first.
func Newer(a, b Entry) int { return b.Time.Compare(a.Time.Time) }

func (s Search) eachPage(ctx context.Context, reader kube.Reader, month string, visit func(api.History)) error {
	if s.Workspace != "" && s.Namespace != "" {
		pages, err := Pages(ctx, reader, s.Namespace, s.Workspace, month)
		for _, page := range pages {
			visit(page)
		}
		return err
	}
	query := kube.Query{Namespace: s.Namespace, Labels: api.LabelMonth + "=" + month, Limit: 100}
	if s.Workspace != "" {
		query.Labels += "," + api.LabelWorkspace + "=" + names.Label(s.Workspace)
	}
	for {
		var list api.HistoryList
		if err := reader.List(ctx, query, &list); err != nil {
			return err
		}
		for _, page := range list.Items {
			visit(page)
		}
		if query.Continue = list.Continue; list.Continue == "" {
			return nil
		}
	}
}

func (s Search) take(page api.History, found *Found) {
	holds := func(text, part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) }
	for _, record := range page.Records {
		if record.Time.Time.Before(s.Since) || record.Time.After(s.Until) ||
			(!holds(record.By, s.By) && !holds(record.RequestedBy, s.By)) {
			continue
		}
		entry := Entry{Namespace: page.Namespace, Workspace: page.Workspace, Record: record}
		if s.Resource != "" {
			changes, isWhole := ChangesOf(record)
			for _, change := range changes {
				if changelist.Concerns(change, s.Resource) {
					entry.Matched = append(entry.Matched, strings.Clone(change)) // The rest need not stay in memory.
				}
			}
			if entry.Matched == nil {
				if !isWhole {
					found.Unsearchable++
				}
				continue
			}
		}
		if entry.PackedChanges = nil; changedNothing(record) {
			entry.MoreChanges = 0
		}
		entry.Changes, _ = ChangesOf(entry.Record)
		found.Entries = append(found.Entries, entry)
	}
}

// ChangesOf lists a Record's changes, and reports whether those are all. It credits an apply with none that it did
// not make.
func ChangesOf(record api.Record) (changes []string, isWhole bool) {
	if changedNothing(record) {
		return nil, true
	}
	changes, isWhole = changelist.Unpack(record.List())
	if !isApply(record) || record.ChangesMade {
		return changes, isWhole
	}
	if record.Result == api.ResultFailed {
		for i := range changes {
			changes[i] += changelist.Unconfirmed
		}
	}
	counts := cmp.Or(record.Summary, &api.PlanSummary{})
	return changes, isWhole && len(changes) >= int(counts.Create+counts.Update+counts.Replace+counts.Delete)
}

func changedNothing(record api.Record) bool {
	return isApply(record) && (record.Result == api.ResultDiscarded || record.ChangesMade && len(record.Changes) == 0)
}

var runID = regexp.MustCompile(`^r\d+-[0-9a-f]{10}$`)

// RunID is empty for a Record of no run.
func (e Entry) RunID() string { return runID.FindString(e.ID) }

func isApply(record api.Record) bool {
	return record.Action == api.ActionApply || record.Action == api.ActionDestroy
}

// Who words the person of a Record.
func (e Entry) Who() string {
	switch {
	case e.Approved && e.Operation != "":
		return "asked by " + cmp.Or(e.RequestedBy, "someone unnamed") + ", approved by " +
			cmp.Or(e.By, "someone unnamed")
	case e.Approved:
		return "approved by " + cmp.Or(e.By, "someone unnamed")
	case isApply(e.Record):
		return "automatic"
	case e.Action == api.ActionDenial || e.Action == api.ActionLoss || e.Message == FreezeEnded:
		return ""
	default:
		return cmp.Or(e.By, "unnamed")
	}
}

// What words the changes or, without any, the message.
func (e Entry) What() string {
	if e.Summary == nil || !e.Summary.HasChanges {
		return e.Message
	}
	what := e.Summary.String()
	switch {
	case changedNothing(e.Record):
		what = "changed nothing; the plan had " + what
	case e.ChangesMade:
		what = fmt.Sprintf("made or began %d; the plan had %s", len(e.Changes)+int(e.MoreChanges), what)
	case isApply(e.Record) && e.Result == api.ResultFailed:
		what = "not known; the plan had " + what
	}
	if e.Operation != "" {
		return e.Operation + ": " + what
	}
	return what
}

package comment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxNewsDetails is how many different errors a new comment quotes.
const maxNewsDetails = 5

func newsMarker(namespace string) string { return "<!-- magos-news " + namespace + " " }

// NewsNumber is the number that WriteNews gave a comment for this namespace, or zero.
func NewsNumber(body, namespace string) int32 {
	rest, isNews := strings.CutPrefix(body, newsMarker(namespace))
	digits, _, _ := strings.Cut(rest, " ")
	if number, err := strconv.ParseInt(digits, 10, 16); isNews && err == nil {
		return int32(number)
	}
	return 0
}

// TellsOfFailure is true of the odd numbers. Each even one says that the failure before it is mended.
func TellsOfFailure(number int32) bool { return number%2 == 1 }

// WriteNews makes a comment of its own, since a forge notifies nobody of an edit.
func WriteNews(r Report, number int32, limit int) string {
	isFailure := TellsOfFailure(number)
	rows := slices.DeleteFunc(slices.Clone(r.Rows),
		func(row Row) bool { return len(row.Failures) == 0 || (isFailure && !row.Failed) })
	for i := range rows {
		rows[i].Remarks = rows[i].Failures
	}
	headline := "The failure after the merge is mended."
	if isFailure {
		headline = "It is merged, and has failed to apply."
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s%d -->\n%s\n", newsMarker(r.Namespace), number, heading(headline))
	fmt.Fprintf(&out, "For namespace %s. The first comment follows the runs.\n", code(r.Namespace))
	groups := grouped(rows)
	writeTable(&out, r, groups, limit/2)
	if isFailure {
		for _, g := range groups[:min(len(groups), maxNewsDetails)] {
			out.WriteString(details(g, remarks(g[0].Remarks), (limit/2-reserve)/maxNewsDetails, true))
		}
	}
	return out.String()
}

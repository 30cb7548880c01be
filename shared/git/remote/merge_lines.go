package remote

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	maxMergedBytes = 4 << 20
	// diffPatience ends in a coarser comparison, which at worst shows a conflict.
	diffPatience = 5 * time.Second
)

// edit replaces whole lines, given by their offsets in the common text.
type edit struct {
	from, to int
	text     string
}

func editsOf(common, changed string) (edits []edit) {
	at := 0
	for _, part := range diff.DoWithTimeout(common, changed, diffPatience) {
		if part.Type == diffmatchpatch.DiffEqual {
			at += len(part.Text)
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].to != at {
			edits = append(edits, edit{from: at, to: at})
		}
		if last := &edits[len(edits)-1]; part.Type == diffmatchpatch.DiffInsert {
			last.text += part.Text
		} else {
			at += len(part.Text)
			last.to = at
		}
	}
	limit := len(common)
	for i := range slices.Backward(edits) {
		edits[i].slideDown(common, limit)
		limit = edits[i].from - 1
	}
	return edits
}

// slideDown moves an insertion or a deletion past the lines that repeat its start, as git does. Otherwise a block that
// ends like the one above it would seem to be inserted into that one.
func (e *edit) slideDown(common string, limit int) {
	for e.from == e.to || e.text == "" {
		next := common[e.to : e.to+strings.IndexByte(common[e.to:], '\n')+1]
		if next == "" || e.to+len(next) > limit || !strings.HasPrefix(cmp.Or(e.text, common[e.from:e.to]), next) {
			return
		}
		if e.text != "" {
			e.text = e.text[len(next):] + next
		}
		e.from, e.to = e.from+len(next), e.to+len(next)
	}
}

// mergeLines makes both sides' edits. As in git, two that touch are a conflict unless they are the same.
func mergeLines(common, ours, theirs string) (merged string, clean bool) {
	switch {
	case ours == theirs || common == theirs:
		return ours, true
	case common == ours:
		return theirs, true
	case max(len(common), len(ours), len(theirs)) > maxMergedBytes || strings.ContainsRune(common+ours+theirs, 0):
		return "", false
	}
	edits := append(editsOf(common, ours), editsOf(common, theirs)...)
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	at := 0
	for i, e := range slices.Compact(edits) {
		if i > 0 && e.from <= at {
			return "", false
		}
		out.WriteString(common[at:e.from] + e.text)
		at = e.to
	}
	return out.String() + common[at:], true
}

package forges

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// PipelineKind is what one of GitLab's pipelines runs for.
type PipelineKind int

// Kinds. A merge request shows one of the last two in preference to the first.
const (
	OfBranch PipelineKind = iota
	OfMergeRequest
	// OfMergedResult runs on a commit of its own, which merges the head onto the base.
	OfMergedResult
)

type pipeline struct {
	id          int
	ref, commit string
	// head is commit, but for a merged result.
	head string
	// states are those of the commit statuses, by name.
	states map[string]string
}

var statesOfGitLab = map[string]string{
	"pending": "pending", "running": "pending", "success": "success", "failed": "failure", "canceled": "error",
}

func (p *pipeline) isRunning() bool {
	for _, state := range p.states {
		if state == "running" {
			return true
		}
	}
	return false
}

func (p *pipeline) describe() fields {
	status := map[bool]string{false: "success", true: "running"}[p.isRunning()]
	return fields{"id": p.id, "project_id": 1, "ref": p.ref, "sha": p.commit, "status": status}
}

func (l *Local) addPipeline(ref, commit, head string) *pipeline {
	added := &pipeline{len(l.pipelines) + 1, ref, commit, head, map[string]string{}}
	l.pipelines = append(l.pipelines, added)
	return added
}

func (l *Local) newestPipeline(matches func(*pipeline) bool) *pipeline {
	for _, p := range slices.Backward(l.pipelines) {
		if matches(p) {
			return p
		}
	}
	return nil
}

func (p *pull) refs() string { return fmt.Sprintf("refs/merge-requests/%d/", p.number) }

// headPipeline stays that of an earlier head until the new one has any.
func (l *Local) headPipeline(of *pull) *pipeline {
	for _, v := range slices.Backward(of.versions) {
		own := l.newestPipeline(
			func(p *pipeline) bool { return p.head == v.commit && strings.HasPrefix(p.ref, of.refs()) })
		ofBranch := l.newestPipeline(func(p *pipeline) bool { return p.head == v.commit && p.ref == of.branch })
		if found := cmp.Or(own, ofBranch); found != nil {
			return found
		}
	}
	return nil
}

// StartPipeline is GitLab's own CI at a merge request's head. It leaves the merge request's time of update alone.
func (l *Local) StartPipeline(number int64, kind PipelineKind) {
	l.mutex.Lock()
	p, payload := l.pulls[number-1], fields{"object_attributes": fields{"id": 900, "iid": 900}}
	switch kind {
	case OfBranch:
		l.addPipeline(p.branch, p.head(), p.head())
	case OfMergeRequest:
		l.addPipeline(p.refs()+"head", p.head(), p.head())
	case OfMergedResult:
		l.addPipeline(p.refs()+"merge", fmt.Sprintf("%040d", len(l.pipelines)), p.head())
	}
	l.mutex.Unlock()
	if kind != OfBranch {
		payload["merge_request"] = fields{"iid": number}
	}
	l.hook("Pipeline Hook", payload)
}

// ShownStatus is the one in the pipeline that a merge request shows, or empty.
func (l *Local) ShownStatus(number int64) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, state := range cmp.Or(l.headPipeline(l.pulls[number-1]), &pipeline{}).states {
		return statesOfGitLab[state]
	}
	return ""
}

// RunningPipelines counts those that a commit status keeps from ending.
func (l *Local) RunningPipelines() int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(l.pipelines), func(p *pipeline) bool { return !p.isRunning() }))
}

// gitLabPullAlone has what a list leaves out.
func (l *Local) gitLabPullAlone(p *pull) fields {
	described := l.gitLabPull(p)
	described["detailed_merge_status"], described["blocking_discussions_resolved"] = l.gitLabMergeability(p), true
	if shown := l.headPipeline(p); shown != nil {
		described["head_pipeline"] = shown.describe()
	}
	return described
}

func (l *Local) listPipelines(r request) any {
	own := slices.DeleteFunc(newestFirst(l.pipelines),
		func(p *pipeline) bool { return p.ref != r.pull.branch && !strings.HasPrefix(p.ref, r.pull.refs()) })
	return paged(r, own, 20, (*pipeline).describe)
}

// describeCommit knows only the merged results.
func (l *Local) describeCommit(r request) any {
	merged := l.newestPipeline(
		func(p *pipeline) bool { return p.commit == r.PathValue("commit") && p.head != p.commit })
	if merged == nil {
		return http.StatusNotFound
	}
	return fields{"id": merged.commit, "parent_ids": []string{strings.Repeat("b", 40), merged.head}}
}

func (l *Local) listStatuses(r request) any {
	name := r.URL.Query().Get("name")
	if id, err := strconv.Atoi(r.URL.Query().Get("pipeline_id")); err == nil {
		p := l.pipelines[id-1]
		return paged(r, slices.Sorted(maps.Keys(p.states)), 20,
			func(name string) fields { return fields{"sha": p.commit, "name": name, "status": p.states[name]} })
	}
	having := slices.DeleteFunc(slices.Clone(l.pipelines),
		func(p *pipeline) bool { return p.commit != r.PathValue("commit") || p.states[name] == "" })
	return paged(r, having, 20, func(p *pipeline) fields {
		return fields{"sha": p.commit, "ref": p.ref, "pipeline_id": p.id, "name": name, "status": p.states[name]}
	})
}

// putPipelineStatus takes the commit's newest pipeline that fits, and otherwise makes one.
func (l *Local) putPipelineStatus(r request) any {
	commit, ref, name, state := r.PathValue("commit"), r.text("ref"), r.text("name"), r.text("state")
	id, hasID := r.sent["pipeline_id"].(float64)
	joined := l.newestPipeline(func(p *pipeline) bool {
		return p.commit == commit && (ref == "" || p.ref == ref) && (!hasID || p.id == int(id))
	})
	if joined != nil {
		ref = joined.ref
	} else if ref == "" {
		branches := strings.Fields(l.Git("branch", "--format=%(refname:short)", "--contains", commit))
		ref = append(slices.DeleteFunc(branches, func(branch string) bool { return branch == "forked" }), "")[0]
	}
	switch {
	case ref == "" || (hasID && joined == nil):
		return http.StatusNotFound
	case ref == "main" && l.ProtectsMain:
		return http.StatusForbidden
	case joined == nil:
		joined = l.addPipeline(ref, commit, commit)
	case state == "running" && joined.states[name] == state:
		return http.StatusBadRequest
	}
	if refusal, refused := l.putStatus(r, name, statesOfGitLab[state], 255).(int); refused {
		return refusal
	}
	joined.states[name] = state
	return fields{"pipeline_id": joined.id}
}

package simulation

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"
	"time"

	"github.com/magos-serverless/magos/functions/pullrequest"
	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const author, reviewer, reader, bot = "author", "reviewer", "reader", "bot"

// unfollowed is a base that no Workspace follows.
const unfollowed = "other"

// pull is a pull request on the model forge.
type pull struct {
	forgeapi.PullRequest
	// head changes the modules in changes, which were those of parent.
	changes  map[string]module
	parent   *commit
	comments []forgeapi.Comment
	reviews  []verdict
	// shown is all that the comment has said for this head, and commanded has the heads that a writer asked for.
	shown     string
	commanded map[string]bool
	// mergedHead is set at the merge, which the forge may tell of later.
	mergedHead string
	merge      *commit
	// askedHeads are those for which a writer commented "magos apply".
	askedHeads  []string
	wasUnlocked bool
	// news counts the comments on failures and their cures.
	news int32
}

// verdict is a review, with all that its giver could have seen.
type verdict struct {
	forgeapi.Review
	seen string
}

// forge is the model forge. It is nil in the schedules without pull requests.
type forge struct {
	pulls       []*pull
	byHead      map[string]pull
	lastComment int64
	statuses    map[string]api.CheckState
	// applies has the merge commits' statuses.
	applies map[string]api.CheckState
	// previewed has each head and Workspace that an engine has planned.
	previewed map[[2]string]bool
}

func userNamed(name string) forgeapi.User {
	return forgeapi.User{ID: int64(slices.Index([]string{author, reviewer, reader, bot}, name)), Name: name}
}

// mergeOf returns nil for a conflict.
func (w *world) mergeOf(base *commit, head string) *commit {
	p := w.forge.byHead[head]
	id := "m" + shorthash.Of(base.id, head)
	if known := w.git.byID[id]; known != nil {
		return known // The invariants tell commits apart by identity.
	}
	merged := &commit{id: id, head: head, base: base, modules: maps.Clone(base.modules)}
	for path, changed := range p.changes {
		if now := base.modules[path]; now != p.parent.modules[path] && now != changed {
			return nil
		}
		merged.modules[path] = changed
	}
	w.git.byID[merged.id] = merged
	return merged
}

// tree is a commit as the pullrequest function sees it. No schedule has claims, so it needs no files.
type tree struct{ *commit }

func (t tree) Digest(paths []string) (string, error) {
	if paths[0] == "." {
		return fmt.Sprint(t.modules), nil
	}
	return t.commit.Digest(paths)
}

// Open has the folders, and no files.
func (t tree) Open(name string) (fs.File, error) {
	folders := fstest.MapFS{}
	for folder := range t.modules {
		folders[folder] = &fstest.MapFile{Mode: fs.ModeDir}
	}
	return folders.Open(name)
}

func (t tree) Bundle(context.Context) ([]byte, error) { return []byte(t.id), nil }

// outside is a task's faulty connection to the forge and its repository.
type outside struct{ client }

func (o outside) Forge(context.Context, address.Forge) (forgeapi.Client, error) { return o, nil }

// call gives up, as the real client does, on a request that has not arrived in time.
func (o outside) call(do func()) error {
	began := o.now()
	switch {
	case !o.pause(o.faults.stall / 2):
		return errDead
	case o.now().Sub(began) > forgeapi.CallTimeout || o.chance(o.faults.forgeDown):
		o.logf("the forge fails")
		return pick(&o.scheduler, &forgeapi.StatusError{Status: 502},
			&forgeapi.StatusError{Status: 429, Pause: 30 * time.Second})
	}
	do()
	return nil
}

func (o outside) change(do func()) error {
	o.writes++
	err := o.call(do)
	switch {
	case err == nil && o.chance(o.faults.loseAnswer):
		return errTimeout
	case err == nil && o.chance(o.faults.crash):
		o.task.dead = true
		return errDead
	}
	return err
}

func (o outside) Refs(context.Context, remote.Remote) (refs address.Refs, _ string, err error) {
	err = o.call(func() { refs = address.Refs{branch: o.git.head.id, "refs/heads/" + unfollowed: o.git.head.id} })
	return refs, branch, err
}

func (o outside) Merge(_ context.Context, _ remote.Remote, base, head string) (_, _ pullrequest.Tree, _ error) {
	if err := o.call(func() {}); err != nil {
		return nil, nil, err
	}
	merged := o.mergeOf(o.git.byID[base], head)
	if merged == nil {
		return nil, nil, fmt.Errorf("%s: %w", repoURL, remote.ErrConflict)
	}
	return tree{commit: o.git.byID[base]}, tree{commit: merged}, nil
}

func (o outside) Fetch(context.Context, remote.Remote, string) (pullrequest.Tree, error) {
	return nil, errors.New("every Workspace here follows the base")
}

func (o outside) Recent(context.Context) (open []forgeapi.PullRequest, err error) {
	err = o.call(func() {
		for _, p := range o.forge.pulls {
			if !p.Closed {
				open = append(open, p.PullRequest)
			}
		}
	})
	return open, err
}

func (o outside) Get(_ context.Context, number int64) (found forgeapi.PullRequest, err error) {
	err = o.call(func() { found = o.forge.pulls[number-1].PullRequest })
	return found, err
}

func (o outside) Comments(_ context.Context, number int64) (comments []forgeapi.Comment, err error) {
	err = o.call(func() { comments = slices.Clone(o.forge.pulls[number-1].comments) })
	return comments, err
}

func (o outside) Reviews(_ context.Context, number int64) (reviews []forgeapi.Review, err error) {
	err = o.call(func() {
		for _, given := range o.forge.pulls[number-1].reviews {
			reviews = append(reviews, given.Review)
		}
	})
	return reviews, err
}

func (o outside) Obstacle(context.Context, int64) (string, error) { return "", o.call(func() {}) }

func (o outside) MayWrite(_ context.Context, user forgeapi.User) (bool, error) {
	return user.Name != reader, o.call(func() {})
}

func (o outside) IsSelf(_ context.Context, user forgeapi.User) (bool, error) {
	return user.Name == bot, o.call(func() {})
}

func (o outside) PutComment(_ context.Context, number, id int64, body string) (stored forgeapi.Comment, err error) {
	err = o.change(func() {
		p := o.forge.pulls[number-1]
		at := slices.IndexFunc(p.comments, func(c forgeapi.Comment) bool { return c.ID == id })
		if o.logf("comments on %d: %q", number, body); id == 0 {
			o.checkNewComment(p, body)
			at = len(p.comments)
			o.addComment(p, bot, "")
		}
		p.comments[at].Body, p.comments[at].Updated, p.shown = body, o.now(), p.shown+body
		stored = p.comments[at]
	})
	return stored, err
}

func (o outside) SetStatus(_ context.Context, status forgeapi.Status) error {
	return o.change(func() {
		o.logf("sets %s of %.4s to %s", status.Name, status.Commit, status.State)
		if status.Subject == api.OfApplies {
			o.forge.applies[status.Commit] = status.State
		} else if o.forge.statuses[status.Commit] = status.State; status.State == api.CheckSuccess {
			o.checkGreen(status.Commit)
		}
	})
}

func (w *world) addComment(p *pull, user, text string) {
	w.forge.lastComment++
	p.comments = append(p.comments, forgeapi.Comment{
		ID: w.forge.lastComment, Author: userNamed(user), Body: text, Created: w.now(), Updated: w.now(),
	})
	w.touch(p)
}

func (w *world) touch(p *pull) {
	p.UpdatedAt, p.Updated = w.now(), shorthash.Of(p.Updated)
}

// comment is the one that the product edits.
func (p *pull) comment() string {
	for _, c := range p.comments {
		if c.Author.Name == bot && comment.IsFor(c.Body, namespace) {
			return c.Body
		}
	}
	return ""
}

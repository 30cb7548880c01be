package simulation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing/fstest"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// Nothing ever connects to this address.
const (
	repoURL = "https://git.invalid/infra.git"
	branch  = "refs/heads/main"
)

var modulePaths = []string{"a", "b"}

// flaw is what is wrong with a module. The two policies are named after the flaws that they find.
type flaw string

const (
	sound      flaw = ""
	failsPlan  flaw = "fails-plan"
	failsApply flaw = "fails-apply"
	denied     flaw = "denied"
	audited    flaw = "audited"
	// emptied is a module with no resource.
	emptied flaw = "emptied"
)

// module is the content of one folder.
type module struct {
	version int
	flaw    flaw
	// root names the resources of a unit or a set's root, in any folder. needs is the folder of a unit's dependency.
	root, needs string
}

type commit struct {
	id      string
	modules map[string]module
	// head is set for the merge of a pull request that is being previewed, and base is what it is merged onto.
	head string
	base *commit
}

func (c *commit) Digest(paths []string) (string, error) {
	if paths[0] == "." {
		return c.id, nil
	}
	content := c.modules[paths[0]]
	return content.root + "@" + strconv.Itoa(content.version), nil
}

func (c *commit) folders() []string { return slices.Sorted(maps.Keys(c.modules)) }

func (c *commit) Describe() (subject, author string) { return "Change modules", "someone" }

// repository has one branch.
type repository struct {
	head    *commit
	history []*commit
	byID    map[string]*commit
}

func newRepository() repository { return repository{byID: map[string]*commit{}} }

// addCommit rewrites the modules at the given paths.
func (r *repository) addCommit(flaw flaw, paths ...string) *commit {
	return r.commitWith(func(modules map[string]module, version int) {
		for _, path := range paths {
			modules[path] = module{version, flaw, modules[path].root, modules[path].needs}
		}
	})
}

// commitWith has edit change a copy of the branch's modules. No module has had the version that it is given.
func (r *repository) commitWith(edit func(modules map[string]module, version int)) *commit {
	number := len(r.history) + 1
	c := &commit{id: fmt.Sprintf("c%03d%036d", number, 0), modules: map[string]module{}}
	if r.head != nil {
		maps.Copy(c.modules, r.head.modules)
	}
	edit(c.modules, number)
	r.history, r.byID[c.id] = append(r.history, c), c
	return c
}

// push moves the branch, and sends what the webhook function would.
func (w *world) push(c *commit) {
	w.logf("pushes %.4s %v", c.id, c.modules)
	if w.git.head = c; w.units {
		w.followDependencies()
	}
	e := event.New()
	e.SetType(events.TypePush)
	w.must(e.SetData(event.ApplicationJSON,
		events.Push{Namespace: namespace, URLs: []string{repoURL}, Refs: []string{branch}}))
	w.publish(routes.Subscribers(e), message{"push", func() event.Event { return e }})
}

// gitClient is a task's faulty connection to the repository.
type gitClient struct{ client }

func (c gitClient) Open(context.Context, remote.Remote) (reftracker.Repository, error) {
	session := &gitSession{client: c.client}
	if err := c.read(func() error { session.head = c.git.head.id; return nil }); err != nil {
		return nil, remote.ErrUnreachable
	}
	return session, nil
}

func (c gitClient) Resolve(context.Context, remote.Remote, string) (id string, _ error) {
	if err := c.read(func() error { id = c.git.head.id; return nil }); err != nil {
		return "", remote.ErrUnreachable
	}
	return id, nil
}

// Snapshot writes the modules out, for the real discovery to read.
func (c gitClient) Snapshot(ctx context.Context, from remote.Remote, revision string) (workspacesync.Snapshot, error) {
	id, err := c.Resolve(ctx, from, revision)
	if err != nil {
		return workspacesync.Snapshot{}, err
	}
	files := fstest.MapFS{}
	for folder, content := range c.git.byID[id].modules {
		files[folder+"/main.tf"] = &fstest.MapFile{
			Data: fmt.Appendf(nil, "resource \"terraform_data\" %q { input = %d }\n", content.root, content.version),
		}
	}
	return workspacesync.Snapshot{Commit: id, Files: files}, nil
}

type gitSession struct {
	client
	head string
}

func (s *gitSession) Refs() address.Refs { return address.Refs{branch: s.head, address.Head: s.head} }

func (s *gitSession) Trees(_ context.Context, commits []string) (map[string]reftracker.Tree, error) {
	trees := map[string]reftracker.Tree{}
	for _, id := range commits {
		trees[id] = s.git.byID[id]
	}
	return trees, s.read(func() error { return nil })
}

func (*gitSession) Close() {}

package simulation

import (
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/control/reftracker"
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
}

type commit struct {
	id      string
	modules map[string]module
	// head is set for the merge of a pull request that is being previewed.
	head string
}

func (c *commit) Digest(paths []string) (string, error) {
	if paths[0] == "." {
		return c.id, nil
	}
	return strconv.Itoa(c.modules[paths[0]].version), nil
}

func (c *commit) Describe() (subject, author string) { return "Change modules", "someone" }

// repository has one branch.
type repository struct {
	head    *commit
	history []*commit
	byID    map[string]*commit
}

// addCommit rewrites the modules at the given paths.
func (r *repository) addCommit(flaw flaw, paths ...string) *commit {
	number := len(r.history) + 1
	c := &commit{id: fmt.Sprintf("c%03d%036d", number, 0), modules: map[string]module{}}
	if r.head != nil {
		maps.Copy(c.modules, r.head.modules)
	}
	for _, path := range paths {
		c.modules[path] = module{number, flaw}
	}
	r.history, r.byID[c.id] = append(r.history, c), c
	return c
}

// push moves the branch, and sends what the webhook function would.
func (w *world) push(c *commit) {
	w.logf("pushes %.4s %v", c.id, c.modules)
	w.git.head = c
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

type gitSession struct {
	client
	head string
}

func (s *gitSession) Refs() address.Refs { return address.Refs{branch: s.head} }

func (s *gitSession) Trees(_ context.Context, commits []string) (map[string]reftracker.Tree, error) {
	trees := map[string]reftracker.Tree{}
	for _, id := range commits {
		trees[id] = s.git.byID[id]
	}
	return trees, s.read(func() error { return nil })
}

func (*gitSession) Close() {}

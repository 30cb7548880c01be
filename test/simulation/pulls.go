package simulation

import (
	"errors"
	"fmt"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// installWithForge leaves two Workspaces at rest, whose repository has a forge.
func (w *world) installWithForge() {
	w.forge = &forge{
		byHead: map[string]pull{}, statuses: map[string]api.CheckState{}, applies: map[string]api.CheckState{},
		previewed: map[[2]string]bool{},
	}
	net, app := newMember("net", -1), newMember(pick(&w.scheduler, "app", "web"), -1)
	net.gated, app.gated, app.path = w.chance(0.7), w.chance(0.7), pick(&w.scheduler, modulePaths...)
	if w.chance(0.5) {
		app.producer = net
	}
	w.settings.MaxRunners = pick[int32](&w.scheduler, 0, 0, 1, 2)
	secret := &corev1.Secret{ObjectMeta: named("forge"), Data: map[string][]byte{
		"url": []byte("https://git.invalid"), "type": []byte("gitea"), "token": []byte("token"),
	}}
	secret.Labels = map[string]string{api.LabelSecretType: api.SecretTypeForge}
	w.create(secret)
	w.create(&corev1.Secret{ObjectMeta: named(names.ReviewKey)}) // The function would make one at random.
	w.install(fleet{members: []*member{net, app}, adopting: true})
	w.runFor(2 * time.Minute)
}

// pullRules let previews read the Secret, so that they are the plans which the merges lead to.
func pullRules() *api.PullRequests {
	return &api.PullRequests{
		ApproveByReview: true,
		Secrets:         []api.SecretReplacement{{NameRef: api.NameRef{Name: secretName}, ReplaceWith: secretName}},
	}
}

// simulatePulls is simulate for people who work through pull requests.
func simulatePulls(seed uint64, removed sabotage, tracing bool) *world {
	w := newWorld(seed, tracing)
	defer w.close()
	w.sabotage = removed
	w.installWithForge()

	w.faults, w.actor = randomFaults(&w.scheduler), "user"
	w.faults.forgeDown = pick(&w.scheduler, 0, 0, 0.05, 0.3)
	w.logf("THE FAULTS START %+v", w.faults)
	for range 1 + w.IntN(2) {
		w.after(w.upTo(time.Minute), "user", w.playPull)
	}
	w.runFor(15 * time.Minute)
	w.faults, w.actor = faults{}, "user"
	w.logf("THE FAULTS STOP")
	w.mend()
	w.settle()
	return w
}

var pullActions = []func(*world, *pull){
	(*world).pushToPull, (*world).pushToPull,
	func(w *world, p *pull) { w.command(p, pick(&w.scheduler, reviewer, reviewer, reader)) },
	func(w *world, p *pull) { w.approve(p, reviewer) },
	func(w *world, p *pull) { w.approve(p, pick(&w.scheduler, reviewer, author, reader)) },
	func(_ *world, p *pull) {
		for i := range p.reviews {
			p.reviews[i].Approves = false
		}
	},
	func(w *world, _ *pull) { w.push(w.git.addCommit(sound, pick(&w.scheduler, modulePaths...))) },
	func(w *world, _ *pull) { w.push(w.git.addCommit(sound)) },
	func(w *world, _ *pull) { w.rotate() },
	func(w *world, _ *pull) { w.review(pick(&w.scheduler, w.members...), true) },
	func(w *world, p *pull) {
		p.Closed = !p.Closed
		w.announcePull(p)
	},
	func(w *world, _ *pull) { w.changeDefaults(w.members[0]) },
	(*world).retarget, (*world).openTwin,
}

func (w *world) retarget(p *pull) {
	if !p.Closed {
		p.Base = map[string]string{"main": unfollowed, unfollowed: "main"}[p.Base]
		w.announcePull(p)
	}
}

// openTwin proposes the same commit from a fork. Nobody asks for its plan, so its verdict is mostly another.
func (w *world) openTwin(of *pull) {
	p := &pull{commanded: map[string]bool{}, parent: of.parent, changes: of.changes}
	p.Number, p.Base, p.Author, p.Fork, p.Head = int64(len(w.forge.pulls)+1), "main", reader, true, of.Head
	w.forge.pulls = append(w.forge.pulls, p)
	w.announcePull(p)
	if w.chance(0.5) {
		w.after(w.upTo(3*time.Minute), "user", func() {
			p.Closed = true
			w.announcePull(p)
		})
	}
}

func (w *world) openPull() *pull {
	p := &pull{commanded: map[string]bool{}, parent: w.git.head}
	p.Number, p.Base, p.Author, p.Fork = int64(len(w.forge.pulls)+1), "main", author, w.chance(0.2)
	p.URL = fmt.Sprint("https://git.invalid/pulls/", p.Number)
	w.forge.pulls = append(w.forge.pulls, p)
	w.pushToPull(p)
	return p
}

// playPull opens a pull request and sets its course, which ends within 14 minutes.
func (w *world) playPull() {
	p := w.openPull()
	var span time.Duration
	later := func(limit time.Duration, act func(*world, *pull)) {
		span += w.upTo(limit)
		w.after(span, "user", func() {
			if p.mergedHead == "" {
				act(w, p)
			}
		})
	}
	for range w.IntN(5) {
		later(pick(&w.scheduler, 10*time.Second, 2*time.Minute), pick(&w.scheduler, pullActions...))
	}
	if w.chance(0.3) { // This reviewer waits for nothing.
		later(time.Minute, func(w *world, p *pull) { w.approve(p, reviewer) })
		later(time.Minute, (*world).mergePull)
	} else if w.chance(0.7) {
		later(time.Minute, (*world).reviewOnceGreen)
	}
}

func (w *world) reviewOnceGreen(p *pull) {
	switch {
	case w.elapsed > 15*time.Minute || p.mergedHead != "":
	case w.forge.statuses[p.Head] != api.CheckSuccess:
		w.after(20*time.Second, "user", func() { w.reviewOnceGreen(p) })
	default:
		w.approve(p, reviewer)
		if w.chance(0.3) {
			pick(&w.scheduler, pullActions...)(w, p)
		}
		w.after(w.upTo(time.Minute), "user", func() { w.mergePull(p) })
	}
}

func (w *world) announcePull(p *pull) {
	w.touch(p)
	w.logf("pull request %d is at %.4s %v, closed: %t", p.Number, p.Head, p.changes, p.Closed)
	e := event.New()
	e.SetType(events.TypePullRequest)
	w.must(e.SetData(event.ApplicationJSON,
		events.PullRequest{Namespace: namespace, URLs: []string{repoURL}, Number: p.Number}))
	w.publish(routes.Subscribers(e), message{fmt.Sprint("pull request ", p.Number), func() event.Event { return e }})
}

func (w *world) pushToPull(p *pull) {
	if p.Closed {
		return
	}
	version := 100 + len(w.forge.byHead)
	p.Head, p.changes, p.shown = fmt.Sprintf("a%03d%036d", version, 0), map[string]module{}, ""
	for _, path := range pick(&w.scheduler, modulePaths[:1], modulePaths[:1], modulePaths[1:], nil) {
		p.changes[path] = module{version: version,
			flaw: pick(&w.scheduler, sound, sound, sound, sound, failsPlan, emptied)}
		if w.appliesEarly && w.chance(0.8) {
			p.changes[path] = module{version: version, flaw: pick(&w.scheduler, sound, sound, sound, failsApply)}
		}
	}
	if w.chance(0.5) {
		p.parent = w.git.head
	}
	w.forge.byHead[p.Head] = *p
	w.announcePull(p)
}

func (w *world) command(p *pull, user string) {
	w.logf("%s says magos plan", user)
	w.addComment(p, user, "magos plan")
	p.commanded[p.Head] = p.commanded[p.Head] || user != reader
	w.announcePull(p)
}

func (w *world) approve(p *pull, user string) {
	w.logf("%s approves %.4s", user, p.Head)
	p.reviews = append(p.reviews,
		verdict{forgeapi.Review{Author: userNamed(user), Approves: true, Commit: p.Head, Time: w.now()}, p.shown})
	w.announcePull(p)
}

// mergePull has the forge say so only a while after the base has moved.
func (w *world) mergePull(p *pull) {
	merged := w.mergeOf(w.git.head, p.Head)
	if p.Closed || merged == nil || p.Base == unfollowed {
		return
	}
	c, at := w.git.addCommit(sound), w.now()
	c.modules = merged.modules
	w.push(c)
	p.mergedHead, p.merge = p.Head, c
	w.after(pick(&w.scheduler, 0, 0, w.upTo(30*time.Second)), "forge", func() {
		p.Closed, p.MergedAt, p.MergeCommit = true, at, c.id
		w.announcePull(p)
	})
}

// planText is how a model plan reads in the comment.
func planText(m *member, wanted deployment) string {
	return fmt.Sprintf("%s goes from %v to %v, drifted: %t.", m.name, m.deployed, wanted, m.drifted)
}

// preview is the model engine's plan for a pull request.
func (r *runner) preview() error {
	spec, status, m := &r.run.Spec, &r.run.Status, r.member
	id, err := artifact.Read(r.ctx, r.api, namespace, artifact.Source, spec.Preview.Source)
	if err != nil {
		return errors.Join(err, errNoVerdict)
	}
	merged, path := r.git.byID[string(id)], spec.WorkspaceSpec.Source.Path
	if p := r.forge.byHead[merged.head]; p.Fork && !p.commanded[merged.head] {
		r.violate(forkWaits, "%s is planned for commit %.4s", m.name, merged.head)
	}
	wanted := deployment{merged.modules[path], r.pod.secret, m.size, r.pod.input}
	text := planText(m, wanted)
	status.Summary = &api.PlanSummary{HasChanges: wanted != m.deployed || m.drifted, Update: 1, Digest: text}
	status.Warnings, status.ChangesDigest, status.Watch = []string{text}, shorthash.Of(text),
		&api.Watch{Paths: []string{path}}
	status.Watch.Digest, _ = merged.Digest(status.Watch.Paths)
	changesOutput := wanted.output() != m.deployed.output()
	r.logf("previews %s", text)
	if !r.task.sleep(r.upTo(longestEngine)) || r.pod.signalled {
		return errNoVerdict
	}
	if r.forge.previewed[[2]string{merged.head, m.name}] = true; wanted.module.flaw == failsPlan {
		return errors.New("the module is invalid")
	}
	if !changesOutput {
		return nil
	}
	status.PlannedOutputs = []api.PlannedOutput{{Output: api.Output{Name: outputName, Digest: spec.ID}}}
	planned := &corev1.Secret{ObjectMeta: named(names.PlannedOutputs(r.run.Name)),
		Data: map[string][]byte{outputName: []byte(wanted.output())}}
	planned.OwnerReferences, planned.Labels = kube.OwnedBy(r.run), names.RunLabels(m.name, spec.ID)
	return kube.IgnoreExists(r.Create(r.ctx, planned))
}

// askAgainForLostPreviews is what the comment tells a person to do when the cluster, and not the code, failed.
func (w *world) askAgainForLostPreviews() {
	for _, obj := range w.api.All("Preview") {
		preview := obj.(*api.Preview)
		pr, _ := w.api.Peek("PullRequest", namespace, preview.Spec.PullRequest).(*api.PullRequest)
		if reason := preview.Status.Reason; pr != nil && pr.Status.AtRest &&
			(reason == api.ReasonInterrupted || reason == api.ReasonPodConfigMissing) {
			w.command(w.forge.pulls[pr.Spec.Number-1], reviewer)
		}
	}
}

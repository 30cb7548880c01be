package simulation

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const setName = "live"

// workspaceSet is what people know of the set and its repository.
type workspaceSet struct {
	template api.WorkspaceSpec
	// reusesFolders lets a root go to a folder that another has had.
	reusesFolders bool
	// formerRoot has the last root of each folder that has had one, and lastFolder the reverse.
	formerRoot, lastFolder map[string]string
	// removed is how each root was when it was last taken out of the repository.
	removed map[string]module
	// byName has the member whose state each Workspace has, or had when it went.
	byName map[string]*member
	// doomed has the Workspaces that a person has asked to destroy.
	doomed map[types.UID]bool
}

// simulateSets is simulate for a WorkspaceSet, whose members the real claim function makes.
func simulateSets(seed uint64, removed sabotage, tracing bool) *world {
	w := newWorld(seed, tracing)
	defer w.close()
	w.sabotage = removed
	w.installSet(seed%2 == 0, seed%3 == 0)
	w.runFor(10*time.Second + w.upTo(3*time.Minute))
	w.amidFaults(func() {
		w.workBy(append(w.someOf(setActions),
			(*world).removeRoot, (*world).restoreRoot, (*world).settleRemoval))
	})
	w.mend()
	w.settle()
	return w
}

func (w *world) installSet(reusesFolders, adopts bool) {
	w.set = &workspaceSet{
		template: api.WorkspaceSpec{
			ProjectRef: api.NameRef{Name: mainProject}, AutoApply: new(w.chance(0.85)), Policy: api.PolicyFullControl,
			DeletionPolicy: pick(&w.scheduler, api.DeletionRetain, api.DeletionDestroy),
			Terraform:      api.Terraform{Engine: api.EngineOpenTofu, Version: "1.11.5"},
			Values:         w.valuesOf(newMember("", -1)),
		},
		reusesFolders: reusesFolders,
		formerRoot:    map[string]string{}, lastFolder: map[string]string{}, removed: map[string]module{},
		byName: map[string]*member{}, doomed: map[types.UID]bool{},
	}
	w.git = newRepository()
	w.install(fleet{})
	w.ensureProject(mainProject)
	for range pick(&w.scheduler, 1, 2, 2, 3) {
		w.addRoot(nil)
	}
	if adopts {
		for _, folder := range w.git.head.folders() {
			byHand := &api.Workspace{ObjectMeta: named("own-" + folder), Spec: *w.set.template.DeepCopy()}
			byHand.Spec.Source = api.Source{RepoURL: repoURL, TargetRevision: "main", Path: folder}
			if folder == "f1" { // As the override below has it, or the set would not adopt it.
				byHand.Spec.Annotations = map[string]string{"team": "odd"}
			}
			w.create(byHand)
		}
		w.runFor(w.upTo(time.Minute))
	}
	template, _ := json.Marshal(w.set.template) // A spec always encodes.
	w.create(&api.WorkspaceSet{ObjectMeta: named(setName), Spec: api.WorkspaceSetSpec{
		RepoURL: repoURL, TargetRevision: "main", AllowEmpty: true,
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{Raw: template}},
		// Roots move into these folders and out of them.
		Overrides: []api.RootOverride{{Paths: []string{"f[135]"}, Template: &api.PartialTemplate{
			Metadata: api.TemplateMetadata{Labels: map[string]string{"team": "odd"}},
			Spec:     &runtime.RawExtension{Raw: []byte(`{"annotations": {"team": "odd"}}`)},
		}}},
	}})
}

var setActions = []func(*world, *member){
	(*world).addRoot,
	(*world).moveRoot,
	(*world).moveRoot,
	(*world).swapRoots,
	func(w *world, m *member) { w.editRoot(m, sound) },
	func(w *world, m *member) { w.editRoot(m, pick(&w.scheduler, failsPlan, failsApply)) },
	func(w *world, _ *member) { w.push(pick(&w.scheduler, w.git.history...)) },
	(*world).toggleSuspension,
	(*world).requestRun,
	(*world).drift,
	func(w *world, m *member) { // The root goes while its member is suspended.
		w.edit(m, func(ws *api.Workspace) { ws.Spec.Suspend = true })
		w.removeRoot(m)
	},
	func(w *world, m *member) {
		if w.set.template.DeletionPolicy == api.DeletionRetain { // Otherwise this person would be asking for a destroy.
			w.delete(m)
		}
	},
}

func (w *world) addRoot(*member) {
	w.push(w.git.commitWith(func(modules map[string]module, version int) {
		root := module{version: version, root: "r" + strconv.Itoa(version)}
		w.place(modules, root, w.freeFolder(modules, root.root))
	}))
}

func (w *world) editRoot(m *member, flaw flaw) {
	if _, present := w.git.head.modules[m.path]; present {
		w.push(w.git.addCommit(flaw, m.path))
	}
}

func (w *world) removeRoot(m *member) {
	if root, present := w.git.head.modules[m.path]; present {
		w.set.removed[root.root] = root
		w.push(w.git.commitWith(func(modules map[string]module, _ int) { delete(modules, m.path) }))
	}
}

// settleRemoval does what magos destroy or magos forget does, if the member is listed as removed.
func (w *world) settleRemoval(m *member) {
	if !w.alive(m) || !w.workspace(m.name).IsRemoved() {
		return
	}
	if w.workspace(m.name).Status.LastSuccess != nil && w.chance(0.5) {
		w.set.doomed[w.workspace(m.name).UID] = true
		w.annotate(m, api.AnnotationRemoval, api.RemovalDestroy)
		w.edit(m, func(ws *api.Workspace) { ws.Spec.DeletionPolicy = api.DeletionDestroy })
	}
	w.delete(m)
}

// moveRoot may edit the root in the same commit.
func (w *world) moveRoot(m *member) {
	if root, present := w.git.head.modules[m.path]; present {
		w.push(w.git.commitWith(func(modules map[string]module, version int) {
			root.version = pick(&w.scheduler, root.version, version)
			w.place(modules, root, w.freeFolder(modules, root.root))
			delete(modules, m.path)
		}))
	}
}

func (w *world) swapRoots(m *member) {
	other := pick(&w.scheduler, w.members...)
	ours, theirs := w.git.head.modules[m.path], w.git.head.modules[other.path]
	if w.set.reusesFolders && ours.root != "" && theirs.root != "" {
		w.push(w.git.commitWith(func(modules map[string]module, _ int) {
			w.place(modules, ours, other.path)
			w.place(modules, theirs, m.path)
		}))
	}
}

// restoreRoot brings a removed root back, most often to the folder that it had.
func (w *world) restoreRoot(*member) {
	absent := maps.Clone(w.set.removed)
	for _, present := range w.git.head.modules {
		delete(absent, present.root)
	}
	if len(absent) == 0 {
		return
	}
	root := absent[pick(&w.scheduler, slices.Sorted(maps.Keys(absent))...)]
	w.push(w.git.commitWith(func(modules map[string]module, _ int) {
		folder := w.set.lastFolder[root.root]
		if _, taken := modules[folder]; taken || w.chance(0.3) {
			folder = w.freeFolder(modules, root.root)
		}
		w.place(modules, root, folder)
	}))
}

// tellMovesApart does as the set advises where people have approved one root into two states, and it then moves.
func (w *world) tellMovesApart() {
	if w.set == nil {
		return
	}
	says := w.api.Peek("WorkspaceSet", namespace, setName).(*api.WorkspaceSet).Status.Message
	for _, kept := range w.members {
		for _, other := range w.members {
			isNamed := strings.Contains(says, "whether this is "+kept.name+" or "+other.name+" moved")
			if isNamed && kept.deployed.module.root == other.deployed.module.root && w.alive(other) {
				w.edit(other, func(ws *api.Workspace) { ws.Spec.DeletionPolicy = api.DeletionRetain })
				w.delete(other)
			}
		}
	}
}

// freeFolder is a new one, or one that is empty now and that people would give this root.
func (w *world) freeFolder(modules map[string]module, root string) string {
	choices := []string{"f" + strconv.Itoa(len(w.set.formerRoot))}
	for _, folder := range slices.Sorted(maps.Keys(w.set.formerRoot)) {
		if _, taken := modules[folder]; !taken && (w.set.reusesFolders || w.set.formerRoot[folder] == root) {
			choices = append(choices, folder)
		}
	}
	return pick(&w.scheduler, choices...)
}

func (w *world) place(modules map[string]module, root module, folder string) {
	modules[folder], w.set.formerRoot[folder], w.set.lastFolder[root.root] = root, root.root, folder
}

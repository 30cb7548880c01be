package operate

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/spreadsheet"
)

// maxOtherManagers is how many a resource names.
const maxOtherManagers = 10

// ResourceSearch chooses resources. Its zero value takes all.
type ResourceSearch struct {
	// Text is words, each of which must be part of the address, the ID, the ARN or the name, in any case.
	Text string
	// OnlyTwice keeps those that more than one Workspace manages.
	OnlyTwice bool
	// Limit keeps only the first.
	Limit int
}

// OwnedResource is a resource and whose it is.
type OwnedResource struct {
	Place
	inventory.Resource
	// OnlyObserved is true when its Workspace reads the state, and changes nothing.
	OnlyObserved bool `json:"onlyObserved,omitempty"`
	// AlsoManagedBy are the first others that manage the same object, among the Workspaces that were read.
	AlsoManagedBy []Manager `json:"alsoManagedBy,omitempty"`
}

// Manager is a Workspace, and its address for an object.
type Manager struct {
	Place
	Address string `json:"address"`
}

// FoundResources is a search's result.
type FoundResources struct {
	// Resources come by Workspace and address, but those whose ID, ARN, name or address is the whole text come first.
	Resources []OwnedResource `json:"resources"`
	// Matches counts them without the limit, and Twice those of them that another Workspace manages too.
	Matches int `json:"matches"`
	Twice   int `json:"managedTwice"`
	// Withheld counts the resources, matching or not, that have an identifier which no search can find.
	Withheld int   `json:"withheld"`
	Gaps     []Gap `json:"gaps,omitempty"`
}

// scanned is what a search keeps of one Inventory, so that it never holds the whole fleet's resources.
type scanned struct {
	Stock
	// objects has a hash for each resource, which is zero where it cannot be told from others.
	objects      []uint64
	exact, loose []int
	withheld     int
	why          string
	unpacked     []inventory.Resource
}

// instance is one resource of an Inventory.
type instance struct {
	*scanned
	index int
}

// Among searches the Inventories.
func (s ResourceSearch) Among(ctx context.Context, stocks []Stock) (FoundResources, error) {
	all, seed := make([]scanned, len(stocks)), maphash.MakeSeed()
	for i := range stocks {
		all[i].Stock = stocks[i]
	}
	err := parallel.ForEach(ctx, all, func(one *scanned) error {
		if ctx.Err() == nil {
			one.scan(s.Text, seed)
		}
		return ctx.Err()
	})
	if err != nil {
		return FoundResources{}, err
	}
	found, shared := FoundResources{Resources: []OwnedResource{}}, sharedObjects(all)
	for _, exact := range []bool{true, false} {
		for i := range all {
			one, matches := &all[i], all[i].loose
			if exact {
				matches = one.exact
			}
			for _, index := range matches {
				found.take(s, instance{one, index}, shared[one.objects[index]])
			}
			one.unpacked = nil
		}
	}
	for _, one := range all {
		if found.Withheld += one.withheld; one.why != "" {
			found.Gaps = append(found.Gaps, Gap{one.place(), one.why})
		}
	}
	return found, nil
}

func (s *scanned) scan(text string, seed maphash.Seed) {
	if s.why = s.gap(); s.Inventory == nil {
		return
	}
	list, words := s.Inventory.Resources, explain.SearchFor(text)
	resources, err := inventory.UnpackResources(list)
	if err != nil {
		s.why = fmt.Sprintf("Its next run will mend this: %v.", err)
	} else if list.Omitted > 0 {
		s.why = fmt.Sprintf("%d of its %d resources are left out for size.", list.Omitted, list.Count)
	}
	s.objects, text = make([]uint64, len(resources)), strings.TrimSpace(text)
	manages := s.manages()
	for i, r := range resources {
		if object := r.Object(); object != "" && manages {
			s.objects[i] = maphash.String(seed, object)
		}
		if r.Withheld {
			s.withheld++
		}
		switch fields := []string{r.Address, r.ID, r.ARN, r.Name}; {
		case !words.Finds(fields...):
		case text != "" && slices.ContainsFunc(fields, func(f string) bool { return strings.EqualFold(f, text) }):
			s.exact = append(s.exact, i)
		default:
			s.loose = append(s.loose, i)
		}
	}
}

// sharedObjects finds those that are in more than one Workspace, with one instance from each of the first.
func sharedObjects(all []scanned) map[uint64][]instance {
	first, shared := map[uint64]instance{}, map[uint64][]instance{}
	for i := range all {
		one := &all[i]
		for index, object := range one.objects {
			earlier, isKnown := first[object]
			switch others := shared[object]; {
			case object == 0:
			case !isKnown:
				first[object] = instance{one, index}
			case earlier.scanned == one || len(others) > maxOtherManagers:
			case len(others) == 0:
				shared[object] = []instance{earlier, {one, index}}
			case others[len(others)-1].scanned != one:
				shared[object] = append(others, instance{one, index})
			}
		}
	}
	return shared
}

func (i instance) resource() inventory.Resource {
	if i.unpacked == nil {
		i.unpacked, _ = inventory.UnpackResources(i.Inventory.Resources) // The scan has read it.
	}
	r := i.unpacked[i.index]
	for _, field := range []*string{&r.Address, &r.Type, &r.ID, &r.ARN, &r.Name} {
		*field = strings.Clone(*field) // Each would keep the whole list in memory.
	}
	return r
}

func (f *FoundResources) take(search ResourceSearch, match instance, managers []instance) {
	if len(managers) > 0 {
		f.Twice++
	} else if search.OnlyTwice {
		return
	}
	if f.Matches++; search.Limit > 0 && f.Matches > search.Limit {
		return
	}
	owned := OwnedResource{Place: match.place(), Resource: match.resource(), OnlyObserved: !match.manages()}
	for _, other := range managers {
		if other.scanned != match.scanned && len(owned.AlsoManagedBy) < maxOtherManagers {
			owned.AlsoManagedBy = append(owned.AlsoManagedBy, Manager{other.place(), other.resource().Address})
		}
	}
	f.Resources = append(f.Resources, owned)
}

// WithheldNote is for a search that found nothing. It is empty when no identifier is withheld.
func (f FoundResources) WithheldNote() string {
	if f.Withheld == 0 {
		return ""
	}
	return fmt.Sprintf("Identifiers that are or may be secret are not stored, which concerns %d of the resources.",
		f.Withheld)
}

// WriteCSV writes the resources for a spreadsheet.
func (f FoundResources) WriteCSV(w io.Writer) error {
	rows := [][]string{
		{"namespace", "workspace", "address", "type", "id", "arn", "name", "withheld", "onlyObserved", "alsoManagedBy"},
	}
	for _, r := range f.Resources {
		var others []string
		for _, other := range r.AlsoManagedBy {
			others = append(others, other.String()+" "+other.Address)
		}
		rows = append(rows, []string{
			r.Namespace, r.Workspace, r.Address, r.Type, r.ID, r.ARN, r.Name, strconv.FormatBool(r.Withheld),
			strconv.FormatBool(r.OnlyObserved), strings.Join(others, "\n"),
		})
	}
	return spreadsheet.Write(w, rows)
}

// ComponentKinds are by the word that people ask for them with.
var ComponentKinds = map[string]api.ComponentKind{
	"providers": api.ComponentProvider, "modules": api.ComponentModule, "engines": api.ComponentEngine,
}

// UsedComponent is one version, and who uses it.
type UsedComponent struct {
	api.Component
	UsedBy []Place `json:"usedBy"`
}

// FoundComponents is a search's result.
type FoundComponents struct {
	// Components come by name, and the newest version first.
	Components []UsedComponent `json:"components"`
	Gaps       []Gap           `json:"gaps,omitempty"`
}

// FindComponents takes those of one kind whose name and version hold all the words of text.
func FindComponents(stocks []Stock, kind api.ComponentKind, text string) FoundComponents {
	found, users := FoundComponents{Components: []UsedComponent{}}, map[api.Component][]Place{}
	words := explain.SearchFor(text)
	for _, stock := range stocks {
		if stock.Inventory == nil {
			found.Gaps = append(found.Gaps, Gap{stock.place(), "No run has listed what it uses yet."})
			continue
		}
		if omitted := stock.Inventory.OmittedComponents; omitted > 0 {
			found.Gaps = append(found.Gaps,
				Gap{stock.place(), fmt.Sprintf("%d of its modules and providers are left out for size.", omitted)})
		}
		for _, component := range stock.Inventory.Components {
			if component.Kind == kind && words.Finds(component.Name, component.Version) {
				users[component] = append(users[component], stock.place())
			}
		}
	}
	for component, places := range users {
		found.Components = append(found.Components, UsedComponent{component, places})
	}
	slices.SortFunc(found.Components, func(a, b UsedComponent) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), compareVersions(b.Version, a.Version))
	})
	return found
}

// compareVersions puts a branch, a commit or no version below any release.
func compareVersions(a, b string) int {
	first, firstErr := version.NewVersion(a)
	second, secondErr := version.NewVersion(b)
	switch {
	case firstErr == nil && secondErr == nil:
		return cmp.Or(first.Compare(second), cmp.Compare(a, b))
	case firstErr == nil:
		return 1
	case secondErr == nil:
		return -1
	default:
		return cmp.Compare(a, b)
	}
}

// WriteCSV writes a row for each use, so that a spreadsheet can filter by either side.
func (f FoundComponents) WriteCSV(w io.Writer) error {
	rows := [][]string{{"kind", "name", "version", "namespace", "workspace"}}
	for _, c := range f.Components {
		for _, user := range c.UsedBy {
			rows = append(rows, []string{string(c.Kind), c.Name, c.Version, user.Namespace, user.Workspace})
		}
	}
	return spreadsheet.Write(w, rows)
}

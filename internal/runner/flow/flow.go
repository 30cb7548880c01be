// Package flow follows a value through a configuration, without evaluating anything. It errs towards too many ways.
package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Addresses of what is no resource, and can hold a value all the same.
const (
	// OutputPrefix begins the address of a root module's output, whose one attribute is OutputValue.
	OutputPrefix = "output."
	OutputValue  = "value"
	// Encryption stands for the state's own encryption.
	Encryption = "terraform.encryption"
	// Anything stands for every resource of a configuration that could not be read.
	Anything = "*"
)

// Sink is an argument that a value may reach.
type Sink struct {
	// Resource is an address without instance keys.
	Resource string `json:"resource"`
	// Path leads through nested blocks to the argument, with dots between the names.
	Path string `json:"path,omitempty"`
	// Ignored is true when no update takes the argument from the configuration.
	Ignored bool `json:"ignored,omitempty"`
}

// WriteOnly returns the part of the path up to a write-only argument or block, or nothing.
func (s Sink) WriteOnly() string {
	if at := strings.Index(s.Path+".", "_wo."); at >= 0 {
		return s.Path[:at+len("_wo")]
	}
	return ""
}

// Blind reports an argument whose new value makes no plan by itself.
func (s Sink) Blind() bool { return s.Ignored || s.WriteOnly() != "" }

// CompareSinks orders Sinks.
func CompareSinks(a, b Sink) int {
	return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Path, b.Path))
}

// Source says how a value enters a configuration.
type Source struct {
	// Variables are the root module's, each perhaps with a path into it, as in database.password.
	Variables []string
	// Mentions are texts by which an expression could get at it, such as a file's path.
	Mentions []string
	// InFile is true when reading a file may give it, and InPod when any program that the engine starts may.
	InFile, InPod bool
}

// rule says that what an expression refers to flows to its target.
type rule struct {
	// target and refs are names with dots, each after its module's address and a bar.
	target string
	refs   []string
	text   string
	// readsFile and runsProgram are ways in that need no reference.
	readsFile, runsProgram bool
	// owner is the name of the managed resource whose argument this is.
	owner string
	sink  *Sink
}

// Graph is a configuration with all its modules.
type Graph struct {
	rules  []rule
	opaque bool
}

// Reach lists the arguments that a value may reach.
func (g *Graph) Reach(source Source) (sinks []Sink) {
	if g.opaque {
		if len(source.Variables) == 0 && !source.InFile && !source.InPod {
			return nil
		}
		return []Sink{{Resource: Anything, Ignored: true}}
	}
	// What a resource computes may come from the value too. An ordinary argument that takes it is planned again when it
	// changes, so only the blind ones count, or every user of an ID would.
	direct, computed := g.spread(source, false), g.spread(source, true)
	for i, rule := range g.rules {
		if rule.sink != nil && (direct[i] || (computed[i] && (rule.sink.Blind() || isOutput(rule.sink)))) {
			sinks = append(sinks, *rule.sink)
		}
	}
	slices.SortFunc(sinks, CompareSinks)
	return slices.Compact(sinks)
}

func isOutput(sink *Sink) bool { return strings.HasPrefix(sink.Resource, OutputPrefix) }

// spread says of each rule whether the value reaches it.
func (g *Graph) spread(source Source, throughComputed bool) []bool {
	reached, tainted := make([]bool, len(g.rules)), names{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, variable := range source.Variables {
		tainted.add("|var." + variable)
	}
	take := func(i int) {
		reached[i] = true
		rule := g.rules[i]
		if tainted.add(rule.target); throughComputed && rule.owner != "" && rule.sink.WriteOnly() == "" {
			tainted.resources[rule.owner] = true
		}
	}
	for i, rule := range g.rules {
		if (source.InFile && rule.readsFile) || (source.InPod && rule.runsProgram) ||
			slices.ContainsFunc(source.Mentions, func(text string) bool { return Mentions(rule.text, text) > 0 }) {
			take(i)
		}
	}
	for grew := true; grew; {
		grew = false
		for i, rule := range g.rules {
			if !reached[i] && slices.ContainsFunc(rule.refs, tainted.overlaps) {
				take(i)
				grew = true
			}
		}
	}
	return reached
}

// names is a set in which a name overlaps its own parts, and all that it is a part of.
type names struct {
	whole, partly map[string]bool
	// resources overlap in all but the attributes that only identify them.
	resources map[string]bool
}

var identity = regexp.MustCompile(`^\.(\w+_)?(id|arn|name|self_link|address|endpoint|port)(\.|$)`)

func (n names) add(name string) {
	n.whole[name] = name != ""
	for at, char := range name {
		if char == '.' {
			n.partly[name[:at]] = true
		}
	}
}

func (n names) overlaps(name string) bool {
	for at, char := range name + "." {
		if char == '.' && (n.whole[name[:at]] || (n.resources[name[:at]] && !identity.MatchString(name[at:]))) {
			return true
		}
	}
	return n.partly[name]
}

// Mentions counts where a text has another that is not just part of a longer word.
func Mentions(text, word string) (count int) {
	isWordByte := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || (text[at] >= '0' && text[at] <= '9') ||
			(text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z'))
	}
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		if from += at + len(word); !isWordByte(from-len(word)-1) && !isWordByte(from) {
			count++
		}
	}
	return count
}

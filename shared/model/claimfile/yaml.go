package claimfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const noBreakSpace = "\u00a0"

var (
	// The parser refuses this directive. It is only asked for structure, which 1.1 and 1.2 share.
	versionDirective = regexp.MustCompile(`(?m)^(\x{FEFF}?%YAML[ \t]+1\.)2`)
	syntaxFault      = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// fault is an error with a place.
type fault struct {
	at      Position
	message string
}

func (f *fault) Error() string { return f.at.String() + ": " + f.message }

func faultAt(at Position, format string, args ...any) *fault {
	return &fault{at, fmt.Sprintf(format, args...)}
}

// parseDocuments returns the root of each document, with aliases not yet expanded.
func parseDocuments(file string, data []byte) ([]*yaml.Node, *fault) {
	decoder := yaml.NewDecoder(bytes.NewReader(versionDirective.ReplaceAll(data, []byte("${1}1"))))
	var roots []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			at, message := Position{File: file}, err.Error()
			if match := syntaxFault.FindStringSubmatch(message); match != nil {
				at.Line, _ = strconv.Atoi(match[1])
				message = strings.TrimPrefix(message, match[0])
			}
			if at.Line == 0 && strings.HasPrefix(message, "found character") {
				at.Line = 1 // The parser does not name the first line.
			}
			return nil, faultAt(at, "not valid YAML: %s%s", message, syntaxRemedy(message, data))
		}
		roots = append(roots, document.Content...)
	}
}

func syntaxRemedy(message string, data []byte) string {
	before, _, pasted := bytes.Cut(data, []byte(noBreakSpace))
	switch {
	case bytes.HasPrefix(data, []byte("```")):
		return "; remove the ``` lines around it"
	case pasted:
		return fmt.Sprintf("; line %d has a no-break space, which YAML does not take for a space",
			1+bytes.Count(before, []byte("\n")))
	case strings.Contains(message, "UTF-"), strings.Contains(message, "control characters"):
		return "; save the file as UTF-8 text"
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		return "; indent with spaces and not tabs, and quote text that begins with @ or `"
	default:
		return ""
	}
}

// expander turns one file's documents into nodes. Aliases count each time they are used.
type expander struct {
	file         string
	nodes, bytes int
}

func (e *expander) expand(source *yaml.Node, line, depth int) (*node, *fault) {
	at := Position{e.file, line}
	e.nodes++
	e.bytes += len(source.Value)
	switch {
	case depth > MaxDepth:
		return nil, faultAt(at,
			"nested more than %d levels deep: flatten it, or remove an alias that refers to itself", MaxDepth)
	case e.nodes > MaxValues || e.bytes > maxExpandedBytes:
		return nil, faultAt(at,
			"more than %d values or %d MiB once aliases are expanded: split the file or use fewer aliases", MaxValues,
			maxExpandedBytes>>20)
	case source.Kind == yaml.AliasNode:
		return e.expand(source.Alias, line, depth+1)
	case source.Kind == yaml.ScalarNode:
		value, err := resolveScalar(source)
		if err != nil {
			return nil, faultAt(at, "%v", err)
		}
		return &node{at: at, scalar: value, text: source.Value}, nil
	case source.Tag != "!!map" && source.Tag != "!!seq":
		return nil, faultAt(at, "the tag %s is not supported: remove it", source.Tag)
	case source.Kind == yaml.MappingNode:
		return e.expandMap(source, at, depth)
	}
	list := &node{at: at, items: make([]*node, len(source.Content))}
	for i, item := range source.Content {
		var problem *fault
		if list.items[i], problem = e.expand(item, item.Line, depth+1); problem != nil {
			return nil, problem
		}
	}
	return list, nil
}

func (e *expander) expandMap(source *yaml.Node, at Position, depth int) (*node, *fault) {
	result := &node{at: at, fields: map[string]*node{}}
	var inherited []*node
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, line := source.Content[i], source.Content[i].Line
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, faultAt(Position{e.file, line}, "a key must be text: quote any value that begins with {{")
		}
		if key.Style == 0 && strings.HasPrefix(key.Value, noBreakSpace) {
			return nil, faultAt(Position{e.file, line}, "this line is indented with no-break spaces: use plain ones")
		}
		e.bytes += len(key.Value)
		value, problem := e.expand(source.Content[i+1], line, depth+1)
		switch {
		case problem != nil:
			return nil, problem
		case key.Tag == "!!merge" && value.isList():
			inherited = append(inherited, value.items...)
		case key.Tag == "!!merge":
			inherited = append(inherited, value)
		case result.fields[key.Value] != nil:
			return nil, faultAt(value.at, "%q is already set on line %d: remove one of them", key.Value,
				result.fields[key.Value].at.Line)
		default:
			result.fields[key.Value] = value
		}
	}
	for _, parent := range inherited {
		if !parent.isMap() {
			return nil, faultAt(parent.at, "<< takes a map or a list of maps")
		}
		for key, value := range parent.fields {
			if result.fields[key] == nil {
				result.fields[key] = value
			}
		}
	}
	return result, nil
}

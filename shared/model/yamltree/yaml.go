package yamltree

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

// Limits of one file.
const (
	MaxDepth  = 64
	MaxValues = 100_000

	maxExpandedBytes = 4 << 20
)

const noBreakSpace = "\u00a0"

var (
	// The parser refuses this directive. It is only asked for structure, which 1.1 and 1.2 share.
	versionDirective = regexp.MustCompile(`(?m)^(\x{FEFF}?%YAML[ \t]+1\.)2`)
	syntaxFault      = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// Fault is an error with a place.
type Fault struct {
	At      Position
	Message string
}

func (f *Fault) Error() string { return f.At.String() + ": " + f.Message }

// FaultAt formats a Fault.
func FaultAt(at Position, format string, args ...any) *Fault {
	return &Fault{at, fmt.Sprintf(format, args...)}
}

// ParseDocuments returns the root of each document, with aliases not yet expanded.
func ParseDocuments(file string, data []byte) ([]*yaml.Node, *Fault) {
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
			return nil, FaultAt(at, "not valid YAML: %s%s", message, syntaxRemedy(message, data))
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
	case strings.Contains(message, "mapping keys are not allowed"), strings.Contains(message, "alphabetic or numeric"):
		return "; quote text that begins with ? or *, such as a schedule"
	default:
		return ""
	}
}

// Expander turns one file's documents into nodes. Aliases count each time they are used.
type Expander struct {
	File         string
	nodes, bytes int
}

// Expand turns one document into nodes.
func (e *Expander) Expand(document *yaml.Node) (*Node, *Fault) {
	return e.expand(document, document.Line, 0)
}

// ParseOne reads a file that must hold one document.
func ParseOne(file string, data []byte) (*Node, *Fault) {
	documents, problem := ParseDocuments(file, data)
	if problem != nil {
		return nil, problem
	}
	if len(documents) != 1 {
		return nil, FaultAt(Position{file, 1}, "it holds %d documents and must hold one", len(documents))
	}
	return (&Expander{File: file}).Expand(documents[0])
}

func (e *Expander) expand(source *yaml.Node, line, depth int) (*Node, *Fault) {
	at := Position{e.File, line}
	e.nodes++
	e.bytes += len(source.Value)
	switch {
	case depth > MaxDepth:
		return nil, FaultAt(at,
			"nested more than %d levels deep: flatten it, or remove an alias that refers to itself", MaxDepth)
	case e.nodes > MaxValues || e.bytes > maxExpandedBytes:
		return nil, FaultAt(at,
			"more than %d values or %d MiB once aliases are expanded: split the file or use fewer aliases", MaxValues,
			maxExpandedBytes>>20)
	case source.Kind == yaml.AliasNode:
		return e.expand(source.Alias, line, depth+1)
	case source.Kind == yaml.ScalarNode:
		value, err := resolveScalar(source)
		if err != nil {
			return nil, FaultAt(at, "%v", err)
		}
		return &Node{At: at, Scalar: value, Text: source.Value}, nil
	case source.Tag != "!!map" && source.Tag != "!!seq":
		return nil, FaultAt(at, "the tag %s is not supported: remove it", source.Tag)
	case source.Kind == yaml.MappingNode:
		return e.expandMap(source, at, depth)
	}
	list := &Node{At: at, Items: make([]*Node, len(source.Content))}
	for i, item := range source.Content {
		var problem *Fault
		if list.Items[i], problem = e.expand(item, item.Line, depth+1); problem != nil {
			return nil, problem
		}
	}
	return list, nil
}

func (e *Expander) expandMap(source *yaml.Node, at Position, depth int) (*Node, *Fault) {
	result := &Node{At: at, Fields: map[string]*Node{}}
	var inherited []*Node
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, line := source.Content[i], source.Content[i].Line
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, FaultAt(Position{e.File, line}, "a key must be text: quote any value that begins with {{")
		}
		if key.Style == 0 && strings.HasPrefix(key.Value, noBreakSpace) {
			return nil, FaultAt(Position{e.File, line}, "this line is indented with no-break spaces: use plain ones")
		}
		e.bytes += len(key.Value)
		value, problem := e.expand(source.Content[i+1], line, depth+1)
		switch {
		case problem != nil:
			return nil, problem
		case key.Tag == "!!merge" && value.IsList():
			inherited = append(inherited, value.Items...)
		case key.Tag == "!!merge":
			inherited = append(inherited, value)
		case result.Fields[key.Value] != nil:
			return nil, FaultAt(value.At, "%q is already set on line %d: remove one of them", key.Value,
				result.Fields[key.Value].At.Line)
		default:
			result.Fields[key.Value] = value
		}
	}
	for _, parent := range inherited {
		if !parent.IsMap() {
			return nil, FaultAt(parent.At, "<< takes a map or a list of maps")
		}
		for key, value := range parent.Fields {
			if result.Fields[key] == nil {
				result.Fields[key] = value
			}
		}
	}
	return result, nil
}

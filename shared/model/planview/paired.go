package planview

import (
	"regexp"
	"strconv"
	"strings"
)

// pairedShapes are the lists of one resource in which the engine shows a member as changed in place. It never does
// that in a set. Only its text tells the two apart: the JSON has no types, and asking for them takes seconds.
type pairedShapes map[string]bool

// has goes by the sizes for a resource that the text lacks. A list of one is most often a block that cannot repeat.
func (p pairedShapes) has(shape string, before, after int) bool {
	if p == nil {
		return before == 1 && after == 1
	}
	return p[shape]
}

// ofOutputs stands where a resource's type and name do.
const ofOutputs = "outputs"

var (
	resourceLine = regexp.MustCompile(`^[ +~./<=-]{4}(?:resource|data) "([^"]+)" "([^"]+)" \{`)
	// valueLine has the indentation, the mark, and then the name of an attribute with "=" or of a block with "{".
	valueLine = regexp.MustCompile(`^( +(?:([-+~]) )?)(?:([\pL\pN_-]+|"(?:[^"\\]|\\.)*") +([={]))?`)
)

// readPaired reads the engine's text of a plan. Its keys are such as aws_instance.web.
func readPaired(text string) map[string]pairedShapes {
	type parent struct {
		column int
		shape  string
	}
	var current pairedShapes
	var parents []parent
	all := map[string]pairedShapes{}
	begin := func(key string) {
		if all[key] == nil {
			all[key] = pairedShapes{}
		}
		current, parents = all[key], []parent{{}}
	}
	for line := range strings.Lines(text) {
		if head := resourceLine.FindStringSubmatch(line); head != nil {
			begin(head[1] + "." + head[2])
		} else if strings.HasPrefix(line, "Changes to Outputs:") {
			begin(ofOutputs)
		} else if value := valueLine.FindStringSubmatch(line); value != nil && current != nil {
			column, isChanged, name, isAttribute := len(value[1]), value[2] == "~", value[3], value[4] == "="
			for parents[len(parents)-1].column >= column {
				parents = parents[:len(parents)-1]
			}
			shape := parents[len(parents)-1].shape
			if key, err := strconv.Unquote(name); err == nil {
				shape = join(shape, key)
			} else if name != "" {
				shape = join(shape, name)
			}
			if !isAttribute {
				if isChanged {
					current[shape] = true
				}
				shape += "[]"
			}
			parents = append(parents, parent{column, shape})
		}
	}
	return all
}

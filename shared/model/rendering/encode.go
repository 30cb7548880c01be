package rendering

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var (
	bareWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_./-]*$`)
	// kubectl reads YAML 1.1, in which these are not strings.
	keyword   = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
	blockText = regexp.MustCompile(`^[!-~][ -~]*\n[ -~\n]*$`)
)

// WriteJSON writes the Workspaces as one List.
func (r Result) WriteJSON(w io.Writer) error {
	list := struct {
		APIVersion string           `json:"apiVersion"`
		Kind       string           `json:"kind"`
		Items      []*api.Workspace `json:"items"`
	}{"v1", "List", []*api.Workspace{}}
	for _, rendered := range r.Workspaces {
		list.Items = append(list.Items, rendered.Workspace)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(list)
}

// WriteYAML writes a document for each Workspace, which YAML 1.1 and 1.2 read alike. Numbers keep their digits.
func (r Result) WriteYAML(w io.Writer) error {
	if len(r.Workspaces) == 0 {
		return nil
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	for _, rendered := range r.Workspaces {
		encoded, err := json.Marshal(rendered.Workspace)
		if err != nil {
			return err
		}
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		var value any
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := encoder.Encode(toYAML(value)); err != nil {
			return err
		}
	}
	return encoder.Close()
}

func toYAML(value any) *yaml.Node {
	result := &yaml.Node{Kind: yaml.ScalarNode}
	switch value := value.(type) {
	case map[string]any:
		result.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(value)) {
			result.Content = append(result.Content, toYAML(key), toYAML(value[key]))
		}
	case []any:
		result.Kind = yaml.SequenceNode
		for _, item := range value {
			result.Content = append(result.Content, toYAML(item))
		}
	case string:
		result.Value = value
		if blockText.MatchString(value) {
			result.Style = yaml.LiteralStyle
		} else if !bareWord.MatchString(value) || keyword.MatchString(value) {
			result.Style = yaml.DoubleQuotedStyle
		}
	case json.Number:
		result.Value = value.String()
	case bool:
		result.Value = strconv.FormatBool(value)
	default:
		result.Value = "null"
	}
	return result
}

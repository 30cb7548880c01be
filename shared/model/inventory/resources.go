// Package inventory is the stored form of what a Workspace manages, and of what has drifted.
package inventory

import (
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// Limits of an Inventory's resources. With those of its other parts, they keep it within what etcd takes.
const (
	MaxResources = 20_000
	// MaxFieldBytes is the length of the longest address or identifier.
	MaxFieldBytes = 1024

	maxPackedResources = 600 << 10
	maxResourceText    = 8 << 20
)

// Resource is one managed instance. No field holds a tab or a line break.
type Resource struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	ID      string `json:"id,omitempty"`
	ARN     string `json:"arn,omitempty"`
	Name    string `json:"name,omitempty"`
	// Withheld is true when an identifier was left out, because it is or may be secret.
	Withheld bool `json:"withheld,omitempty"`
}

const withheldFlag = "w"

// PackResources keeps as many of the first as fit. Each is a line of fields, which a search reads many times faster
// than JSON.
func PackResources(resources []Resource) api.PackedList {
	return pack(resources, MaxResources, maxResourceText, maxPackedResources, func(resources []Resource) (text []byte) {
		for _, r := range resources {
			flags := ""
			if r.Withheld {
				flags = withheldFlag
			}
			text = fmt.Appendf(text, "%s\t%s\t%s\t%s\t%s\t%s\n", r.Address, r.Type, r.ID, r.ARN, r.Name, flags)
		}
		return text
	})
}

// UnpackResources undoes PackResources. A module can write the list, so its size is not taken on trust.
func UnpackResources(list api.PackedList) ([]Resource, error) {
	content, err := unpack("the list of resources", list, maxResourceText)
	text := string(content)
	count := strings.Count(text, "\n")
	if count > MaxResources {
		return nil, fmt.Errorf("the list of resources is %w: it has more than %d", artifact.ErrDamaged, MaxResources)
	}
	resources := make([]Resource, 0, count)
	for line := range strings.Lines(text) {
		var r Resource
		line = strings.TrimSuffix(line, "\n")
		for _, field := range []*string{&r.Address, &r.Type, &r.ID, &r.ARN, &r.Name} {
			*field, line, _ = strings.Cut(line, "\t")
		}
		r.Withheld = line == withheldFlag
		resources = append(resources, r)
	}
	return resources, err
}

// pack drops items from the end until the rest fit.
func pack[T any](items []T, maxItems, maxText, maxPacked int, encode func([]T) []byte) api.PackedList {
	list := api.PackedList{Count: int32(len(items)), Omitted: int32(len(items))}
	for kept := min(len(items), maxItems); kept > 0; kept = kept * 7 / 8 {
		text := encode(items[:kept])
		if packed, err := artifact.Compress(text, maxPacked); err == nil && len(text) <= maxText {
			list.Data, list.Omitted = packed, int32(len(items)-kept)
			break
		}
	}
	return list
}

func unpack(what string, list api.PackedList, maxText int) ([]byte, error) {
	if len(list.Data) == 0 {
		return nil, nil
	}
	return artifact.Decompress(what, list.Data, maxText)
}

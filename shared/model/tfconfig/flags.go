package tfconfig

import (
	"strings"
)

// Flags reads the words of an engine's command line as name or name=value, and says whether any was neither.
func Flags(words []string) (flags []string, stray bool) {
	for len(words) > 0 {
		flag := strings.TrimLeft(words[0], "-")
		isFlag := flag != words[0]
		if words = words[1:]; !isFlag {
			stray = true
			continue
		}
		if len(words) > 0 && !strings.Contains(flag, "=") && !strings.HasPrefix(words[0], "-") {
			flag, words = flag+"="+words[0], words[1:]
		}
		flags = append(flags, flag)
	}
	return flags, stray
}

package step

import (
	"fmt"
	"regexp"
	"strings"
)

var variableLine = regexp.MustCompile(`^([A-Za-z_][A-Za-z0-9_.:-]*)=([^\x00]*)$`)

// ParseVariables reads the lines of MAGOS_ENV. Its error quotes none, and it returns the others all the same.
func ParseVariables(text []byte) (variables map[string]string, err error) {
	variables = map[string]string{}
	for index, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSuffix(line, "\r")
		if parts := variableLine.FindStringSubmatch(line); parts != nil {
			variables[parts[1]] = parts[2]
		} else if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") && err == nil {
			err = fmt.Errorf("line %d of %s is not NAME=value: put a value of several lines in a file", index+1,
				EnvVariables)
		}
	}
	return variables, err
}

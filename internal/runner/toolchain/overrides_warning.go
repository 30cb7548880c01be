package toolchain

import (
	"bytes"
	"io"
	"regexp"
)

const overridesWarning = "Warning: Provider development overrides are in effect"

// restOfWarning matches each line that follows in that warning.
var restOfWarning = regexp.MustCompile(`^(\s*$|The following provider development| - \S+ in |configuration:|` +
	`The behavior may therefore|applying changes may cause|releases\.)`)

// withoutOverridesWarning drops the engine's warning of dev_overrides where those are the runner's own. It says that
// a provider may be no released version, which is not true of a package.
type withoutOverridesWarning struct {
	to                    io.Writer
	isWanted, isInWarning bool
}

// Write must be given whole lines.
func (w *withoutOverridesWarning) Write(line []byte) (int, error) {
	w.isInWarning = bytes.HasPrefix(line, []byte(overridesWarning)) || w.isInWarning && restOfWarning.Match(line)
	if w.isInWarning && !w.isWanted {
		return len(line), nil
	}
	return w.to.Write(line)
}

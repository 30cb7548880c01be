package testtools

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/magos-serverless/magos/internal/local/programs"
)

// EnvPlanCopies names a folder in which the engines of FindRecordingToolDir keep what each show prints.
const EnvPlanCopies = "PLAN_COPIES"

// recorder names its copies so that they sort by age. One that begins with a dot is not yet whole.
const recorder = `#!/bin/sh
if [ "$1" != show ] || [ -z "$%[2]s" ]; then exec '%[1]s' "$@"; fi
copy=$(date +%%s%%N)
'%[1]s' "$@" > "$%[2]s/.$copy" || exit
cat "$%[2]s/.$copy" && mv "$%[2]s/.$copy" "$%[2]s/$copy"
`

// FindRecordingToolDir is FindToolDir with engines that let a test see each plan whole and unmasked.
var FindRecordingToolDir = sync.OnceValues(func() (string, error) {
	plain, err := FindToolDir()
	if err != nil {
		return "", err
	}
	dir, terragrunt := plain+"-recording", filepath.Join("terragrunt", TerragruntVersion, "terragrunt")
	for _, engine := range []string{
		filepath.Join("opentofu", TofuVersion, "tofu"), filepath.Join("terraform", TerraformVersion, "terraform"),
	} {
		path, script := filepath.Join(dir, engine), fmt.Sprintf(recorder, filepath.Join(plain, engine), EnvPlanCopies)
		partial := fmt.Sprint(path, ".", os.Getpid())
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(partial, []byte(script), 0o755),
			os.Rename(partial, path)); err != nil {
			return "", err
		}
	}
	return dir, programs.Link(filepath.Join(plain, terragrunt), filepath.Join(dir, terragrunt))
})

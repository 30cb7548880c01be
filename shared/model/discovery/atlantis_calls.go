package discovery

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

var (
	// quoting parts a line where its quoting changes, and inDoubles does the same within double quotes.
	quoting   = regexp.MustCompile(`(?s)'[^']*'|\\.|"(\\.|[^"\\])*"|[^'"\\]+`)
	inDoubles = regexp.MustCompile(`(?s)\\.|[^\\]+`)
	// plainCall is a line that does nothing but call an engine or Terragrunt.
	plainCall = regexp.MustCompile(`^\s*(terraform|tofu|terragrunt)(?:\$\S+|[\d.]*)\s+([a-z]\S*)(.*)$`)
	callBreak = regexp.MustCompile(`\n|&&`)
	// decidingFlag changes what a plan means.
	decidingFlag = regexp.MustCompile(`\s--?(var-file|var|backend-config|target|exclude|replace|destroy|chdir)\b`)
)

// shellWords splits as the shell does that Atlantis runs the engine in. It reports false if only a shell can tell.
func (w *workflowReading) shellWords(line string) (words []string, whole bool) {
	known := map[string]string{
		"WORKSPACE": w.workspace, "PROJECT_NAME": w.root.Name, "REPO_REL_DIR": w.root.Dir, "DIR": ".",
		"PLANFILE": "", "COMMENT_ARGS": "",
	}
	whole = true
	expand := func(text string) string {
		whole = whole && !strings.Contains(text, "$(") && !strings.Contains(text, "`")
		return os.Expand(text, func(name string) string {
			value, isKnown := known[name]
			whole = whole && isKnown
			return value
		})
	}
	line = quoting.ReplaceAllStringFunc(line, func(part string) string {
		switch part[0] {
		case '\'':
			return part
		case '\\':
			return quoted(part[1:]) // The library would take \t for a tab.
		case '"':
			return inDoubles.ReplaceAllStringFunc(part, func(text string) string {
				switch {
				case text[0] != '\\':
					return expand(text)
				case strings.Contains("$`\"\\", text[1:]):
					return text
				default: // Before any other character, a backslash is itself.
					return `\` + text
				}
			})
		default:
			return expand(part)
		}
	})
	parser := shellwords.NewParser()
	words, err := parser.Parse(line)
	stoppedAtOperator := parser.Position >= 0
	return slices.DeleteFunc(words, func(word string) bool { return word == "" }),
		whole && err == nil && !stoppedAtOperator
}

// readArguments reads one of Atlantis's own steps.
func (w *workflowReading) readArguments(command string, env environment, arguments []*yamltree.Node) {
	var written []string
	for _, argument := range arguments {
		written = append(written, argument.Text)
	}
	switch words, whole := w.shellWords(strings.Join(written, " ")); {
	case len(arguments) == 0:
		w.addCall(command, env, nil, nil)
	case whole:
		w.addCall(command, env, words, arguments[0])
	case command == "apply":
		w.say(api.SeverityWarning, arguments[0], "these extra_args need a shell, and are left out")
	default:
		w.say(api.SeverityWarning, arguments[0], "its projects are skipped, because these extra_args need a shell: "+
			"write them out, or write those Workspaces")
		w.root.unknowable, w.Undecided = true, append(w.Undecided, w.root.Dir)
	}
}

// readEngineCalls reads a run step that does nothing but call the engine. isMain says that it plans or applies.
func (w *workflowReading) readEngineCalls(stage string, env environment, c action, isMain bool) {
	type call struct {
		program, command string
		words            []string
	}
	var calls []call
	script := strings.TrimSpace(strings.ReplaceAll(c.command(), "\\\n", ""))
	for _, line := range callBreak.Split(script, -1) {
		found := plainCall.FindStringSubmatch(line)
		if strings.TrimSpace(line) == "" {
			continue
		}
		if found == nil || strings.HasPrefix(found[2], "run") {
			w.nameUnreadFlags(c, script)
			return
		}
		words, whole := w.shellWords(found[3])
		if !whole {
			w.nameUnreadFlags(c, script)
			return
		}
		calls = append(calls, call{found[1], found[2], words})
	}
	for _, made := range calls {
		switch last := len(made.words) - 1; {
		case made.command == "workspace" && last > 0 && made.words[0] == "select" && made.words[last] != w.workspace:
			w.say(api.SeverityWarning, c.settings, "the choice of the workspace %q is left out: make it the "+
				"project's workspace", made.words[last])
		case made.command == "init" && stage == "plan", made.command == stage && isMain:
			w.addCall(made.command, env, made.words, c.settings)
			w.plansItself = w.plansItself || made.command == "plan"
			if made.program == "tofu" {
				w.called = api.EngineOpenTofu
			}
		}
	}
}

func (w *workflowReading) nameUnreadFlags(c action, script string) {
	calls := strings.Join(engineCall.FindAllString(script, -1), " ")
	for _, flag := range decidingFlag.FindAllStringSubmatch(calls, -1) {
		w.say(api.SeverityWarning, c.settings, "-%s is left out, because only a shell can tell what this command "+
			"does: write it in the extra_args of an init or plan step", flag[1])
	}
}

// addCall puts the flags in the engine's order: the command's own variable, the general one, and the command line.
func (w *workflowReading) addCall(command string, env environment, words []string, at *yamltree.Node) {
	add := func(words []string, from givenFlag) {
		flags, stray := tfconfig.Flags(words)
		if stray {
			w.say(api.SeverityWarning, from.at, "a word that is no flag is left out of %s",
				cmp.Or(from.variable, "these arguments"))
		}
		for _, from.text = range flags {
			w.flags[command] = append(w.flags[command], from)
		}
	}
	w.flags[command] = slices.Clip(w.flags[command]) // The command has been read, even if it has no flags.
	for _, name := range []string{tfconfig.FlagsVariable + "_" + command, tfconfig.FlagsVariable} {
		given, err := shellwords.Parse(env.value(name)) // As the engine does, which expands nothing.
		if err != nil {
			w.say(api.SeverityWarning, env[name], "%s is left out, because it cannot be split into words: "+
				"close its quotes", name)
		}
		add(given, givenFlag{at: env[name], variable: name})
	}
	add(words, givenFlag{at: at})
}

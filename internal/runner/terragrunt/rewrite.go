package terragrunt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// noteKind says what a value is to the configuration that reports it.
type noteKind string

const (
	noteConfig        noteKind = "config"
	noteFiles         noteKind = "files"
	noteContent       noteKind = "content"
	noteTemplate      noteKind = "template"
	noteWords         noteKind = "words"
	noteHookedCommand noteKind = "hooked-command"
	noteSearch        noteKind = "search"
	noteModule        noteKind = "module"
	noteUnitTemplate  noteKind = "unit-template"
	noteDependency    noteKind = "dependency"
	noteOrder         noteKind = "order"
	noteVersion       noteKind = "version"
)

// notedAttributes are keyed by the path of block types that leads to them.
var notedAttributes = map[string]noteKind{
	"include.path": noteConfig, "terraform.source": noteModule,
	"dependency.config_path": noteDependency, "dependencies.paths": noteOrder,
	"unit.source": noteUnitTemplate, "stack.source": noteUnitTemplate, "terragrunt_version_constraint": noteVersion,
	"terraform.before_hook.execute": noteWords, "terraform.after_hook.execute": noteWords,
	"terraform.error_hook.execute": noteWords, "terraform.extra_arguments.optional_var_files": noteFiles,
	"terraform.before_hook.commands": noteHookedCommand, "terraform.after_hook.commands": noteHookedCommand,
}

// notedFunctions take a path as their first argument.
var notedFunctions = map[string]noteKind{
	"read_terragrunt_config": noteConfig, "find_in_parent_folders": noteSearch, "templatefile": noteTemplate,
	"read_tfvars_file": noteFiles, "sops_decrypt_file": noteFiles, "mark_as_read": noteFiles,
}

// opaqueFunctions may read any file.
var opaqueFunctions = []string{"run_cmd", "mark_glob_as_read"}

// added finds what rewriting put in, for messages that quote a line.
var added = regexp.MustCompile(`/\*magos\*/.*?/\*\*/`)

// rewriting is one configuration file on its way to a form that has no mock, and reports every path that it uses.
type rewriting struct {
	// call is the start of the run_cmd that reports.
	call  func(noteKind) string
	text  []byte
	edits []edit

	opaque, excludes, hadMocks bool
	outputs                    []string
}

type edit struct {
	from, to int
	text     string
}

func (r *rewriting) rewrite(body *hclsyntax.Body) []byte {
	r.visitBody(body, "")
	slices.SortStableFunc(r.edits, func(a, b edit) int { return a.from - b.from })
	var rewritten []byte
	copied := 0
	for _, edit := range r.edits {
		rewritten, copied = append(append(rewritten, r.text[copied:edit.from]...), edit.text...), edit.to
	}
	return append(rewritten, r.text[copied:]...)
}

func (r *rewriting) visitBody(body *hclsyntax.Body, within string) {
	mocked := within == "dependency." && body.Attributes["mock_outputs"] != nil
	r.hadMocks = r.hadMocks || mocked
	for name, attribute := range body.Attributes {
		kind := notedAttributes[within+name]
		switch {
		// With mocks, skip_outputs says that the values are wanted, but not from the state.
		case within == "dependency." && (strings.HasPrefix(name, "mock_outputs") || (mocked && name == "skip_outputs")),
			within+name == "download_dir":
			r.remove(attribute.SrcRange)
			continue
		case kind == noteDependency && !mocked && body.Attributes["skip_outputs"] != nil:
			r.note(noteOrder, attribute.Expr)
		case kind != "":
			r.note(kind, attribute.Expr)
		}
		_ = hclsyntax.VisitAll(attribute.Expr, r.visitExpression)
	}
	for _, block := range body.Blocks {
		r.excludes = r.excludes || within+block.Type == "exclude"
		r.visitBody(block.Body, within+block.Type+".")
	}
}

func (r *rewriting) visitExpression(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		kind := notedFunctions[node.Name]
		if strings.HasPrefix(node.Name, "file") {
			kind = noteContent
		}
		if kind != "" && len(node.Args) > 0 {
			r.note(kind, node.Args[0])
		}
		r.opaque = r.opaque || slices.Contains(opaqueFunctions, node.Name) || globsBeyondItsFolder(node)
	case *hclsyntax.ScopeTraversalExpr:
		r.visitTraversal(node.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		r.visitTraversal(node.Traversal)
	}
	return nil
}

// globsBeyondItsFolder reports a fileset whose pattern may lead to another folder than the one that it reports.
func globsBeyondItsFolder(call *hclsyntax.FunctionCallExpr) bool {
	if call.Name != "fileset" || len(call.Args) != 2 {
		return false
	}
	pattern, problems := call.Args[1].Value(nil)
	return problems.HasErrors() || pattern.Type() != cty.String || pattern.IsNull() ||
		strings.Contains(pattern.AsString(), "..")
}

// visitTraversal finds the outputs that are read. A dependency that is passed on whole may have any of them read.
func (r *rewriting) visitTraversal(steps hcl.Traversal) {
	for i, step := range steps {
		switch name, following := tfconfig.StepName(step), len(steps)-i-1; {
		case name == "outputs" && following > 0 && tfconfig.StepName(steps[i+1]) != "":
			r.outputs = append(r.outputs, tfconfig.StepName(steps[i+1]))
			return
		case name == "outputs", name == "dependency" && following < 2:
			r.outputs = append(r.outputs, api.AllOutputs)
			return
		}
	}
}

// note sends an expression's value through the relay, which may answer with another.
func (r *rewriting) note(kind noteKind, expression hclsyntax.Expression) {
	at, closing := expression.Range(), "/*magos*/)))/**/"
	if bytes.HasPrefix(r.text[at.Start.Byte:], []byte("<<")) {
		closing = "\n" + closing
	}
	r.edits = append(r.edits,
		edit{at.Start.Byte, at.Start.Byte, "/*magos*/jsondecode(" + r.call(kind) + ", jsonencode(/**/"},
		edit{at.End.Byte, at.End.Byte, closing})
}

// remove keeps the numbers of the lines that follow.
func (r *rewriting) remove(at hcl.Range) {
	r.edits = append(r.edits, edit{at.Start.Byte, at.End.Byte, strings.Repeat("\n", at.End.Line-at.Start.Line)})
}

// beyondJSON finds what cannot be rewritten in a JSON file.
var beyondJSON = regexp.MustCompile(`"(dependency|dependencies|include)"\s*:|read_terragrunt_config`)

// rewriteFile is called for each configuration file just before Terragrunt reads it, and for no other file, since
// one that ends in .hcl may also be a resource's content.
func (u *Unit) rewriteFile(named string) error {
	file, err := filepath.EvalSymlinks(named)
	if _, done := u.originals[file]; done || errors.Is(err, fs.ErrNotExist) {
		return nil // Terragrunt reports a missing file, unless it has a default for it.
	}
	text, readErr := os.ReadFile(file)
	if err := cmp.Or(err, readErr); err != nil {
		return err
	}
	name := strings.TrimPrefix(file, u.Tree+"/")
	parsed, problems := tfconfig.ParseTerragrunt(name, text)
	if problems.HasErrors() {
		return problems
	}
	body, native := parsed.Body.(*hclsyntax.Body)
	if !native {
		if u.reads.Opaque, u.excludes = true, true; beyondJSON.Match(text) {
			return fmt.Errorf("%s has includes or dependencies, which are followed only in HCL's own syntax", name)
		}
		return nil
	}
	r := rewriting{text: text, call: func(kind noteKind) string {
		return fmt.Sprintf(`run_cmd("--terragrunt-quiet", %s, %q, %q, get_terragrunt_dir(), %s`, quoted(u.relay),
			noteCommand, kind, quoted(filepath.Dir(named)))
	}}
	rewritten := r.rewrite(body)
	u.originals[file], u.outputs = text, append(u.outputs, r.outputs...)
	u.reads.Text, u.reads.Opaque = append(u.reads.Text, text...), u.reads.Opaque || r.opaque
	u.excludes, u.hadMocks = u.excludes || r.excludes, u.hadMocks || r.hadMocks
	if bytes.Equal(rewritten, text) {
		return nil
	}
	if err := os.WriteFile(file, rewritten, 0o644); err != nil {
		return fmt.Errorf("take the mocks out of %s, and follow its paths: %w", name, err)
	}
	u.rewritten[file] = rewritten
	return nil
}

func quoted(text string) []byte { return hclwrite.TokensForValue(cty.StringVal(text)).Bytes() }

// restoreFiles undoes the rewriting, also in the copies that Terragrunt has made, which the module may read or archive.
func (u *Unit) restoreFiles() (err error) {
	bySize := map[int64][]string{}
	for file, text := range u.rewritten {
		err = errors.Join(err, os.WriteFile(file, u.originals[file], 0o644))
		bySize[int64(len(text))] = append(bySize[int64(len(text))], file)
	}
	cache := filepath.Join(u.realDir, tfconfig.CacheDir)
	_ = filepath.Walk(cache, func(copied string, info fs.FileInfo, missing error) error {
		if missing != nil || !info.Mode().IsRegular() {
			return nil
		}
		for _, file := range bySize[info.Size()] {
			if text, _ := os.ReadFile(copied); bytes.Equal(text, u.rewritten[file]) {
				err = errors.Join(err, os.Remove(copied), os.WriteFile(copied, u.originals[file], info.Mode()))
			}
		}
		return nil
	})
	u.rewritten, u.originals = map[string][]byte{}, map[string][]byte{}
	return err
}

// asWritten leads a function that reads a configuration file as data to a copy that is never rewritten.
// It leaves alone a path that names another file from the unit's folder, since units may share a file through a link.
func (u *Unit) asWritten(dir, fileDir, given string) (string, error) {
	file := resolved(from(fileDir, given))
	if other, err := filepath.EvalSymlinks(from(dir, given)); err == nil && other != file {
		return given, nil
	}
	text, isKnown := u.originals[file]
	if !isKnown && strings.HasSuffix(file, ".hcl") {
		var err error
		text, err = os.ReadFile(file)
		isKnown = err == nil
	}
	if !isKnown {
		return given, nil
	}
	copied := filepath.Join(u.Scratch, "as-written", shorthash.Of(file), filepath.Base(file))
	return copied, errors.Join(os.MkdirAll(filepath.Dir(copied), 0o700), os.WriteFile(copied, text, 0o600))
}

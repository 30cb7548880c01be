package claimfile

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
	kyaml "sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/shared/model/yamltree"
)

func TestValuesAreReadAsYAML12(t *testing.T) {
	for written, want := range map[string]string{
		"no": `"no"`, "on": `"on"`, "Y": `"Y"`, "True": `true`, "~": `null`, "'true'": `"true"`, "!!str 12": `"12"`,
		`!!int "12"`:                     `12`,
		"123456789012345678901234567890": `123456789012345678901234567890`, "9007199254740993": `9007199254740993`,
		"1.10": `1.10`, "+1": `1`, ".5": `0.5`, "1.": `1`, "-1e3": `-1e3`, "0755": `755`, "0o17": `15`, "0x1F": `31`,
		"1_000": `"1_000"`, "0b11": `"0b11"`, "12:30": `"12:30"`, "2024-01-02": `"2024-01-02"`, "1.2.3": `"1.2.3"`,
		"${var.x}": `"${var.x}"`, "'%{ if }'": `"%{ if }"`, "[]": `[]`, "{}": `{}`,
		"{1: a, null: b}":                   `{"1":"a","null":"b"}`,
		"[&a {x: 1, y: 2}, {<<: *a, y: 3}]": `[{"x":1,"y":2},{"x":1,"y":3}]`,
	} {
		t.Run(written, func(t *testing.T) {
			require.Equal(t, `{"v":`+want+`}`,
				string(mustRender(t, under("values:", "  v: "+written))[0].Spec.Values.Raw))
		})
	}
}

func TestNumbersThatKubernetesWouldRoundAreQuoted(t *testing.T) {
	result := renderWith(Options{QuoteLongNumbers: true}, under(
		"values: {a: 9223372036854775807, b: 9223372036854775809, c: 0.1, d: 0.12345678901234567890123, e: 1e999}"))
	require.Empty(t, result.Problems)
	require.Equal(t,
		`{"a":9223372036854775807,"b":"9223372036854775809","c":0.1,"d":"0.12345678901234567890123","e":"1e999"}`,
		string(result.Workspaces[0].Workspace.Spec.Values.Raw))
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	document := under("module: |", "  locals {", "  }", "values: {città: é}")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(document)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(document, "\n", "\r\n"), "BOM": "\uFEFF" + document, "UTF-16": string(wide),
		"no last newline": strings.TrimSpace(document), "directive": "%YAML 1.2\n---\n" + document + "...\n",
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, mustRender(t, document), mustRender(t, saved)) })
	}
}

func TestKubectlReadsTheYAMLAsTheJSON(t *testing.T) {
	result := renderWith(Options{},
		under(`values: {a: no, "on": "1e3", b: "12:30", c: " x\n\ty\n", d: "a\nb\n\n", e: [null, true, 1.5, "", `+
			`"~", "<<"], f: "é\u2028"}`))
	var output bytes.Buffer
	require.NoError(t, result.WriteYAML(&output))
	read, err := kyaml.YAMLToJSON(output.Bytes())
	require.NoError(t, err)
	want, err := json.Marshal(result.Workspaces[0].Workspace)
	require.NoError(t, err)
	require.JSONEq(t, string(want), string(read))
}

func TestALinkCannotLeaveTheRepository(t *testing.T) {
	outside := t.TempDir()
	repository := filepath.Join(outside, "repo")
	require.NoError(t, os.MkdirAll(filepath.Join(repository, ".git"), 0o755))
	require.NoError(t, os.Mkdir(filepath.Join(repository, "claims"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(outside, "secret"), []byte("hidden"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(repository, "shared"), []byte("shown"), 0o600))
	for name, target := range map[string]string{"out": "../../secret", "in": "../shared"} {
		require.NoError(t, os.Symlink(target, filepath.Join(repository, "claims", name)))
		document := renamed(under("module: x", "files: [{source: "+name+", destination: f}]"), name)
		require.NoError(t, os.WriteFile(filepath.Join(repository, "claims", name+".yaml"), []byte(document), 0o600))
	}
	tree, root, err := OpenTree(filepath.Join(repository, "claims"), "")
	require.NoError(t, err)
	defer func() { require.NoError(t, root.Close()) }()

	result := Render(Options{}, tree, tree)
	require.Len(t, result.Workspaces, 1, "a file that is named twice is read once")
	require.Equal(t, "shown", result.Workspaces[0].Workspace.Spec.Files[0].Content)
	require.Len(t, result.Problems, 1)
	require.Contains(t, result.Problems[0].Message, "escapes")
}

// FuzzRender holds that any input gives Workspaces or problems, and that the YAML which is printed means what was
// rendered.
func FuzzRender(f *testing.F) {
	f.Add(under("values: {a: [1, {b: no}], c: &x 0x1F, d: *x}",
		"variants: [{name: v, overrides: {values: {a: [2]}, sync: {period: 1h}}}]"))
	f.Add(under("valuesSchema: {properties: {a: {anyOf: [{type: integer}]}}}", "values: {a: '${{ secret:s.k }}'}",
		"files: [{source: main.tf, destination: x}]"))
	f.Add(strings.Replace(under("module: https://h/o/r/p@v", "context: {backend: {name: b}, providers: [{name: p}]}"),
		"Inline", "Remote", 1) + "annotations: {a: b}")
	f.Fuzz(func(t *testing.T, document string) {
		result := renderWith(Options{Explain: true}, document)
		require.NoError(t, result.WriteJSON(io.Discard))
		var output bytes.Buffer
		require.NoError(t, result.WriteYAML(&output))
		documents, problem := yamltree.ParseDocuments("output", output.Bytes())
		require.Nil(t, problem)
		require.Len(t, documents, len(result.Workspaces))
		for i, rendered := range result.Workspaces {
			read, problem := (&yamltree.Expander{}).Expand(documents[i])
			require.Nil(t, problem)
			if values := rendered.Workspace.Spec.Values; values != nil {
				require.Equal(t, string(values.Raw), encode(t, read.Get("spec").Get("values")))
			}
		}
	})
}

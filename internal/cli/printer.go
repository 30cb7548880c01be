package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

// colour is the parameter of a terminal's colour code.
type colour string

const (
	plain   colour = ""
	bold    colour = "1"
	faint   colour = "2"
	red     colour = "31"
	green   colour = "32"
	yellow  colour = "33"
	magenta colour = "35"
	cyan    colour = "36"
)

var stateColours = map[explain.State]colour{
	explain.Failed: red, explain.Approval: yellow, explain.Running: cyan, explain.Drifted: magenta,
	explain.Removed: yellow, explain.Ready: green,
}

// printer writes text from the cluster, which must never steer the terminal. Colour is added after that is seen to.
type printer struct {
	out    io.Writer
	colour bool
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func newPrinter(out io.Writer) *printer {
	return &printer{out: out, colour: isTerminal(out) && os.Getenv("NO_COLOR") == "" && takesColour(out)}
}

func (p *printer) paint(c colour, text string) string {
	if text = explain.Printable(text); p.colour && c != plain {
		return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
	}
	return text
}

// say prints one line.
func (p *printer) say(c colour, format string, args ...any) {
	_, _ = fmt.Fprintln(p.out, p.paint(c, fmt.Sprintf(format, args...)))
}

// field prints a labelled text, unless it is empty. Its later lines are indented, so that none can pass for a label.
func (p *printer) field(label, text string) {
	const width = 11
	if text = strings.TrimSpace(text); text != "" {
		_, _ = fmt.Fprintln(p.out, p.paint(bold, fmt.Sprintf("%-*s", width, label))+p.paint(plain,
			strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", width))))
	}
}

// row is one line of a table.
type row struct {
	colour colour
	cells  []string
}

// table keeps its columns' widths, so that rows printed later line up too.
type table struct {
	*printer
	widths []int
}

func (p *printer) table(header []string, rows []row) *table {
	t := &table{printer: p, widths: make([]int, len(header))}
	t.add(append([]row{{bold, header}}, rows...)...)
	return t
}

func (t *table) add(rows ...row) {
	for _, r := range rows {
		for i, cell := range r.cells {
			t.widths[i] = max(t.widths[i], utf8.RuneCountInString(explain.Line(cell)))
		}
	}
	for _, r := range rows {
		var line strings.Builder
		for i, cell := range r.cells {
			fmt.Fprintf(&line, "%-*s", t.widths[i]+3, explain.Line(cell))
		}
		t.say(r.colour, "%s", strings.TrimRight(line.String(), " "))
	}
}

// encode keeps every text whole, and escapes the misleading characters that JSON would let through.
func (p *printer) encode(format string, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var safe bytes.Buffer
	for _, r := range string(encoded) + "\n" {
		if explain.Misleads(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	if encoded = safe.Bytes(); format == "yaml" {
		converted, err := yaml.JSONToYAML(encoded)
		if err != nil {
			return err
		}
		// The YAML encoder cannot be made to escape them all, and JSON is YAML too.
		if !bytes.ContainsFunc(converted, explain.Misleads) {
			encoded = converted
		}
	}
	_, err = p.out.Write(encoded)
	return err
}

// logWriter prints a log a line at a time, so that no character is split between two writes.
type logWriter struct {
	*printer
	pending []byte
}

func (l *logWriter) Write(text []byte) (int, error) {
	const longestLine = 1 << 20
	l.pending = append(l.pending, text...)
	end := bytes.LastIndexByte(l.pending, '\n') + 1
	if len(l.pending)-end > longestLine {
		end = len(l.pending)
	}
	_, err := io.WriteString(l.out, explain.Printable(string(l.pending[:end])))
	l.pending = l.pending[end:]
	return len(text), err
}

// flush ends a log whose last line has no newline.
func (l *logWriter) flush() {
	if len(l.pending) > 0 {
		_, _ = l.Write([]byte("\n"))
	}
}

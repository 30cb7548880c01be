// Package spreadsheet writes CSV that is safe to open.
package spreadsheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"unicode"
)

// formulaStart also looks after each character at which a spreadsheet of another locale may split a cell.
var formulaStart = regexp.MustCompile(`(^|[;,\t\r\n])([\s"]*[=+\-@＝＋－＠])`)

// Table is a result that can be written for a spreadsheet.
type Table interface{ WriteCSV(io.Writer) error }

// Write changes the cells so that no spreadsheet takes one for a formula, and writes them.
func Write(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i := range row {
			row[i] = formulaStart.ReplaceAllString(strings.Map(withoutControls, row[i]), "$1'$2")
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// withoutControls also keeps the file safe to print in a terminal.
func withoutControls(char rune) rune {
	if char != '\n' && unicode.In(char, unicode.Cc, unicode.Cf) {
		return ' '
	}
	return char
}

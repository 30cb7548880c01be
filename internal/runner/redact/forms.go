package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// quotedText finds the strings of a JSON or HCL collection. The second group is set for a key.
var quotedText = regexp.MustCompile(`("(?:[^"\\\n]|\\.)*")(\s*[:=])?`)

var (
	templateEscaper   = strings.NewReplacer("${", "$${", "%{", "%%{")
	templateUnescaper = strings.NewReplacer("$${", "${", "%%{", "%{")
)

// forms lists the texts that would give a value away.
func forms(value string, isHarmless keyTest) []string {
	var all []string
	ordinary := ordinaryMembers(value, isHarmless)
	secret := slices.DeleteFunc(members(value), func(member string) bool { return ordinary[member] })
	for _, whole := range distinct(append(secret, value, strings.TrimSpace(value))) {
		if commonplace.MatchString(strings.TrimSpace(whole)) {
			continue
		}
		all = append(all, quotings(whole)...)
		all = append(all, url.QueryEscape(whole), url.PathEscape(whole))
		all = append(all, base64Forms(whole)...)
		// Diffs and provisioners put a prefix on each line.
		for line := range strings.Lines(whole) {
			if line = strings.TrimSpace(line); line != whole && strings.ContainsFunc(line, isLetterOrDigit) {
				all = append(all, quotings(line)...)
			}
		}
	}
	return distinct(all)
}

// distinct spares work on a large value, most of whose forms are the same.
func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// members returns the strings inside a list or map, which an engine prints one by one.
func members(value string) []string {
	if value = strings.TrimSpace(value); !strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "[") &&
		!strings.HasPrefix(value, `"`) {
		return nil
	}
	var found []string
	for _, match := range quotedText.FindAllStringSubmatch(value, -1) {
		var text string
		if match[2] == "" && json.Unmarshal([]byte(match[1]), &text) == nil {
			found = append(found, text, templateUnescaper.Replace(text))
		}
	}
	return found
}

// quotings gives text as it stands inside Go, HCL and JSON strings, once and twice over, as in JSON within a log field.
func quotings(text string) []string {
	all := []string{text}
	for _, once := range distinct(quoteOnce(text)) {
		all = append(append(all, once), quoteOnce(once)...)
	}
	return all
}

func quoteOnce(text string) []string {
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	htmlSafe, _ := json.Marshal(text) // Strings always encode.
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	quoted := inside(strconv.Quote(text))
	return []string{
		quoted, templateEscaper.Replace(quoted), inside(string(htmlSafe)), inside(strings.TrimSpace(plain.String())),
	}
}

// base64Forms covers the value alone, and at each of the three alignments that it can have in a longer text,
// such as user:password.
func base64Forms(value string) []string {
	var all []string
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		all = append(all, encoding.EncodeToString([]byte(value)))
		for shift := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, shift), value...))
			// Keep the characters whose six bits all come from the value.
			first, last := (shift*8+5)/6, (shift+len(value))*8/6
			if last-first >= shortLength {
				all = append(all, encoded[first:last])
			}
		}
	}
	return all
}

func isLetterOrDigit(char rune) bool {
	return unicode.IsLetter(char) || unicode.IsDigit(char)
}

package redact_test

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/redact"
)

func TestString(t *testing.T) {
	for _, test := range []struct{ name, secret, text, want string }{
		{"a plain value", "hunter22", "a=hunter22;xhunter22", "a=[redacted];x[redacted]"},
		{"a value saved with a final newline", "hunter22\r\n", `"hunter22"`, `"[redacted]"`},
		{"a quoted value", "a \"b\"\tc\\d", `x = "a \"b\"\tc\\d"`, `x = "[redacted]"`},
		{"a value in an HCL string", "pa${ss}%{x}", `"pa$${ss}%%{x}"`, `"[redacted]"`},
		{"a value in JSON", "<tom&jerry>", `"\u003ctom\u0026jerry\u003e"`, `"[redacted]"`},
		{"JSON inside a string", `say "cheese"`, `"[\"say \\\"cheese\\\"\"]"`, `"[\"[redacted]\"]"`},
		{"a value in a URL", "p@ss/word", "https://u:p%40ss%2Fword@host", "https://u:[redacted]@host"},
		{"base64", "hunter22", "aHVudGVyMjI=", "[redacted]"},
		{
			"lines that each have a prefix", "first-line\nsecond-line", "+ first-line\n+ second-line\n",
			"+ [redacted]\n+ [redacted]\n",
		},
		{"a value that was wrapped", "correct horse battery", "is correct horse\n  battery.\n", "is [redacted].\n"},
		{
			"the members of a map but not its keys", `{ "user" = "alice-db", other = ["s3cr3t!"] }`,
			`user alice-db s3cr3t!`, "user [redacted] [redacted]",
		},
		{"a short value only as a whole word", "at", `state "at"`, `state "[redacted]"`},
		{"a digit is left alone", "1\n", "Plan: 1 to add, in 10.0.1.0/24", "Plan: 1 to add, in 10.0.1.0/24"},
		{"a flag is left alone", "true", "enabled = true", "enabled = true"},
		{
			"a list's commonplace members are left alone", `["a", "12", "hunter22"]`, "a fault on line 12: hunter22",
			"a fault on line 12: [redacted]",
		},
		{"a short number that could be a code", "4711", "pin=4711", "pin=[redacted]"},
		{"overlapping copies", "abcabcab", "abcabcabcab", "[redacted]"},
		{"an empty value hides nothing", " \n", "a b\n", "a b\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var redactor redact.Redactor
			redactor.Add(test.secret)
			assert.Equal(t, test.want, redactor.String(test.text))
		})
	}
}

func TestBase64IsFoundAtEveryAlignment(t *testing.T) {
	var redactor redact.Redactor
	redactor.Add("a-long-password")
	for _, user := range []string{"a:", "ab:", "abc:"} {
		masked := redactor.String(base64.StdEncoding.EncodeToString([]byte(user + "a-long-password!")))
		assert.Regexp(t, `^.{0,6}\[redacted\].{0,5}$`, masked)
	}
}

func TestAStreamIsRedactedHoweverItIsCut(t *testing.T) {
	var redactor redact.Redactor
	redactor.Add("correct horse battery", "hunter22")
	const text = "one hunter22\nit is correct\n horse\n battery\nnot correct\nat all\nlast hunter22"
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var out strings.Builder
		writer := redactor.Writer(&out)
		for rest := text; rest != ""; {
			cut := 1 + random.IntN(min(len(rest), 12))
			_, err := writer.Write([]byte(rest[:cut]))
			require.NoError(t, err)
			rest = rest[cut:]
		}
		require.True(t, strings.HasSuffix(out.String(), "at all\n"), "whole lines are passed on at once")
		require.NoError(t, writer.Flush())
		require.Equal(t, "one [redacted]\nit is [redacted]\nnot correct\nat all\nlast [redacted]", out.String())
	}
}

func TestTheOrdinaryMembersOfADocumentAreNoSecrets(t *testing.T) {
	const document = `{"dir":"builds","steps":[["zip","src/app"]],"runtime":"python3.12","file":"builds/0e6c.zip",` +
		`"password":"letmein","db":"s3cr3t-9x","tokens":{"alice":"sesame"},"also":"letmein"}`
	const harmless, secret = "builds/77aa.zip builds/0e6c.zip python3.12 src/app", " letmein s3cr3t-9x sesame "
	var copied, log, given redact.Redactor
	copied.AddCopies(document)
	assert.Equal(t, harmless+" [redacted] [redacted] [redacted] [redacted]", copied.String(harmless+secret+document))
	log.AddQuotedMembers(document)
	assert.Equal(t, `dir = [redacted], "builds/x"`, log.String(`dir = "builds", "builds/x"`))

	given.Add(`{"engine":"postgres","region":"eu-west-1","alice":"letmein","type":"s3cr3t-9x"}`)
	assert.Equal(t, "postgres eu-west-1 [redacted] [redacted]", given.String("postgres eu-west-1 letmein s3cr3t-9x"))
}

func TestOnlyAKeyThatDescribesOrNamesAPathExemptsAMember(t *testing.T) {
	for document, isShown := range map[string]bool{
		`{"admin":"Sunshine"}`: false, `{"db":"correct.horse.battery.staple"}`: false,
		`{"url":"h.example/T0/9fQxZk81.json"}`: false, `{"profile":"Sunshine"}`: false, `["Sunshine"]`: false,
		`{"files":{"admin":"Sunshine"}}`: false, `{"webhook_path":"T0/9fQxZk81.json"}`: false,
		`{"tokens":{"type":"Sunshine"}}`: false, `{"path":"s3cr3t-9x"}`: false,
		`{"artifacts_dir":"builds"}`: true, `{"filename":"builds/0e6c.zip"}`: true, `{"build_plan":[["zip"]]}`: true,
		`{"sourcePath":"src/app"}`: true, `{"db":{"engine":"postgres"}}`: true,
	} {
		var copied redact.Redactor
		copied.AddCopies(document)
		parts := strings.Split(document, `"`)
		member := parts[len(parts)-2]
		assert.Equal(t, isShown, copied.String(member) == member, document)
	}
}

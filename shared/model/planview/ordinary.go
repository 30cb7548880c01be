package planview

import (
	"regexp"
	"strings"
)

var (
	ordinaryText = regexp.MustCompile(`^(` + strings.Join([]string{
		`[A-Za-z][a-z]{0,11}(_[a-z]{1,12})?`,                // a word, as in zip or service_account
		`[a-z]*\d+(\.(\d+|x))+`,                             // a version, as in python3.12
		`[a-z]{2}(-[a-z]+){1,2}-\d[a-z]?`,                   // a region or a zone
		`[a-z]+(\.[a-z]+)+`,                                 // a domain, or the name of a file
		`[\w./-]*/[\w.-]+\.[a-z]{1,4}|(\.{0,2}/[a-z_.-]+)+`, // a path
		`[a-z_-]+(/[a-z_.-]+)+`,                             // a relative folder
	}, "|") + `)$`)
	settingText = regexp.MustCompile(`^(` + strings.Join([]string{
		`[A-Z]{1,12}|\d{1,5}`,                                 // a constant or a number
		`[a-z]{1,12}(-([a-z]{1,12}|\d{1,2})){1,2}`,            // a name, as in orders-eu-1
		`https?://[a-z\d.-]+(:\d+)?(/([a-z]{0,12}|v\d)){0,3}`, // an address without a token
	}, "|") + `)$`)
	credentialKey = regexp.MustCompile(
		`(?i)pass|pw|secret|token|key|cred|auth|private|cert|sign|salt|seed|pin\b|phrase|hook|user|login`)
)

// LooksOrdinary reports a word, a version, a region, a domain or a path. So may a password look that a person chose.
func LooksOrdinary(text string) bool { return ordinaryText.MatchString(text) }

// SuggestsCredential reports a key whose value is likely to be secret.
func SuggestsCredential(key string) bool { return credentialKey.MatchString(key) }

func looksLikeSetting(text string) bool { return LooksOrdinary(text) || settingText.MatchString(text) }

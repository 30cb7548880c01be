// Package receivers has local stand-ins for what a Notifier sends to. Each refuses what its service's docs forbid.
package receivers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync"
	"testing"
	"unicode/utf8"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// SigningKey is the key that Webhook verifies with.
const SigningKey = "whsec_c2lnbmluZy1rZXktb2YtdGhlLXRlc3RzLTMyLWJ5dGVz"

// Receiver keeps what it took.
type Receiver struct {
	// URL has a secret in it, as a chat service's has.
	URL string

	mutex   sync.Mutex
	bodies  []string
	instead http.HandlerFunc
}

// URLSecret is part of each URL.
const URLSecret = "T0-url-secret"

// Start serves until the test ends, and fails the test for a request that check refuses.
func Start(t testing.TB, check func(body []byte, header http.Header) error) *Receiver {
	r := &Receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The sender was killed.
		}
		r.mutex.Lock()
		instead := r.instead
		r.mutex.Unlock()
		if instead != nil {
			instead(w, request)
			return
		}
		if err := check(body, request.Header); err != nil {
			t.Errorf("the receiver refuses %s: %v", body, err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.bodies = append(r.bodies, string(body))
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL + "/" + URLSecret
	return r
}

// Instead has another handler answer. Nil ends that.
func (r *Receiver) Instead(handler http.HandlerFunc) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.instead = handler
}

// Bodies returns what it took, in order.
func (r *Receiver) Bodies() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.bodies)
}

// Down is a handler for Instead.
func Down(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }

// Anything refuses nothing.
func Anything([]byte, http.Header) error { return nil }

// Webhook verifies the signature and its time with the standard's own library.
func Webhook(body []byte, header http.Header) error {
	verifier, err := standardwebhooks.NewWebhook(SigningKey)
	if err != nil {
		return err
	}
	return verifier.Verify(body, header)
}

func decodeStrictly(body []byte, header http.Header, into any) error {
	if header.Get("Content-Type") != "application/json" {
		return errors.New("the content type is not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

var (
	slackControl = regexp.MustCompile(`<[!@#]`)
	// slackMarkup is a bold heading or a list of links, which is all that may be markup.
	slackMarkup = regexp.MustCompile(`^(\*[\w :,./-]+\*|(<https://[^<>|\s]+\|[a-z0-9.-]+>\n?)+)$`)
)

// Slack takes an incoming webhook's message of at most 50 sections, each of 1 to 3,000 characters.
func Slack(body []byte, header http.Header) error {
	var message struct {
		Text   string
		Mrkdwn bool
		Unfurl bool `json:"unfurl_links"`
		Blocks []struct {
			Type string
			Text struct {
				Type, Text      string
				Emoji, Verbatim bool
			}
		}
	}
	if err := decodeStrictly(body, header, &message); err != nil {
		return err
	}
	if message.Text == "" || len(message.Blocks) > 50 || slackControl.MatchString(message.Text) {
		return errors.New("it needs a text without mentions, and at most 50 blocks")
	}
	for _, block := range message.Blocks {
		switch text, length := block.Text, utf8.RuneCountInString(block.Text.Text); {
		case block.Type != "section" || length == 0 || length > 3000:
			return fmt.Errorf("a %s has %d characters", block.Type, length)
		case slackControl.MatchString(text.Text):
			return errors.New("it mentions someone")
		case text.Type != "plain_text" &&
			(text.Type != "mrkdwn" || !text.Verbatim || !slackMarkup.MatchString(text.Text)):
			return fmt.Errorf("%q would be read as markup", text.Text)
		}
	}
	return nil
}

// Teams takes one Adaptive Card of at most 28 KB, made only of elements that read no Markdown.
func Teams(body []byte, header http.Header) error {
	var message struct {
		Type, Summary string
		Attachments   []struct {
			ContentType string
			Content     struct {
				Type, Version string
				Body          []struct {
					Type    string
					Inlines []struct{ Type, Text, Weight string }
					Actions []struct{ Type, Title, URL string }
				}
			}
		}
	}
	if err := decodeStrictly(body, header, &message); err != nil {
		return err
	}
	if len(body) > 28_000 || message.Type != "message" || len(message.Attachments) != 1 {
		return errors.New("it must be a message of at most 28 KB, with one attachment")
	}
	card := message.Attachments[0]
	if card.ContentType != "application/vnd.microsoft.card.adaptive" || card.Content.Type != "AdaptiveCard" {
		return errors.New("the attachment is no Adaptive Card")
	}
	for _, element := range card.Content.Body {
		isText := element.Type == "RichTextBlock" && len(element.Inlines) == 1 && element.Inlines[0].Type == "TextRun"
		if !isText && (element.Type != "ActionSet" || len(element.Actions) > 6) {
			return fmt.Errorf("this %s is not allowed", element.Type)
		}
	}
	return nil
}

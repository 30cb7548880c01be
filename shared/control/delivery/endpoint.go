package delivery

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/model/chat"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// The keys of a Notifier's Secret.
const (
	keyURL        = "url"
	keySigningKey = "signingKey"
)

const sendTimeout = 15 * time.Second

var errForbiddenAddress = errors.New("its address is link-local, or a cloud's metadata service, and is refused")

// metadataServices are those outside the link-local ranges.
var metadataServices = []netip.Addr{
	netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("fd20:ce::254"), netip.MustParseAddr("100.100.100.200"),
	netip.MustParseAddr("168.63.129.16"),
}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// checkAddress takes a host, with or without a port. A name passes, and is checked again as it resolves.
func checkAddress(host string) error {
	if alone, _, err := net.SplitHostPort(host); err == nil {
		host = alone
	}
	address, _ := netip.ParseAddr(strings.Trim(host, "[]")) // A name gives the zero address, which is none of these.
	if address = address.WithZone("").Unmap(); nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if address.IsLinkLocalUnicast() || address.IsMulticast() || address.IsUnspecified() ||
		slices.Contains(metadataServices, address) {
		return errForbiddenAddress
	}
	return nil
}

// transport is used without a client, and so follows no redirect.
var transport = &http.Transport{
	Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute,
	DialContext: (&net.Dialer{
		Control: func(_, address string, _ syscall.RawConn) error { return checkAddress(address) },
	}).DialContext,
}

// endpoint is a Notifier's Secret, read.
type endpoint struct {
	kind   api.NotifierType
	url    *url.URL
	signer *standardwebhooks.Webhook
}

// misconfigured is a fault of a Notifier or its Secret.
type misconfigured string

func (m misconfigured) Error() string { return string(m) }

func openEndpoint(ctx context.Context, reader kube.Reader, notifier *api.Notifier) (*endpoint, error) {
	name := notifier.Spec.SecretRef.Name
	secret, err := kube.Find[corev1.Secret](ctx, reader, notifier.Namespace, name)
	if secret == nil {
		return nil,
			cmp.Or(err, error(misconfigured("The Secret "+name+" does not exist. Create it, with the key url.")))
	}
	if _, err := metav1.LabelSelectorAsSelector(notifier.Spec.Selector); err != nil {
		return nil, misconfigured(fmt.Sprintf("The selector is invalid, so nothing is sent: %v.", err))
	}
	value := func(key string) string { return strings.Trim(string(secret.Data[key]), "\ufeff \t\r\n") }
	to := &endpoint{kind: notifier.Spec.Type}
	if to.url, err = url.Parse(value(keyURL)); err != nil || to.url.Host == "" ||
		(to.url.Scheme != "https" && to.url.Scheme != "http") {
		return nil, misconfigured("The url in the Secret " + name + " is not an https or http address.")
	}
	if err := checkAddress(to.url.Host); err != nil {
		return nil, misconfigured(fmt.Sprintf("The url in the Secret %s cannot be used: %v.", name, err))
	}
	if key := value(keySigningKey); key != "" {
		if to.signer, err = standardwebhooks.NewWebhook(key); err != nil {
			return nil, misconfigured("The signingKey in the Secret " + name + " must be whsec_ and base64. " +
				"Make one with: echo whsec_$(openssl rand -base64 32)")
		}
	}
	return to, nil
}

// send posts one event to a webhook, or any number to a chat. Its errors tell nothing of the address.
func (to *endpoint) send(ctx context.Context, all []outbox.Event, now time.Time) error {
	body, header, err := to.request(all, now)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.url.String(), bytes.NewReader(body))
	if err != nil {
		return errors.New("has an address that cannot be used")
	}
	if request.Header = header; to.url.User != nil {
		password, _ := to.url.User.Password()
		request.SetBasicAuth(to.url.User.Username(), password)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return errors.New(causeOf(err))
	}
	if _ = response.Body.Close(); response.StatusCode/100 != 2 {
		return host.ResponseErrorOf(response)
	}
	return nil
}

func (to *endpoint) request(all []outbox.Event, now time.Time) ([]byte, http.Header, error) {
	if to.kind != api.NotifierWebhook {
		var told []chat.Event
		for _, e := range all {
			told = append(told, chat.Event{Topic: append(e.Topics(), "")[0], Run: e.Data})
		}
		return chat.Message(to.kind, told), http.Header{"Content-Type": {"application/json"}}, nil
	}
	body, err := json.Marshal(all[0].CloudEvent())
	id := "msg_" + shorthash.Of(all[0].ID) // The standard forbids dots.
	header := http.Header{
		"Content-Type": {"application/cloudevents+json"}, "Webhook-Id": {id},
		"Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)},
	}
	if err == nil && to.signer != nil {
		var signature string
		signature, err = to.signer.Sign(id, now, body)
		header.Set("Webhook-Signature", signature)
	}
	return body, header, err
}

func causeOf(err error) string {
	switch {
	case errors.Is(err, errForbiddenAddress):
		return "was not tried: " + errForbiddenAddress.Error()
	case errors.Is(err, context.DeadlineExceeded):
		return "did not answer in time"
	case errors.As(err, new(*net.DNSError)):
		return "has a host name that does not resolve"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "has a certificate that is not trusted"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "refused the connection"
	default:
		return "could not be reached"
	}
}

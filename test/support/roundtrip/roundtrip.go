// Package roundtrip lets a test be, or stand in front of, an HTTP transport.
package roundtrip

import "net/http"

// Func is a function as a transport.
type Func func(*http.Request) (*http.Response, error)

// RoundTrip implements http.RoundTripper.
func (f Func) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

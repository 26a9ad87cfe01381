package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"sbox/ports"
)

var (
	errStalled = errors.New("it stopped responding")
	// errNoFile is a hub's word that a file is absent, which may be no fault.
	errNoFile = errors.New("no such file")
)

// A server is a connection to the hub, for the length of one fetch.
type server struct {
	endpoint *url.URL
	client   *retryablehttp.Client
	agent    string
	hasToken bool
}

func (c *Client) connect() (*server, error) {
	endpoint, err := url.Parse(c.settings.endpoint)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT is not a web address; write it as https://host, or unset it")
	}
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax = 2
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	// The default obeys Retry-After, which can mean minutes without a word.
	client.Backoff = func(_, _ time.Duration, attempt int, _ *http.Response) time.Duration {
		return 200 * time.Millisecond << attempt
	}
	client.HTTPClient.CheckRedirect = checkRedirect
	client.HTTPClient.Transport = authorizer{client.HTTPClient.Transport, endpoint, c.settings.token}
	return &server{endpoint: endpoint, client: client, agent: cmp.Or(c.agent, "sbox"), hasToken: c.settings.token != ""}, nil
}

// An authorizer adds the token to requests for the hub itself. net/http would
// forward it through a redirect to a subdomain or another port.
type authorizer struct {
	next  http.RoundTripper
	hub   *url.URL
	token string
}

func (a authorizer) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.token != "" && request.URL.Scheme == a.hub.Scheme && request.URL.Host == a.hub.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+a.token)
	}
	return a.next.RoundTrip(request)
}

// CloseIdleConnections is what [http.Client.CloseIdleConnections] looks for.
func (a authorizer) CloseIdleConnections() {
	(&http.Client{Transport: a.next}).CloseIdleConnections()
}

// checkRedirect stops a HEAD request at the redirect that describes the file,
// because the storage that it leads to knows neither commit nor digest.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	header := next.Response.Header
	leavesHub := next.URL.Host != earlier[len(earlier)-1].URL.Host && header.Get("X-Repo-Commit") != ""
	if next.Method == http.MethodHead && (header.Get("X-Linked-Etag") != "" || leavesHub) {
		return http.ErrUseLastResponse
	}
	if len(earlier) >= 10 {
		return errors.New("stopped after 10 redirects")
	}
	return nil
}

// A request asks about a file, or for its content from some byte on.
type request struct {
	method               string
	repo, revision, name string
	from                 int64
	// patience is how long the hub may stay silent, at any point.
	patience time.Duration
}

// ask gives read the hub's response and its body, unless the response is a refusal.
func (s *server) ask(ctx context.Context, r request, read func(*http.Response, io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.patience, func() { cancel(errStalled) })
	defer watchdog.Stop()

	address := fmt.Sprintf("%s/%s/resolve/%s/%s", s.endpoint, r.repo, url.PathEscape(r.revision), r.name)
	call, err := retryablehttp.NewRequestWithContext(ctx, r.method, address, nil)
	if err != nil {
		return err
	}
	call.Header.Set("User-Agent", s.agent)
	call.Header.Set("Accept-Encoding", "identity") // Sizes, ranges and digests are those of the plain file.
	if r.from > 0 {
		call.Header.Set("Range", fmt.Sprintf("bytes=%d-", r.from))
	}
	response, err := s.client.Do(call)
	if response != nil {
		defer func() { _ = response.Body.Close() }()
	}
	if err != nil {
		return s.unreachable(cmp.Or(context.Cause(ctx), err))
	}
	if response.StatusCode >= 400 && response.StatusCode != http.StatusRequestedRangeNotSatisfiable {
		return s.refusal(r, response)
	}
	err = read(response, watchedReader{response.Body, func(int) error {
		watchdog.Reset(r.patience)
		return nil
	}})
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		return fmt.Errorf("%w: %w", errCutOff, errStalled)
	}
	return err
}

func (s *server) unreachable(err error) error {
	// The address of a redirect carries a signature, which has no place in a log.
	if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
		err = wrapped.Err
	}
	return fmt.Errorf("cannot reach %s: %w; check the network and HF_ENDPOINT, or name a folder that has the model", s.endpoint.Host, err)
}

// refusal explains an error status. The hub adds a code, which a mirror may not.
// It does not tell an unknown model from a private one.
func (s *server) refusal(r request, response *http.Response) error {
	host, status := s.endpoint.Host, response.StatusCode
	useToken := "set HF_TOKEN to the token of an account that may read it"
	if s.hasToken {
		useToken = "see that HF_TOKEN is valid, and that its account may read it"
	}
	switch code := response.Header.Get("X-Error-Code"); {
	case code == "GatedRepo":
		return fmt.Errorf("it is gated; accept its terms on its page at %s, and %s", host, useToken)
	case code == "RevisionNotFound":
		return fmt.Errorf("the revision %q was %w at %s; name a branch, tag or commit that the model has", r.revision, ports.ErrNotFound, host)
	case code == "RepoNotFound" || status == http.StatusUnauthorized:
		return fmt.Errorf("%w at %s; check the name, or if the model is private, %s", ports.ErrNotFound, host, useToken)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s: %w at %s", r.name, errNoFile, host)
	case status == http.StatusForbidden:
		return fmt.Errorf("%s refuses it (%s); check the name, or if the model is gated, %s", host, response.Status, useToken)
	default:
		return fmt.Errorf("%s answered %s; try again later, or set HF_ENDPOINT to a mirror", host, response.Status)
	}
}

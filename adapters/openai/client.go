// Package openai reaches models on servers that speak OpenAI's protocol: llama.cpp, Ollama and
// hosted services.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"sbox/adapters/internal/address"
	"sbox/ports"
)

const (
	// longestWait bounds a Retry-After, which can mean hours.
	longestWait = 30 * time.Second
	// largestReply bounds what is read of one response.
	largestReply = 64 << 20
)

// Servers opens models. Those on one host take turns, as many at a time as their addresses
// allow. The zero value is ready, and must not be copied once used.
type Servers struct {
	UserAgent string
	// Warn, if set, is told once of each doubt about a model's answers.
	Warn func(string)

	turns, warned sync.Map
}

// Check fails with [ports.ErrInvalid] if an address cannot be read. It makes no request.
func Check(source string) error {
	_, err := parse(source)
	return err
}

func parse(source string) (address.Server, error) {
	at, err := address.Parse(source, os.Getenv("OLLAMA_HOST"))
	return at, ports.Invalid(err)
}

// A client makes the requests for one model.
type client struct {
	address.Server
	servers *Servers
	http    *retryablehttp.Client
	key     string
	turns   chan struct{}
	// llama is true of llama.cpp.
	llama bool
}

func (s *Servers) connect(source string) (*client, error) {
	at, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := &client{Server: at, servers: s, http: retryablehttp.NewClient()}
	if at.KeyEnv != "" {
		if c.key = strings.TrimSpace(os.Getenv(at.KeyEnv)); c.key == "" || strings.ContainsFunc(c.key, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, ports.Invalid(fmt.Errorf("the environment variable %s has no key; set it to the key for %s", at.KeyEnv, at.URL.Host))
		}
	}
	turns, _ := s.turns.LoadOrStore(fmt.Sprint(at.URL.Host, " ", at.Parallel), make(chan struct{}, at.Parallel))
	c.turns = turns.(chan struct{})
	c.http.Logger, c.http.RetryMax, c.http.RetryWaitMin, c.http.RetryWaitMax = nil, at.Retries, 250*time.Millisecond, longestWait
	c.http.CheckRetry, c.http.ErrorHandler = passing, retryablehttp.PassthroughErrorHandler
	c.http.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return min(most, retryablehttp.DefaultBackoff(least, most, attempt, response))
	}
	// A redirect would take the key and the prompt to somewhere that the user did not name.
	c.http.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.http.HTTPClient.Transport.(*http.Transport).ResponseHeaderTimeout = c.patience()
	return c, nil
}

// passing reports whether a failure may not happen again. A status of 500 does, as a rule.
func passing(ctx context.Context, response *http.Response, err error) (bool, error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	} else if err != nil {
		return errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.EOF), nil
	}
	return slices.Contains([]int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, response.StatusCode), nil
}

func (c *client) patience() time.Duration { return time.Duration(c.Timeout) * time.Second }

// Close drops the idle connections.
func (c *client) Close() error {
	c.http.HTTPClient.CloseIdleConnections()
	return nil
}

func (c *client) warn(format string, args ...any) {
	if _, told := c.servers.warned.LoadOrStore(c.URL.Host+format, true); !told && c.servers.Warn != nil {
		c.servers.Warn(c.URL.Host + " " + fmt.Sprintf(format, args...))
	}
}

var errSilent = errors.New("silent")

// ask posts a body to a route, or gets the route if the body is nil, and gives read the reply.
// An error status fails with a [*refusal].
func (c *client) ask(ctx context.Context, route string, body map[string]any, read func(*http.Response) error) error {
	select {
	case c.turns <- struct{}{}:
		defer func() { <-c.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	request, err := c.request(ctx, route, body)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if response != nil {
		defer func() { _ = response.Body.Close() }()
	}
	if err != nil {
		return c.unreachable(cmp.Or(ctx.Err(), err))
	}
	watchdog := time.AfterFunc(c.patience(), func() { cancel(errSilent) })
	defer watchdog.Stop()
	response.Body = watched{http.MaxBytesReader(nil, response.Body, largestReply), func() { watchdog.Reset(c.patience()) }}
	if response.StatusCode >= http.StatusMultipleChoices {
		return c.refusalOf(response)
	} else if err = read(response); err != nil && ctx.Err() != nil {
		return c.unreachable(context.Cause(ctx))
	}
	return err
}

func (c *client) request(ctx context.Context, route string, body map[string]any) (*retryablehttp.Request, error) {
	method, content := http.MethodGet, any(nil)
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, ports.Invalid(fmt.Errorf("write the request: %w", err))
		}
		method, content = http.MethodPost, data
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, c.URL.String()+route, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", cmp.Or(c.servers.UserAgent, "sbox"))
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	return request, nil
}

func (c *client) unreachable(err error) error {
	wrapped, ok := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errSilent) || ok && wrapped.Timeout():
		return fmt.Errorf("%s timed out, with a timeout of %d s; if it is only slow, raise that", c.URL.Host, c.Timeout)
	case strings.Contains(err.Error(), "HTTP response to HTTPS") || strings.Contains(err.Error(), "not look like a TLS"):
		return fmt.Errorf("%s does not speak https; write its address with http://", c.URL.Host)
	case ok:
		err = wrapped.Err
	}
	return fmt.Errorf("cannot reach %s: %s; start the server, or check its address", c.URL.Host, c.quote(err.Error()))
}

// A watched body tells of each read.
type watched struct {
	io.ReadCloser
	heard func()
}

func (w watched) Read(p []byte) (int, error) {
	defer w.heard()
	return w.ReadCloser.Read(p)
}

// decode reads one JSON value, unless it tells of an error.
func (c *client) decode(from io.Reader, into any) error {
	data, err := io.ReadAll(from)
	if err != nil {
		return fmt.Errorf("the reply of %s was cut off: %s", c.URL.Host, c.quote(err.Error()))
	} else if said, failed := complaint(data); failed {
		return c.refuse(http.StatusOK, said)
	} else if json.Unmarshal(data, into) != nil {
		return fmt.Errorf("%s does not speak OpenAI's protocol: it sent %q; check the address", c.URL, c.quote(string(data)))
	}
	return nil
}

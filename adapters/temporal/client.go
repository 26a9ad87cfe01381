// Package temporal runs sweeps on a Temporal service, which does all the scheduling. A sweep is a workflow
// with a child for each batch of trials, and a trial is an activity. Only digests and numbers are their
// arguments and results: the rest is among the artifacts.
//
// Each build has task queues of its own, so a workflow is only ever replayed by the code that began it.
package temporal

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"sbox/domain/experiment"
	"sbox/ports"
)

// Options say which service to use, and as whom.
type Options struct {
	// Address is HOST:PORT.
	Address, Namespace string
	// Getenv gives TEMPORAL_API_KEY, TEMPORAL_TLS, TEMPORAL_TLS_SERVER_CA_CERT_PATH, TEMPORAL_TLS_SERVER_NAME,
	// TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH, as Temporal's own command reads them.
	Getenv func(string) string
	Build  experiment.Build
	// Attempts bounds those of a trial in a sweep that this client starts, and Heartbeat is how
	// long its worker may be silent.
	Attempts  int
	Heartbeat time.Duration
	Progress  ports.Progress
	Log       zerolog.Logger
}

// A Client is a connection. It implements [ports.Fleet].
type Client struct {
	service client.Client
	options Options
}

var _ ports.Fleet = (*Client)(nil)

// Dial connects, and checks that the namespace can be used.
func Dial(ctx context.Context, options Options) (*Client, error) {
	if strings.ContainsAny(options.Address, "/@ ") || !strings.Contains(options.Address, ":") {
		return nil, ports.Invalid(errors.New("a Temporal service's address is HOST:PORT, such as 127.0.0.1:7233"))
	}
	secure, err := security(options.Getenv)
	if err != nil {
		return nil, ports.Invalid(err)
	}
	settings := client.Options{
		HostPort: options.Address, Namespace: options.Namespace, ConnectionOptions: client.ConnectionOptions{TLS: secure},
		Logger: logger{options.Log, options.Log.Sample(&zerolog.BurstSampler{Burst: 1, Period: 30 * time.Second})},
	}
	if key := options.Getenv("TEMPORAL_API_KEY"); key != "" {
		settings.Credentials = client.NewAPIKeyStaticCredentials(key)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	service, err := client.DialContext(ctx, settings)
	if err != nil {
		return nil, fmt.Errorf("reach Temporal at %s: %w; check --temporal, and TEMPORAL_TLS or TEMPORAL_API_KEY if it needs them", options.Address, err)
	}
	if _, err = service.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: options.Namespace}); err != nil {
		service.Close()
		return nil, fmt.Errorf("use the namespace %q at %s: %w", options.Namespace, options.Address, err)
	}
	return &Client{service, options}, nil
}

// patience bounds a request that should be answered at once.
const patience = 20 * time.Second

// Close ends the connection, and no sweep.
func (c *Client) Close() error {
	c.service.Close()
	return nil
}

// security returns nil for a plain connection. Any key or certificate turns TLS on.
func security(getenv func(string) string) (*tls.Config, error) {
	authority, certificate, key := getenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH"), getenv("TEMPORAL_TLS_CLIENT_CERT_PATH"), getenv("TEMPORAL_TLS_CLIENT_KEY_PATH")
	config := &tls.Config{ServerName: getenv("TEMPORAL_TLS_SERVER_NAME"), MinVersion: tls.VersionTLS12}
	needed := cmp.Or(getenv("TEMPORAL_API_KEY"), authority, certificate, key, config.ServerName) != ""
	switch on, err := strconv.ParseBool(cmp.Or(getenv("TEMPORAL_TLS"), strconv.FormatBool(needed))); {
	case err != nil:
		return nil, errors.New("TEMPORAL_TLS must be true or false")
	case !on && needed:
		return nil, errors.New("TEMPORAL_TLS is false, and a key or certificate is set, which is only ever used over TLS; unset one of them")
	case !on:
		return nil, nil
	case (certificate == "") != (key == ""):
		return nil, errors.New("TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH go together")
	}
	if authority != "" {
		pem, err := os.ReadFile(authority)
		if config.RootCAs = x509.NewCertPool(); err == nil && !config.RootCAs.AppendCertsFromPEM(pem) {
			err = fmt.Errorf("%s has no PEM certificate", authority)
		}
		if err != nil {
			return nil, fmt.Errorf("TEMPORAL_TLS_SERVER_CA_CERT_PATH: %w", err)
		}
	}
	if certificate != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if config.Certificates = []tls.Certificate{pair}; err != nil {
			return nil, fmt.Errorf("TEMPORAL_TLS_CLIENT_CERT_PATH and its key: %w", err)
		}
	}
	return config, nil
}

// rollQueue is polled by every worker of any build, and given nothing. It tells who is there.
const rollQueue = "sbox"

func sweepQueue(build experiment.Build) string { return rollQueue + "-" + build.Lineage() }

func trialQueue(sweeps string, device experiment.Device) string { return sweeps + "-" + string(device) }

// logger keeps the SDK's words for debugging, but for the loss of the service, which every poller repeats.
type logger struct{ all, rare zerolog.Logger }

func (l logger) Debug(string, ...any)                {}
func (l logger) Info(message string, fields ...any)  { l.all.Debug().Fields(fields).Msg(message) }
func (l logger) Error(message string, fields ...any) { l.Info(message, fields...) }

func (l logger) Warn(message string, fields ...any) {
	if l.Info(message, fields...); strings.HasPrefix(message, "Failed to poll") && len(fields) > 0 {
		l.rare.Warn().Msgf("Temporal does not answer, and is tried again: %v", fields[len(fields)-1])
	}
}

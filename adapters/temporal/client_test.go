package temporal

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"sbox/ports"
)

// guarded is a service that answers only those who have its key.
type guarded struct {
	workflowservice.UnimplementedWorkflowServiceServer
}

func (guarded) DescribeNamespace(ctx context.Context, _ *workflowservice.DescribeNamespaceRequest) (*workflowservice.DescribeNamespaceResponse, error) {
	if !slices.Contains(metadata.ValueFromIncomingContext(ctx, "authorization"), "Bearer open") {
		return nil, status.Error(codes.Unauthenticated, "no key")
	}
	return &workflowservice.DescribeNamespaceResponse{}, nil
}

func TestTLSAndKeys(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	web := httptest.NewTLSServer(nil) // for its certificate, which is the loopback's
	web.Close()
	pair := web.TLS.Certificates[0]
	private, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(err)
	certificate, key := filepath.Join(t.TempDir(), "certificate.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600))
	must(os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert})))
	workflowservice.RegisterWorkflowServiceServer(server, guarded{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	const refused, invalid = "refused", "invalid"
	for _, c := range []struct{ name, value, want string }{
		{"TEMPORAL_TLS", "true", ""},
		{"TEMPORAL_TLS_SERVER_NAME", "example.com", ""},
		{"TEMPORAL_TLS_SERVER_NAME", "other.example", refused},
		{"TEMPORAL_API_KEY", "wrong", refused},
		{"TEMPORAL_TLS_SERVER_CA_CERT_PATH", "", refused},
		{"TEMPORAL_TLS_SERVER_CA_CERT_PATH", key, invalid},
		{"TEMPORAL_TLS_CLIENT_KEY_PATH", "", invalid},
		{"TEMPORAL_TLS", "false", invalid},
		{"TEMPORAL_TLS", "maybe", invalid},
	} {
		env := map[string]string{
			"TEMPORAL_API_KEY": "open", "TEMPORAL_TLS_SERVER_CA_CERT_PATH": certificate, "TEMPORAL_TLS_CLIENT_CERT_PATH": certificate, "TEMPORAL_TLS_CLIENT_KEY_PATH": key,
		}
		env[c.name] = c.value
		client, err := Dial(t.Context(), Options{Address: listener.Addr().String(), Namespace: "lab", Getenv: func(name string) string { return env[name] }})
		got := refused
		if err == nil {
			got = ""
			must(client.Close())
		} else if errors.Is(err, ports.ErrInvalid) {
			got = invalid
		}
		if got != c.want {
			t.Errorf("with %s=%s, connecting gave %v, want %q", c.name, c.value, err, c.want)
		}
	}
}

package fake_test

import (
	"testing"

	"sbox/ports/portstest"
	"sbox/ports/portstest/fake"
)

func TestTheEncodersKeepTheirContracts(t *testing.T) {
	portstest.Embedder(t, fake.Embedder{})
	portstest.Reranker(t, fake.Reranker{})
}

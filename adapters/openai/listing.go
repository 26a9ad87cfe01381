package openai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"sbox/ports"
)

// A listed model has what servers of several kinds add to its name.
type listed struct {
	ID            string
	Owner         string `json:"owned_by"`
	MaxModelLen   int    `json:"max_model_len"`
	ContextLength int    `json:"context_length"`
	Meta          struct {
		Context    int   `json:"n_ctx"`
		Trained    int   `json:"n_ctx_train"`
		Parameters int64 `json:"n_params"`
	}
}

// usualContext is taken if nobody says. It is Ollama's least.
const usualContext = 4096

// find settles the model's name, and its context if that is known. A name that is not listed is
// left for the server to refuse, since servers have aliases.
func (c *client) find(ctx context.Context) (ports.ModelInfo, error) {
	var list struct{ Data []listed }
	err := c.ask(ctx, "/models", nil, func(r *http.Response) error { return c.decode(r.Body, &list) })
	if r, ok := errors.AsType[*refusal](err); err != nil && (c.Model == "" || !ok || !slices.Contains([]int{403, 404, 405, 501}, r.status)) {
		return ports.ModelInfo{}, err
	}
	var found listed
	var names []string
	for _, model := range list.Data {
		if names = append(names, model.ID); model.ID == c.Model || c.Model == "" {
			found = model
		}
	}
	if c.Model == "" && len(names) != 1 {
		return ports.ModelInfo{}, ports.Invalid(fmt.Errorf("%s has %d models [%s]; name one, as in %s#model=NAME", c.URL.Host, len(names), c.quote(strings.Join(names, ", ")), c.URL))
	}
	c.Model, c.llama = cmp.Or(c.Model, found.ID), slices.ContainsFunc(list.Data, func(model listed) bool { return model.Owner == "llamacpp" })
	c.Context = max(0, cmp.Or(c.Context, found.MaxModelLen, found.ContextLength, found.Meta.Context, found.Meta.Trained))
	sum := digest(c.Model, found.Meta.Parameters)
	return ports.ModelInfo{
		Family: "served", Parameters: max(0, found.Meta.Parameters), Context: cmp.Or(c.Context, usualContext),
		Weights: sum, Tokenizer: sum, Precision: "unknown", Device: ports.OnServer, Kernels: c.quote(c.Model),
	}, nil
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

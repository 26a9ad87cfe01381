package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/ports"
)

// A Client is the owner's, of the server that holds a box. It implements [app.Keeper].
type Client struct{ URL, Token string }

// direct uses no proxy, since the server is on this machine.
var direct = &http.Client{Transport: &http.Transport{}}

// do makes a GET if it has no body.
func do[Out any](ctx context.Context, c Client, path string, body any) (out Out, _ error) {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		data, _ = json.Marshal(body) // It is plain data.
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+"/api/v1"+path, bytes.NewReader(data))
	if err != nil {
		return out, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := direct.Do(request)
	if err != nil {
		return out, fmt.Errorf("reach the server that holds the box: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return out, json.NewDecoder(response.Body).Decode(&out)
	}
	var f failure
	if json.NewDecoder(response.Body).Decode(&f) != nil {
		f.Error.Message = response.Status
	}
	if err = errors.New(f.Error.Message); response.StatusCode == http.StatusBadRequest || response.StatusCode == http.StatusRequestEntityTooLarge {
		err = ports.Invalid(err)
	}
	return out, err
}

// Command has the server run one.
func (c Client) Command(ctx context.Context, command Command) (Outcome, error) {
	return do[Outcome](ctx, c, "/commands", command)
}

// Remember implements [app.Keeper].
func (c Client) Remember(ctx context.Context, statement app.Statement) ([]fact.Fact, error) {
	facts, err := do[list[fact.Fact]](ctx, c, "/facts", statement)
	return facts.Items, err
}

// Correct implements [app.Keeper].
func (c Client) Correct(ctx context.Context, in app.Correction) ([]fact.Fact, error) {
	facts, err := do[list[fact.Fact]](ctx, c, "/facts/"+url.PathEscape(in.ID)+"/correct", correction{in.Text, in.Value, in.Source, in.Proposed})
	return facts.Items, err
}

// Recall implements [app.Keeper].
func (c Client) Recall(ctx context.Context, query string, limit int) ([]app.Hit, error) {
	hits, err := do[list[app.Hit]](ctx, c, "/recall?"+url.Values{"q": {query}, "limit": {strconv.Itoa(limit)}}.Encode(), nil)
	return hits.Items, err
}

// Ask implements [app.Keeper].
func (c Client) Ask(ctx context.Context, question app.Question) (app.Answered, error) {
	return do[app.Answered](ctx, c, "/ask", question)
}

// Explain implements [app.Keeper].
func (c Client) Explain(ctx context.Context, id string) (episode.Explanation, error) {
	return do[episode.Explanation](ctx, c, "/answers/"+url.PathEscape(id), nil)
}

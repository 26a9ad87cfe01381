package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"sbox/ports"
)

// These bound a request's body, and one that has a file in it.
const largestBody, largestUpload = 1 << 20, 64 << 20

// A route is one operation. The OpenAPI document is made from the same values that serve it.
type route struct {
	method, path, summary string
	in, out               reflect.Type
	handle                func(*call) (any, error)
	// open is true if the public token may call it, and lenient if its body may have other keys.
	open, lenient bool
	largest       int64
	// events describes those that it can stream.
	events string
}

// A call is a request that has been authorized.
type call struct {
	context.Context
	route
	w       http.ResponseWriter
	request *http.Request
	public  bool
	// streaming is true once the first event has been sent.
	streaming bool
}

// on returns a route whose input is its query for a GET, and otherwise its body.
func on[In, Out any](pattern, summary string, handle func(*call, In) (Out, error)) route {
	method, path, _ := strings.Cut(pattern, " ")
	if !strings.HasPrefix(path, "/v1/") {
		path = "/api/v1" + path
	}
	return route{method: method, path: path, summary: summary, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](), handle: func(c *call) (any, error) {
		var in In
		if err := c.decode(&in); err != nil {
			return nil, err
		}
		return handle(c, in)
	}}
}

type none struct{}

func (r route) forAll() route {
	r.open = true
	return r
}

func (r route) withFiles() route {
	r.largest = largestUpload
	return r
}

func (r route) streams(events string) route {
	r.events = events
	return r
}

func (s *Server) serve(r route, w http.ResponseWriter, request *http.Request) {
	c := &call{Context: request.Context(), route: r, w: w, request: request}
	var result any
	var err error
	if c.public, err = s.authorize(request, r.open); err == nil {
		result, err = r.handle(c)
	}
	switch {
	case c.streaming && err != nil:
		c.send("error", s.failureOf(err))
	case c.streaming:
	case err != nil:
		s.fail(w, err)
	default:
		reply(w, http.StatusOK, result)
	}
}

// A parameter is a key of a route's input.
type parameter struct {
	name, meaning string
	kind          reflect.Type
	required      bool
}

func parameters(in reflect.Type) (all []parameter) {
	for _, field := range reflect.VisibleFields(in) {
		if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			all = append(all, parameter{name, field.Tag.Get("jsonschema"), field.Type, options == ""})
		}
	}
	return all
}

func (c *call) decode(into any) error {
	// A slow sender must not keep its connection for ever.
	control := http.NewResponseController(c.w)
	_ = control.SetReadDeadline(time.Now().Add(time.Minute))
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.request.Body, cmp.Or(c.largest, largestBody)))
	_ = control.SetReadDeadline(time.Time{})
	if c.method == http.MethodGet && err == nil {
		data, err = c.query()
	}
	if err != nil {
		return ports.Invalid(err)
	} else if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}")
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil && json.Valid(data) {
		return ports.Invalid(errors.New("the body must be one JSON object"))
	} else if err != nil {
		return ports.Invalid(fmt.Errorf("the body must be one JSON object: %w", err))
	}
	for _, p := range parameters(c.in) {
		if value := given[p.name]; p.required && (value == nil || string(value) == "null") {
			return ports.Invalid(fmt.Errorf("%q is missing", p.name))
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if !c.lenient {
		decoder.DisallowUnknownFields()
	}
	err = decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number", reflect.Slice: "a list"}
		err = fmt.Errorf("%q must be %s", wrong.Field, cmp.Or(wanted[wrong.Type.Kind()], "an object"))
	}
	return ports.Invalid(err)
}

// query returns the query as a JSON object.
func (c *call) query() ([]byte, error) {
	values, known := map[string]any{}, parameters(c.in)
	for name, texts := range c.request.URL.Query() {
		at := slices.IndexFunc(known, func(p parameter) bool { return p.name == name })
		switch {
		case at < 0:
			return nil, fmt.Errorf("there is no parameter %q", name)
		case texts[0] == "":
		case known[at].kind.Kind() != reflect.String && json.Valid([]byte(texts[0])):
			values[name] = json.RawMessage(texts[0])
		default:
			values[name] = texts[0]
		}
	}
	return json.Marshal(values)
}

func (c *call) wantsEvents() bool {
	return strings.Contains(c.request.Header.Get("Accept"), "text/event-stream")
}

// send writes a server-sent event, with no name for "". A caller that does not read it within a few seconds loses its connection, and holds up no other.
func (c *call) send(name string, data any) {
	if !c.streaming {
		c.w.Header().Set("Content-Type", "text/event-stream")
		c.streaming = true
	}
	text, ok := data.(string)
	if !ok {
		encoded, _ := json.Marshal(data) // It is plain data.
		text = string(encoded)
	}
	if name != "" && !strings.HasPrefix(c.path, "/v1/") {
		name = "event: " + name + "\n"
	} else {
		name = ""
	}
	control := http.NewResponseController(c.w)
	_ = control.SetWriteDeadline(time.Now().Add(10 * time.Second))
	_, _ = fmt.Fprintf(c.w, "%sdata: %s\n\n", name, text)
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
}

// list is the body of a route that gives a few things, with no paging.
type list[T any] struct {
	Items []T `json:"items"`
}

func listOf[T any](items []T, err error) (list[T], error) {
	return list[T]{append([]T{}, items...)}, err
}

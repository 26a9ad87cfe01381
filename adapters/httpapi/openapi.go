package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

type object = map[string]any

// schemaOf returns a type's. An answer may gain keys in a later release, so no object is closed.
func schemaOf(t reflect.Type) (schema any, _ error) {
	typed, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {}, reflect.TypeFor[[]byte](): {Type: "string", ContentEncoding: "base64"},
	}})
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(typed)
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	open(schema)
	return schema, err
}

func open(schema any) {
	o, ok := schema.(object)
	if !ok {
		return
	}
	if others, ok := o["additionalProperties"]; ok && others == false {
		delete(o, "additionalProperties")
	} else if ok && o["type"] == "object" {
		o["type"] = []string{"object", "null"} // It is a map.
	}
	for _, inner := range o {
		open(inner)
	}
}

// document returns the OpenAPI document of the routes.
func (s *Server) document() (object, error) {
	paths := object{}
	var failed error
	schema := func(t reflect.Type) any {
		made, err := schemaOf(t)
		if err != nil {
			failed = err
		}
		return made
	}
	for _, r := range s.routes {
		content := object{"application/json": object{"schema": schema(r.out)}}
		if r.events != "" {
			content["text/event-stream"] = object{"schema": object{"type": "string", "description": r.events}}
		}
		inputs := []object{}
		for _, name := range wildcard.FindAllStringSubmatch(r.path, -1) {
			inputs = append(inputs, object{"name": name[1], "in": "path", "required": true, "schema": object{"type": "string"}})
		}
		operation := object{
			"operationId": strings.ToLower(r.method) + strings.NewReplacer("/api/v1", "", "/", "_", ".", "_", "{", "by_", "}", "").Replace(r.path),
			"summary":     r.summary,
			"responses":   object{"200": object{"description": "It was done.", "content": content}, "default": object{"$ref": "#/components/responses/failure"}},
		}
		if r.open {
			operation["description"] = "The public token may call it too."
		}
		if r.method == http.MethodGet {
			for _, p := range parameters(r.in) {
				inputs = append(inputs, object{"name": p.name, "in": "query", "required": p.required, "description": p.meaning, "schema": schema(p.kind)})
			}
		} else if r.in.NumField() > 0 {
			operation["requestBody"] = object{"required": true, "content": object{"application/json": object{"schema": schema(r.in)}}}
		}
		if operation["parameters"] = inputs; paths[r.path] == nil {
			paths[r.path] = object{}
		}
		paths[r.path].(object)[strings.ToLower(r.method)] = operation
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "sbox", "version": "1"}, "paths": paths, "security": []object{{"token": []string{}}},
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses":       object{"failure": object{"description": "It was refused, or failed.", "content": object{"application/json": object{"schema": schema(reflect.TypeFor[failure]())}}}},
		},
	}, failed
}

package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/stockade/stockade/wire"
)

const description = `Money and points are integers of minor units. Times are RFC 3339, and an end is exclusive.

A 2xx answer is durable. After a 4xx, nothing changed. After a 503 or no answer, send the request again with the same Idempotency-Key.`

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// OpenAPI describes every route.
func (a *API) OpenAPI() *huma.OpenAPI {
	schemas := newRegistry()
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "Stockade", Version: cmp.Or(a.Version, "devel"), Description: description, License: &huma.License{Name: "MIT", Identifier: "MIT"}},
		Components: &huma.Components{
			Schemas:         schemas,
			SecuritySchemes: map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}},
		},
	}
	for i := range a.routes {
		document.AddOperation(a.routes[i].describe(schemas))
	}
	code := schemas.Map()["Problem"].Properties["code"]
	for _, name := range slices.Sorted(maps.Keys(wire.Statuses)) {
		code.Enum = append(code.Enum, name)
	}
	return document
}

func newRegistry() huma.Registry {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	aliasOptional[int64](schemas)
	aliasOptional[bool](schemas)
	aliasOptional[string](schemas)
	aliasOptional[time.Time](schemas)
	aliasOptional[wire.Status](schemas)
	aliasOptional[json.RawMessage](schemas)
	aliasOptional[[]wire.Component](schemas)
	return schemas
}

// aliasOptional describes an Optional as its value.
func aliasOptional[T any](schemas huma.Registry) {
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Optional[T]](), reflect.TypeFor[T]())
}

func (r *route) describe(schemas huma.Registry) *huma.Operation {
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: schemas.Schema(t, true, "")}}
	}
	op := &huma.Operation{
		Method: r.method, Path: r.path, OperationID: r.id, Summary: r.summary, Tags: []string{r.tag}, Parameters: r.parameters(),
		Responses: map[string]*huma.Response{
			"default": {Description: "A problem", Content: content(problemType[0], reflect.TypeFor[wire.Problem]())},
		},
	}
	if r.scope != "" {
		op.Security = []map[string][]string{{"apiKey": {string(r.scope)}}}
	}
	if r.body != nil && r.body != reflect.TypeFor[noBody]() {
		op.RequestBody = &huma.RequestBody{Required: !r.bodyOptional, Content: content(jsonType[0], r.body)}
		if r.conditional {
			allowNulls(schemas.SchemaFromRef(op.RequestBody.Content[jsonType[0]].Schema.Ref))
		}
	}
	headers := map[string]*huma.Param{}
	if r.keyed {
		headers["Idempotent-Replayed"] = &huma.Param{Description: "true if the key had made this before.", Schema: textSchema()}
	}
	if r.hasETag {
		headers["ETag"] = &huma.Param{Description: "For If-Match. Sales do not change it.", Schema: textSchema()}
	}
	for _, status := range r.statuses {
		op.Responses[strconv.Itoa(status)] = &huma.Response{Description: http.StatusText(status), Headers: headers, Content: content(jsonType[0], r.response)}
	}
	return op
}

// allowNulls describes the fields of an edit, where null is the default.
func allowNulls(fields *huma.Schema) {
	for _, field := range fields.Properties {
		if field.Type != "" && !field.Nullable {
			field.Nullable = true
			if field.Enum != nil {
				field.Enum = append(field.Enum, nil)
			}
		}
	}
}

func textSchema() *huma.Schema { return &huma.Schema{Type: huma.TypeString} }

func (r *route) parameters() []*huma.Param {
	var params []*huma.Param
	for _, match := range pathParameter.FindAllStringSubmatch(r.path, -1) {
		params = append(params, &huma.Param{Name: match[1], In: "path", Required: true, Schema: textSchema()})
	}
	for _, p := range r.query {
		params = append(params, &huma.Param{Name: p.name, In: "query", Description: p.doc, Schema: p.schema()})
	}
	if r.keyed {
		params = append(params, &huma.Param{
			Name: "Idempotency-Key", In: "header", Required: true, Schema: textSchema(),
			Description: "Up to 255 bytes, bare or quoted. It commits with its effect and never expires.",
		})
	}
	if r.conditional {
		params = append(params, &huma.Param{
			Name: "If-Match", In: "header", Schema: textSchema(),
			Description: "The ETag that you read. A PUT needs it to replace something with other values.",
		})
	}
	return params
}

func (p param) schema() *huma.Schema {
	switch p.kind {
	case integer, integerFilter:
		return &huma.Schema{Type: huma.TypeInteger, Minimum: new(float64(p.low)), Maximum: new(float64(p.high))}
	case instant:
		return &huma.Schema{Type: huma.TypeString, Format: "date-time"}
	case repeatedFilter:
		return &huma.Schema{Type: huma.TypeArray, Items: textSchema()}
	default:
		return textSchema()
	}
}

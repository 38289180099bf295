package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// reference is the OpenAPI document, arranged for reading.
type reference struct {
	Introduction []string
	// Groups and Schemas go by name, which is the order in which a template ranges over them.
	Groups  map[string][]operation
	Schemas map[string][]field
}

type operation struct {
	Method, Path, Summary, Scope string
	Parameters                   []field
	Body, Answer                 fieldType
	Statuses                     []string
}

type field struct {
	Name, In, Description string
	Type                  fieldType
	Required              bool
	Values                []string
}

// fieldType reads as its Text and then its Schema, which is a link.
type fieldType struct{ Text, Schema string }

func (c *Console) referencePage(v *visit) error {
	return show(v, "reference", "API reference", c.reference())
}

func referenceOf(document *huma.OpenAPI) reference {
	r := reference{Introduction: strings.Split(document.Info.Description, "\n\n"), Groups: map[string][]operation{}, Schemas: map[string][]field{}}
	for _, route := range slices.Sorted(maps.Keys(document.Paths)) {
		item := document.Paths[route]
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if op != nil {
				group := cmp.Or(op.Tags...)
				r.Groups[group] = append(r.Groups[group], operationOf(op))
			}
		}
	}
	for name, schema := range document.Components.Schemas.Map() {
		for _, property := range slices.Sorted(maps.Keys(schema.Properties)) {
			f := fieldOf(property, schema.Properties[property])
			f.Required = slices.Contains(schema.Required, property)
			r.Schemas[name] = append(r.Schemas[name], f)
		}
	}
	return r
}

func operationOf(op *huma.Operation) operation {
	o := operation{Method: op.Method, Path: op.Path, Summary: op.Summary}
	for _, requirement := range op.Security {
		o.Scope = cmp.Or(requirement["apiKey"]...)
	}
	for _, param := range op.Parameters {
		f := fieldOf(param.Name, param.Schema)
		f.In, f.Description, f.Required = param.In, param.Description, param.Required
		o.Parameters = append(o.Parameters, f)
	}
	if op.RequestBody != nil {
		o.Body = contentType(op.RequestBody.Content)
	}
	for status := http.StatusOK; status < http.StatusMultipleChoices; status++ {
		if response := op.Responses[fmt.Sprint(status)]; response != nil {
			o.Statuses, o.Answer = append(o.Statuses, fmt.Sprint(status)), contentType(response.Content)
		}
	}
	return o
}

func fieldOf(name string, schema *huma.Schema) field {
	f := field{Name: name, Description: schema.Description, Type: typeOf(schema)}
	for _, value := range schema.Enum {
		if value != nil {
			f.Values = append(f.Values, fmt.Sprint(value))
		}
	}
	return f
}

func contentType(content map[string]*huma.MediaType) fieldType {
	for _, media := range content {
		return typeOf(media.Schema)
	}
	return fieldType{}
}

func typeOf(schema *huma.Schema) fieldType {
	switch {
	case schema == nil:
		return fieldType{}
	case schema.Ref != "":
		return fieldType{Schema: path.Base(schema.Ref)}
	case schema.Items != nil:
		item := typeOf(schema.Items)
		return fieldType{"list of " + item.Text, item.Schema}
	}
	text := cmp.Or(schema.Type, "JSON")
	if schema.Format == "date-time" {
		text = "time"
	}
	if schema.Nullable {
		text += " or null"
	}
	return fieldType{Text: text}
}

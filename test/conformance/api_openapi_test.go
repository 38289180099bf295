package conformance

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// document is a served OpenAPI document.
type document struct {
	*openapi3.T
	text []byte
}

// readDocument fails the test unless the document is valid OpenAPI.
func readDocument(c *client) document {
	c.Helper()
	text := c.With("Authorization", "").Get("/openapi.json").Is(200).Body
	parsed, err := openapi3.NewLoader().LoadFromData(text)
	if err == nil {
		err = parsed.Validate(c.Context())
	}
	if err != nil {
		c.Fatalf("the OpenAPI document is not valid: %v", err)
	}
	return document{parsed, text}
}

// inspector returns a check that an answer, and the body of a request that succeeded, are as documented.
func (d document) inspector(t *testing.T) func(*answer) {
	routes := http.NewServeMux()
	for path, item := range d.Paths.Map() {
		for method := range item.Operations() {
			routes.Handle(method+" "+path, http.NotFoundHandler())
		}
	}
	validate := d.validator(t)
	return func(a *answer) {
		request := *a.Request
		// The router would take a dot for path syntax.
		request.URL = &url.URL{Path: strings.ReplaceAll(a.Request.URL.EscapedPath(), "/.", "/dot")}
		_, route := routes.Handler(&request)
		method, path, found := strings.Cut(route, " ")
		if !found {
			return
		}
		status := strconv.Itoa(a.Status)
		if a.Status >= 400 {
			status = "default"
		}
		operation := []string{"paths", path, strings.ToLower(method)}
		if err := validate(bytes.NewReader(a.Body), append(operation, "responses", status, "content", a.Header.Get("Content-Type"), "schema")); err != nil {
			t.Errorf("%s\nis not as documented: %v", a, err)
		}
		// A bulk call or a count succeeds with bad items in it, and a body that is not documented may be {}.
		if a.Status < 300 && a.Request.ContentLength > 2 && !bytes.Contains(a.Body, []byte(`"problem":`)) {
			sent, err := a.Request.GetBody()
			if err == nil {
				err = validate(sent, append(operation, "requestBody", "content", "application/json", "schema"))
			}
			if err != nil {
				t.Errorf("%s\nto a body that is not as documented: %v", a, err)
			}
		}
	}
}

// validator returns a check of JSON against the schema that some names lead to in the document.
func (d document) validator(t *testing.T) func(body io.Reader, names []string) error {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	root, err := jsonschema.UnmarshalJSON(bytes.NewReader(d.text))
	if err == nil {
		err = compiler.AddResource("openapi.json", root)
	}
	if err != nil {
		t.Fatal(err)
	}
	var compiling sync.Mutex
	return func(body io.Reader, names []string) error {
		pointer := []string{"openapi.json#"}
		for _, name := range names {
			pointer = append(pointer, url.PathEscape(strings.ReplaceAll(name, "/", "~1")))
		}
		compiling.Lock()
		schema, err := compiler.Compile(strings.Join(pointer, "/"))
		compiling.Unlock()
		if err != nil {
			return err
		}
		value, err := jsonschema.UnmarshalJSON(body)
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

package apitest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// Answer is what came back. Its checks never stop the test, so any goroutine may make them.
type Answer struct {
	Request *http.Request
	Status  int
	Header  http.Header
	Body    []byte
	// Err says why there is no answer.
	Err error

	client *Client
}

func (a *Answer) String() string {
	if a.Err != nil {
		return a.Err.Error()
	}
	return fmt.Sprintf("%s %.200s answered %d %.1500s", a.Request.Method, a.Request.URL.RequestURI(), a.Status, a.Body)
}

// Outcome is a problem's code, or else the status.
func (a *Answer) Outcome() string {
	var problem struct{ Code string }
	switch {
	case a.Err != nil:
		return "no answer"
	case a.Status >= 400 && json.Unmarshal(a.Body, &problem) == nil:
		return problem.Code
	}
	return strconv.Itoa(a.Status)
}

// Replayed reports whether the answer says that it repeats an earlier one.
func (a *Answer) Replayed() bool { return a.Header.Get("Idempotent-Replayed") == "true" }

// Is checks the status.
func (a *Answer) Is(status int) *Answer {
	a.client.Helper()
	if a.Err != nil || a.Status != status {
		a.client.Errorf("%s\nwant the status %d", a, status)
	}
	return a
}

// Refused checks that the answer is a problem with the status and code.
func (a *Answer) Refused(status int, code string) *Answer {
	a.client.Helper()
	if a.Status != status || a.Outcome() != code {
		a.client.Errorf("%s\nwant %d %s", a, status, code)
	} else if a.Header.Get("Content-Type") != "application/problem+json" || a.Text("detail") == "" {
		a.client.Errorf("%s\nwant application/problem+json with a detail, not %s", a, a.Header.Get("Content-Type"))
	}
	return a
}

// Invalid checks that the answer is invalid_request, and names the field.
func (a *Answer) Invalid(field string) *Answer {
	a.client.Helper()
	return a.Refused(http.StatusUnprocessableEntity, "invalid_request").Has(`{"field": %q}`, field)
}

// Has checks the body against a pattern. An object may have more fields than its pattern, and a null
// field may be absent; a list must have just as many items. With args, the pattern is their format.
func (a *Answer) Has(pattern string, args ...any) *Answer {
	a.client.Helper()
	if len(args) > 0 {
		pattern = fmt.Sprintf(pattern, args...)
	}
	if pattern = a.client.Expand(pattern); !json.Valid([]byte(pattern)) {
		a.client.Errorf("the pattern is not JSON: %s", pattern)
	} else if !a.matches(pattern) {
		a.client.Errorf("%s\nwant %.1500s", a, pattern)
	}
	return a
}

func (a *Answer) matches(pattern string) bool {
	var got, want any
	return json.Unmarshal(a.Body, &got) == nil && json.Unmarshal([]byte(pattern), &want) == nil && matches(got, want)
}

func matches(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, field := range want {
			ok = ok && matches(object[name], field)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, matches)
	}
	return got == want
}

// Text returns a string field of the body, or "".
func (a *Answer) Text(name string) (text string) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(a.Body, &fields) != nil || json.Unmarshal(fields[name], &text) != nil {
		return ""
	}
	return text
}

// Decode returns the body as a T.
func Decode[T any](a *Answer) (body T) {
	a.client.Helper()
	if err := json.Unmarshal(a.Body, &body); err != nil {
		a.client.Errorf("%s: %v", a, err)
	}
	return body
}

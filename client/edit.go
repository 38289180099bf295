package client

import (
	"context"
	"net/http"
	"strconv"
)

// Condition limits a PUT or PATCH to some revisions of a resource.
type Condition func(*request)

// IfRevision refuses the edit, with version_mismatch, unless the resource's Revision is still this one.
func IfRevision(revision int64) Condition {
	return func(r *request) { r.ifMatch = `"` + strconv.FormatInt(revision, 10) + `"` }
}

// put is repeated freely: it creates, finds the same values, or needs a revision that it has used up.
func put[T, B any](ctx context.Context, c *Client, path string, body B, conditions []Condition) (T, error) {
	return edit[T](ctx, c, &request{method: http.MethodPut, path: path, kind: repeatable}, body, conditions)
}

// patch is not repeated after a lost answer. The repeat could overwrite a later edit or, with a
// condition, be refused because of its own first attempt.
func patch[T, B any](ctx context.Context, c *Client, path string, body B, conditions []Condition) (T, error) {
	return edit[T](ctx, c, &request{method: http.MethodPatch, path: path, kind: unrepeatable}, body, conditions)
}

func edit[T, B any](ctx context.Context, c *Client, r *request, body B, conditions []Condition) (T, error) {
	for _, condition := range conditions {
		condition(r)
	}
	resource, err := submit[T](ctx, c, r, body)
	return resource, r.unknownIfStraggling(err)
}

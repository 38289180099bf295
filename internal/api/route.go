package api

import (
	"context"
	"io"
	"net/http"
	"reflect"
	"slices"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// route is one operation of the API, with what the OpenAPI document says of it.
type route struct {
	method, path string
	// id is the operation's name in the document and in metrics.
	id, summary, tag string
	// scope is "" for a route that needs no key.
	scope    auth.Scope
	query    []param
	anyQuery bool

	keyed, conditional, hasETag bool
	body                        reflect.Type
	bodyOptional                bool
	response                    reflect.Type
	statuses                    []int

	handle func(*call) error
}

// noBody is the body of a request that needs none. It may still be sent as {}.
type noBody struct{}

// tagged puts the routes in one section of the document.
func tagged(tag string, routes ...route) []route {
	for i := range routes {
		routes[i].tag = tag
	}
	return routes
}

// get is a read.
func get[T any](path, id, summary string, read func(*call) (T, error), params ...param) route {
	return route{
		method: http.MethodGet, path: path, id: id, summary: summary, scope: auth.Read, query: params,
		response: reflect.TypeFor[T](), statuses: []int{http.StatusOK},
		handle: func(c *call) error {
			resource, err := read(c)
			if err != nil {
				return err
			}
			return reply(c, http.StatusOK, &resource)
		},
	}
}

// list is a read that takes limit and cursor.
func list[T any](path, id, summary string, read func(*call) (wire.Page[T], error), params ...param) route {
	return get(path, id, summary, read, slices.Concat(params, pagingParams)...)
}

// history is a list that also takes from and to.
func history[T any](path, id, summary string, read func(*call) (wire.Page[T], error), params ...param) route {
	return list(path, id, summary, read, slices.Concat(params, periodParams)...)
}

// act is a write that is safe to repeat without a key.
func act[B, T any](method, path, id, summary string, scope auth.Scope, do func(*call, B) (T, error)) route {
	return route{
		method: method, path: path, id: id, summary: summary, scope: scope,
		body: reflect.TypeFor[B](), response: reflect.TypeFor[T](), statuses: []int{http.StatusOK},
		bodyOptional: reflect.TypeFor[B]() == reflect.TypeFor[noBody](),
		handle: func(c *call) error {
			body, err := decode[B](c)
			if err != nil {
				return err
			}
			resource, err := do(c, body)
			if err != nil {
				return err
			}
			return reply(c, c.route.statuses[0], &resource)
		},
	}
}

func (r route) creating() route {
	r.statuses = []int{http.StatusCreated}
	return r
}

func (r route) withOptionalBody() route {
	r.bodyOptional = true
	return r
}

// create is a write that needs an idempotency key.
func create[B, T any](path, id, summary string, scope auth.Scope, do func(*call, ops.Call, B) (ops.Made[T], error)) route {
	return route{
		method: http.MethodPost, path: path, id: id, summary: summary, scope: scope, keyed: true,
		body: reflect.TypeFor[B](), response: reflect.TypeFor[T](), statuses: []int{http.StatusCreated},
		handle: func(c *call) error {
			key, err := c.idempotencyKey()
			if err != nil {
				return err
			}
			body, err := decode[B](c)
			if err != nil {
				return err
			}
			made, err := do(c, ops.Call{Actor: c.actor, Key: key}, body)
			if err != nil {
				return err
			}
			if made.Replayed {
				c.w.Header().Set("Idempotent-Replayed", "true")
			}
			if made.JSON == nil {
				return reply(c, http.StatusCreated, &made.Resource)
			}
			return sendFrom(c, http.StatusCreated, jsonType, func(to io.Writer) error {
				_, err := to.Write(made.JSON)
				return err
			})
		},
	}
}

// editable is a resource with a GET, a PUT and a PATCH, and an ETag.
type editable[B, T any] struct {
	// path ends with the parameter {key}.
	path, key string
	// name is the resource in operation ids, and noun in summaries.
	name, noun string
	read       func(context.Context, string) (T, error)
	write      func(context.Context, string, shop.Edit, B) (ops.Edited[T], error)
	revision   func(*T) int64
}

func (e editable[B, T]) routes() []route {
	read := get(e.path, "get"+e.name, "Get "+e.noun, func(c *call) (T, error) {
		resource, err := e.read(c.ctx, c.path(e.key))
		if err == nil {
			c.setETag(e.revision(&resource))
		}
		return resource, err
	})
	read.hasETag = true
	put := route{
		method: http.MethodPut, path: e.path, id: "put" + e.name, summary: "Create or replace " + e.noun, scope: auth.Admin,
		conditional: true, hasETag: true, body: reflect.TypeFor[B](), response: read.response,
		statuses: []int{http.StatusOK, http.StatusCreated}, handle: e.edit,
	}
	patch := put
	patch.method, patch.id, patch.summary, patch.statuses = http.MethodPatch, "patch"+e.name, "Change some fields of "+e.noun, read.statuses
	return []route{read, put, patch}
}

func (e editable[B, T]) edit(c *call) error {
	body, err := decode[B](c)
	if err != nil {
		return err
	}
	edited, err := e.write(c.ctx, c.path(e.key), c.edit(), body)
	if err != nil {
		return err
	}
	c.setETag(e.revision(&edited.Resource))
	if edited.Created {
		return reply(c, http.StatusCreated, &edited.Resource)
	}
	return reply(c, http.StatusOK, &edited.Resource)
}

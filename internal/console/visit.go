package console

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/wire"
)

const pageSize = 25

// visit is one request. Its exported fields and methods are what every template can use.
type visit struct {
	console *Console
	w       http.ResponseWriter
	r       *http.Request
	ctx     context.Context
	// memory is ctx too.
	memory budget.Lease
	query  url.Values
	page   *page
	// shown says that the answer has been written.
	shown bool

	// Key is nil until the visitor has signed in.
	Key *auth.Key
	// Problem is why the form that was sent did nothing, or why there is no page.
	Problem *wire.Problem
}

// view is a template's data.
type view[T any] struct {
	*visit
	Title string
	Data  T
}

// show renders a template in the layout. It buffers, so that a failure is never half a page.
func show[T any](v *visit, name, title string, data T) error {
	var body bytes.Buffer
	if err := v.console.templates()[name].Execute(&body, view[T]{v, title, data}); err != nil {
		return err
	}
	if err := v.memory.Cover(int64(body.Len())); err != nil {
		return err
	}
	v.memory.Keep(int64(body.Len()))
	v.shown = true
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Problem != nil {
		v.w.WriteHeader(v.Problem.Status)
	}
	_ = v.memory.WriteAnswer(v.w, body.Bytes()) // a browser that has gone loads the page again
	return nil
}

// load shows the page, once there is room for what is on it.
func (p *page) load(v *visit) error {
	return budget.Retry(v.ctx, func() error { return p.show(v) })
}

// redirect returns no error, so that a handler can end with it.
func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

// hasCode reports whether err is a refusal with the code.
func hasCode(err error, code wire.Code) bool {
	problem, ok := errors.AsType[*wire.Problem](err)
	return ok && problem.Code == code
}

// id is what the page is about. It travels in the query, where no identifier is path syntax.
func (v *visit) id() string { return v.query.Get("id") }

func (v *visit) paging(cursor string) query.Paging {
	return query.Paging{Limit: pageSize, Cursor: v.query.Get(cursor)}
}

// Asked returns a parameter of the query.
func (v *visit) Asked(name string) string { return strings.TrimSpace(v.query.Get(name)) }

func (v *visit) idQuery() url.Values {
	if v.id() == "" {
		return url.Values{}
	}
	return url.Values{"id": {v.id()}}
}

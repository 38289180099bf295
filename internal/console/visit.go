package console

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/internal/ops"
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
	query   url.Values
	page    *page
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
	v.shown = true
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Problem != nil {
		v.w.WriteHeader(v.Problem.Status)
	}
	_, _ = body.WriteTo(v.w) // a browser that has gone loads the page again
	return nil
}

// redirect returns no error, so that a handler can end with it.
func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

const reloadAdvice = "Reload this page to try again. If you sent a form, it may have taken effect, and a reload cannot make it act twice."

// formAdvice replaces the details that speak of headers and JSON.
var formAdvice = map[wire.Code]string{
	wire.IdempotencyKeyReused: "This form was already sent, with other values, and that took effect. Check the page before you send it again.",
	wire.StockChanged:         "The stock has changed since this page was loaded, so nothing was set. Check what is available now, and send it again.",
	wire.VersionRequired:      "That already exists, with other values.",
	wire.Busy:                 "The shop is too busy to answer. " + reloadAdvice,
	wire.Unavailable:          "The database cannot be used now. " + reloadAdvice,
	wire.InternalError:        "Stockade failed, and its log says why. " + reloadAdvice,
}

func (v *visit) explain(err error) {
	problem := *ops.Explain(v.console.Log, err)
	problem.Detail = cmp.Or(formAdvice[problem.Code], problem.Detail)
	v.Problem = &problem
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

// call returns who asks, with the idempotency key of the form.
func (v *visit) call() ops.Call {
	return ops.Call{Actor: v.Key.ID, Key: v.Typed("idempotency_key")}
}

// number reads a field that holds a whole number. Its label is for the error.
func (v *visit) number(field, label string) (int64, error) {
	n, err := strconv.ParseInt(v.Typed(field), 10, 64)
	if err != nil {
		return 0, wire.Invalidf(label, "must be a whole number")
	}
	return n, nil
}

// Typed returns a field of the form that was sent, so that a refusal loses nothing that was typed.
func (v *visit) Typed(field string) string { return strings.TrimSpace(v.r.PostForm.Get(field)) }

// Asked returns a parameter of the query.
func (v *visit) Asked(name string) string { return strings.TrimSpace(v.query.Get(name)) }

// FormKey returns the idempotency key for a form. A form whose outcome is unknown keeps its key, so
// that sending it again cannot act twice.
func (v *visit) FormKey() string {
	if key := v.Typed("idempotency_key"); key != "" && v.Problem != nil && v.Problem.Status >= http.StatusInternalServerError {
		return key
	}
	return "console-" + rand.Text()
}

// May reports whether the visitor's key allows one of the page's actions. The answer comes from the
// table that guards the action, so what is shown and what is allowed cannot differ.
func (v *visit) May(action string) bool { return v.Key.Scope.Allows(v.page.actions[action].scope) }

// Action returns where the form of one of the page's actions is sent.
func (v *visit) Action(name string) string { return address(v.page.path+"/"+name, v.subject()) }

func (v *visit) subject() url.Values {
	if v.id() == "" {
		return url.Values{}
	}
	return url.Values{"id": {v.id()}}
}

// Notice says what the action that led here did. The query only names the action, so no link can put words on a page.
func (v *visit) Notice() string {
	if v.page == nil {
		return ""
	}
	return v.page.actions[v.query.Get("done")].notice
}

// With returns the address of this page with one parameter changed, or without it if the value is "".
func (v *visit) With(name, value string) string {
	params := maps.Clone(v.query)
	params.Del("done")
	params.Del("cursor")
	if params.Set(name, value); value == "" {
		params.Del(name)
	}
	return address(v.page.path, params)
}

// pager is the links under a list. One that leads nowhere is "".
type pager struct{ First, Next string }

// Pager returns the links of the list whose cursor is in the named parameter.
func (v *visit) Pager(name string, next *string) (links pager) {
	if v.query.Has(name) {
		links.First = v.With(name, "")
	}
	if next != nil {
		links.Next = v.With(name, *next)
	}
	return links
}

// section is an entry of the menu.
type section struct {
	Name, Link string
	Current    bool
}

// Menu returns the sections that the visitor's key can open.
func (v *visit) Menu() (menu []section) {
	for _, p := range v.console.pages {
		if p.listed && v.Key.Scope.Allows(p.scope) {
			menu = append(menu, section{p.section, p.path, v.page != nil && v.page.section == p.section})
		}
	}
	return menu
}

func address(path string, params url.Values) string {
	return (&url.URL{Path: path, RawQuery: params.Encode()}).String()
}

// link returns the address of the page about one SKU, order, member, coupon or webhook.
func link(kind, id string) string { return address(Path+"/"+kind, url.Values{"id": {id}}) }

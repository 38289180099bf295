package console

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/wire"
)

// maxFormBytes holds a refund of the longest order.
const maxFormBytes = 256 << 10

// admit refuses a request from another origin, and reads a form.
func (v *visit) admit() error {
	if v.console.crossOrigin.Check(v.r) != nil {
		return wire.Problemf(wire.Forbidden, "This form came from another site, so nothing was done.")
	}
	var form bytes.Buffer
	err := v.memory.ReadBody(v.w, v.r, &form, maxFormBytes)
	if err == nil {
		const copies, fieldBytes = 3, 128
		err = v.memory.Take(int64(copies*form.Len() + fieldBytes*bytes.Count(form.Bytes(), []byte{'&'})))
	}
	if errors.Is(err, budget.ErrNoRoom) {
		return err
	}
	// The server looks at its own request for a body that is left unread.
	v.r = v.r.WithContext(v.r.Context())
	v.r.Body = io.NopCloser(&form)
	if err != nil || form.Len() > maxFormBytes || v.r.ParseForm() != nil {
		return wire.Problemf(wire.MalformedRequest, "The request is malformed, or its form is over the limit of %d KiB.", maxFormBytes>>10)
	}
	return nil
}

// perform runs an action. Success leads back to the page, so that a reload repeats nothing. A refusal
// shows the page with what was typed.
func (p *page) perform(name string) func(*visit) error {
	return func(v *visit) error {
		if err := p.actions[name].do(v); err != nil {
			v.explain(err)
			return p.load(v)
		}
		if v.shown {
			return nil
		}
		params := v.idQuery()
		params.Set("done", name)
		return v.redirect(address(p.path, params))
	}
}

const reloadAdvice = "Reload this page to try again. If you sent a form, it may have taken effect, and a reload cannot make it act twice."

// formAdvice replaces the details that speak of headers and JSON.
var formAdvice = map[wire.Code]string{
	wire.IdempotencyKeyReused: "This form was already sent, with other values, and that took effect. Check the page before you send it again.",
	wire.UnshippedRequired:    "Say how many of the counted units are sold, and wait to be shipped.",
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

// FormKey returns the idempotency key for a form. A form whose outcome is unknown keeps its key, so
// that sending it again cannot act twice.
func (v *visit) FormKey() string {
	if key := v.Typed("idempotency_key"); key != "" && v.Problem != nil && v.Problem.Status >= http.StatusInternalServerError {
		return key
	}
	return "console-" + rand.Text()
}

// May reports whether the visitor's key allows one of the page's actions. The answer comes from the
// table that authorizes the action, so what is shown and what is allowed cannot differ.
func (v *visit) May(action string) bool { return v.Key.Scope.Allows(v.page.actions[action].scope) }

// Action returns where the form of one of the page's actions is sent.
func (v *visit) Action(name string) string { return address(v.page.path+"/"+name, v.idQuery()) }

// Notice says what the action that led here did. The query only names the action, so no link can put words on a page.
func (v *visit) Notice() string {
	if v.page == nil {
		return ""
	}
	return v.page.actions[v.query.Get("done")].notice
}

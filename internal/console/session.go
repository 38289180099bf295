package console

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/auth"
	"github.com/stockade/stockade/wire"
)

const (
	cookieName = "stockade_session"
	signInPath = Path + "/sign-in"
)

// SignInLink returns the path that opens a session with the token of an auth.Link.
func SignInLink(token string) string { return address(signInPath, url.Values{"link": {token}}) }

func (v *visit) token() string {
	cookie, err := v.r.Cookie(cookieName)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (v *visit) setCookie(token string, maxAge int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: cookieName, Value: token, Path: Path, MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// Behind a proxy that ends TLS, the browser's own word for where it is needs no configuration.
		Secure: v.r.TLS != nil || strings.HasPrefix(v.r.Header.Get("Origin"), "https://"),
	})
}

// signedIn runs do for a visitor whose key has the scope, and sends one without a session to sign in.
func signedIn(scope auth.Scope, do func(*visit) error) func(*visit) error {
	return func(v *visit) (err error) {
		v.Key, err = auth.Session.Check(v.ctx, v.console.DB, v.token())
		switch {
		case hasCode(err, wire.Unauthorized):
			back := url.Values{}
			if v.page != nil && v.page.path != Path {
				back.Set("next", address(v.page.path, v.query))
			}
			return v.redirect(address(signInPath, back))
		case err != nil:
			return err
		case !v.Key.Scope.Allows(scope):
			return wire.Problemf(wire.Forbidden, "This needs a key with the scope %s, and yours has the scope %s.", scope, v.Key.Scope)
		}
		v.memory.Release()
		v.memory = v.console.Memory.Lease(v.r.Context(), v.Key.ID)
		if err := v.console.learnCurrency(v.ctx); err != nil {
			return err
		}
		return do(v)
	}
}

func (c *Console) signInPage(v *visit) error {
	if !v.query.Has("link") {
		return show(v, "sign-in", "Sign in", v.query.Get("next"))
	}
	key, err := auth.Link.Check(v.ctx, c.DB, v.query.Get("link"))
	return c.openSession(v, key, err)
}

func (c *Console) signIn(v *visit) error {
	key, err := c.Keys.Check(v.ctx, v.Typed("key"), auth.Read)
	return c.openSession(v, key, err)
}

// openSession signs the visitor in with the key, unless finding it failed.
func (c *Console) openSession(v *visit, key *auth.Key, err error) error {
	var token string
	if err == nil {
		token, err = auth.Session.Issue(v.ctx, c.DB, key.ID)
	}
	if err != nil {
		v.explain(err)
		return show(v, "sign-in", "Sign in", v.Typed("next"))
	}
	v.setCookie(token, int(auth.TokenLifetime.Seconds()))
	return v.redirect(c.ownPage(v.Typed("next")))
}

// ownPage returns the address if it is one of the console's pages, and otherwise the overview's.
func (c *Console) ownPage(text string) string {
	wanted, err := url.Parse(text)
	if err != nil || !slices.ContainsFunc(c.pages, func(p *page) bool { return p.path == wanted.Path }) {
		return Path
	}
	return address(wanted.Path, wanted.Query())
}

func (c *Console) signOut(v *visit) error {
	if err := auth.Session.End(v.ctx, c.DB, v.token()); err != nil {
		return err
	}
	v.setCookie("", -1)
	return v.redirect(signInPath)
}

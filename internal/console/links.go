package console

import (
	"maps"
	"net/url"
)

func address(path string, params url.Values) string {
	return (&url.URL{Path: path, RawQuery: params.Encode()}).String()
}

// link returns the address of the page about one SKU, order, member, coupon or webhook.
func link(kind, id string) string { return address(Path+"/"+kind, url.Values{"id": {id}}) }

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

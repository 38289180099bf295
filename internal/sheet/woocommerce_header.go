package sheet

import (
	"slices"
	"strings"
)

// wooCommerce has each header in English first, and then as German, French, Spanish, Italian, Dutch and Portuguese sites write it.
//
//nolint:misspell // the words are not English
var wooCommerce = &layout{
	name: "WooCommerce",
	headers: map[field][]string{
		fieldID:        {"ID"},
		fieldType:      {"Type", "Typ", "Tipo"},
		fieldSKU:       {"SKU", "Artikelnummer", "UGS", "COD"},
		fieldName:      {"Name", "Nom", "Nombre", "Nome", "Naam"},
		fieldParent:    {"Parent", "Übergeordnetes Produkt", "Superior", "Genitore", "Hoofd", "Ascendente"},
		fieldPublished: {"Published", "Veröffentlicht", "Publié", "Publicado", "Pubblicato", "Gepubliceerd"},
		fieldVisibility: {
			"Visibility in catalog", "Visibility in catalogue", "Sichtbarkeit im Katalog", "Visibilité dans le catalogue", "Visibilidad en el catálogo",
			"Visibilità nel catalogo", "Zichtbaarheid in catalogus", "Visibilidade no catálogo",
		},
		fieldInStock: {"In stock?", "Vorrätig?", "En stock ?", "¿En inventario?", "¿Existencias?", "Op voorraad?", "Em estoque?"},
		fieldStock:   {"Stock", "Lager", "Bestand", "Inventario", "Magazzino", "Voorraad", "Estoque"},
		fieldBackorders: {
			"Backorders allowed?", "Lieferrückstande erlaubt?", "Rückstände erlaubt?", "Autoriser les commandes de produits en rupture ?",
			"¿Permitir reservas de productos agotados?", "Abilita gli ordini arretrati?", "Nabestellingen toestaan?", "São permitidas encomendas?",
		},
		fieldRegularPrice: {"Regular price", "Regulärer Preis", "Tarif régulier", "Precio normal", "Prezzo di listino", "Reguliere prijs"},
		fieldSalePrice:    {"Sale price", "Angebotspreis", "Tarif promo", "Precio rebajado", "Prezzo in offerta", "Actieprijs", "Preço promocional"},
		fieldSalePriceStart: {
			"Date sale price starts", "Datum, an dem Angebotspreis beginnt", "Date de début de promo", "Día en que empieza el precio rebajado",
			"Data di partenza del prezzo in saldo", "Startdatum actieprijs",
		},
		fieldSalePriceEnd: {
			"Date sale price ends", "Datum, an dem Angebotspreis endet", "Date de fin de promo", "Día en que termina el precio rebajado",
			"Termine data del prezzo di vendita", "Einddatum actieprijs",
		},
	},
	fits: func(h *header) bool {
		switch {
		case !h.hasAny(fieldSKU, fieldID):
			return false
		case h.has(fieldRegularPrice):
			return true
		case h.hasName("price", "unit price", "price_minor"): // a plain sheet may have a type or a parent too
			return false
		}
		// An export may have only the columns that were chosen for it.
		return h.has(fieldType) && h.has(fieldParent) || h.has(fieldID) && h.has(fieldType) && h.has(fieldPublished) ||
			h.has(fieldInStock) && strings.HasSuffix(h.names[h.columns[fieldInStock]], "?")
	},
}

// isTranslated reports whether a WooCommerce file is in another language than English.
func isTranslated(h *header) bool {
	for f, i := range h.columns {
		if h.simple[i] != simplify(h.layout.headers[f][0]) {
			return !h.hasName("Regular price", "Published")
		}
	}
	return false
}

// wooNeeds reports whether the field could change how this file is read.
func (t *table) wooNeeds(f field) bool {
	switch f {
	case fieldSalePrice, fieldSalePriceStart, fieldSalePriceEnd:
		return t.has(fieldRegularPrice)
	case fieldParent:
		for r := range t.body() {
			if slices.ContainsFunc(r.cells, func(cell string) bool { return isWooType(cell) && strings.HasPrefix(cell, "variation") }) {
				return true
			}
		}
		return false
	}
	return true
}

// wooWidths has the numbers of cells that rows have had so far, rising. WooCommerce adds a column for each attribute, download
// or meta key when it first meets one, and does not pad the rows that it has already written.
type wooWidths []int

// admit reports whether the exporter could have written the next row with that many cells. Its rows never get
// narrower, so a new width below an earlier one is a missing cell.
func (w *wooWidths) admit(cells int, names []string) bool {
	if slices.Contains(*w, cells) {
		return cells < len(names)
	}
	// In every language, the added headers are like "Attribute 1 name" or "Meta: key".
	if len(*w) > 0 && cells < slices.Max(*w) || cells < len(names) && !strings.ContainsAny(names[cells], "0123456789:：") {
		return false
	}
	*w = append(*w, cells)
	return cells < len(names)
}

package console

import (
	"crypto/sha256"
	"fmt"
	"net/http"
)

// serveAsset lets a browser keep a file, but has it ask each time, so that an upgrade shows at once.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := "assets/" + r.PathValue("name")
	content, err := files.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeFileFS(w, r, files, name)
}

// Package console is the daemon's web pages: plain JavaScript modules that talk to the API.
package console

import (
	"embed"
	"net/http"
	"strings"
)

//go:embed web
var files embed.FS

const policy = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

// Handler serves the page at / and its files under /console/.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		name, isFile := strings.CutPrefix(r.URL.Path, "/console/")
		switch {
		case !isFile:
			name = "index.html"
		case strings.HasSuffix(name, ".js"):
			// Windows may map .js to plain text, which browsers refuse for a module.
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		http.ServeFileFS(w, r, files, "web/"+name)
	})
}

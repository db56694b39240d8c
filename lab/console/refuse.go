package console

import (
	"html/template"
	"net/http"
	"net/url"
	"strings"
)

var refusal = template.Must(template.ParseFS(files, "web/refusal.html"))

// Refuse answers a person who has followed a link into the API. One who is not signed in is sent to do so, and then back.
func Refuse(w http.ResponseWriter, r *http.Request, code int, message string) {
	// Addresses are relative, as a proxy may serve the console below a path of its own.
	top := strings.Repeat("../", strings.Count(r.URL.EscapedPath(), "/")-1)
	if code == http.StatusUnauthorized && top != "" {
		w.Header().Set("Location", top+"?"+url.Values{"next": {r.URL.RequestURI()[1:]}}.Encode())
		w.WriteHeader(http.StatusSeeOther)
		return
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_ = refusal.Execute(w, map[string]string{"Top": "./" + top, "Message": message}) // the client has gone
}

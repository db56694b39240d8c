package repair

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"io"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/trace"
)

var sheet = template.Must(template.New("").Funcs(template.FuncMap{"png": dataURL}).Parse(`<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Proposed repairs</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse }
th, td { border-top: 1px solid #ccc; padding: .6em; text-align: left; vertical-align: top }
td:first-child { max-width: 22em }
img { background: repeating-conic-gradient(#aaa 0 25%, #bbb 0 50%) 0 0 / 12px 12px; max-width: 20vw }
td:last-child img { max-width: 50vw }
.cosmetic, .alike { color: #17692f } .doubtful, .ambiguous { color: #8a5a00 } .different, .absent { color: #b3261e }
</style>
<h1>Proposed repairs</h1>
<p>Nothing changes until you approve it in the terminal. What needs your judgement comes first.</p>
<table><tr><th>Pattern<th>Old<th>New<th>On the screen
{{range .}}<tr><td><b>{{.Key}}</b><br><b class="{{.Finding}}">{{.Finding}}</b>: {{.Reason}}
<td><img alt="old" src="{{png .Old}}">
<td>{{with .New.Pattern}}<img alt="new" src="{{png .Image}}">{{end}}
<td><img alt="screen" src="{{png .Surroundings}}">
{{end}}</table></html>
`))

// WriteSheet writes a page of proposals, with each old picture beside its new one.
func WriteSheet(w io.Writer, proposals []Proposal) error { return sheet.Execute(w, proposals) }

// Surroundings shows the new picture in its place: on the whole screen, if a person has to judge it.
func (p Proposal) Surroundings() image.Image {
	const margin = 48
	area := p.Screen.Rect
	if slices.Contains(inBulk, p.Finding) {
		area = p.New.Rect.Inset(-margin)
	}
	picture := frame.ToRGBA(p.Screen, area)
	trace.Outline(picture, p.New.Rect)
	return picture
}

func dataURL(picture image.Image) (template.URL, error) {
	var data bytes.Buffer
	err := trace.EncodePNG(&data, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())), err
}

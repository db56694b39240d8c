// Package report turns a trace into one self-contained HTML page.
package report

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"

	"github.com/lootrig/lootrig/trace"
)

// FileName is the name of the report in a run's folder.
const FileName = "report.html"

//go:embed page
var page embed.FS

// modules are the page's scripts, each after those that it imports.
var modules = []string{"run.js", "address.js", "dom.js", "film.js", "list.js", "screen.js", "timeline.js", "panels.js", "main.js"}

// Write writes the report of a log's tests, with the lines and gadgets of the screens on which the first few failed.
func Write(w io.Writer, log *trace.Log) error {
	return write(context.Background(), w, log, (*summary).failures)
}

// WriteSeen is Write with the lines and gadgets of each step's screens. Reading those takes far longer than all else.
func WriteSeen(ctx context.Context, w io.Writer, log *trace.Log) error {
	return write(ctx, w, log, (*summary).steps)
}

func write(ctx context.Context, w io.Writer, log *trace.Log, toRead func(*summary) moments) error {
	summary, segments, err := summarize(log)
	if err == nil {
		err = summary.see(ctx, log, toRead(summary))
	}
	if err != nil {
		return err
	}
	return render(w, summary, segments)
}

func render(w io.Writer, summary *summary, segments *segments) error {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	if err := json.NewEncoder(compressor).Encode(summary); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	// Users' text is only in the packed data, which the page puts into text nodes.
	blobs := []template.HTML{encode(packed.Bytes())}
	for _, blob := range segments.blobs {
		blobs = append(blobs, encode(blob))
	}
	style, err := page.ReadFile("page/report.css")
	if err != nil {
		return err
	}
	script, err := bundle()
	if err != nil {
		return err
	}
	skeleton, err := template.ParseFS(page, "page/report.html")
	if err != nil {
		return err
	}
	digest := sha256.Sum256(script)
	return skeleton.Execute(w, map[string]any{
		"Style": template.CSS(style), "Script": template.JS(script), "Digest": base64.StdEncoding.EncodeToString(digest[:]), "Blobs": blobs,
	})
}

func encode(blob []byte) template.HTML { return template.HTML(base64.StdEncoding.EncodeToString(blob)) }

// bundle joins the modules into one, as a page without files cannot import.
func bundle() ([]byte, error) {
	var script []byte
	for _, name := range modules {
		source, err := fs.ReadFile(page, "page/"+name)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(source) {
			if !bytes.HasPrefix(line, []byte("import ")) {
				script = append(script, line...)
			}
		}
	}
	return script, nil
}

package api

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/lab/queue"
)

func FuzzSubmission(f *testing.F) {
	const part = "\r\n--x\r\nContent-Disposition: form-data; name="
	f.Add(part + "spec\r\n\r\n" + `{"suite": "s", "paths": ["a/b.loot", "."], "limit_seconds": 60, "retries": 1, "params": {"a": "b"}}` + part + "project\r\n\r\nfiles\r\n--x--\r\n")
	f.Fuzz(func(t *testing.T, body string) {
		request := httptest.NewRequest(http.MethodPost, "/api/runs", strings.NewReader(body))
		request.Header.Set("Content-Type", "multipart/form-data; boundary=x")
		spec, _, err := readSubmission(request)
		if err != nil || spec.Complete() != nil {
			return
		}
		for _, path := range spec.Paths {
			if !filepath.IsLocal(path) {
				t.Errorf("%q leaves the project", path)
			}
		}
		if limit := spec.Limit.Duration(); limit < 0 || limit > queue.MaxLimit {
			t.Errorf("the limit is %v", limit)
		}
	})
}

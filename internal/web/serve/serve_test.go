package serve

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSite(t *testing.T) {
	var failure error
	site := &Site{
		Title:  "</title><script>.qz",
		Build:  func() (Program, error) { return Program{[]byte("binary"), []byte("module")}, failure },
		Assets: fstest.MapFS{"art/hero.png": {Data: []byte("image")}, ".env": {}, "art/.git/config": {}},
	}
	expect := func(url string, status int, body string) {
		t.Helper()
		response := httptest.NewRecorder()
		site.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
		if response.Code != status || !strings.Contains(response.Body.String(), body) {
			t.Errorf("%s: got %d %.200q, want %d with %q", url, response.Code, response.Body, status, body)
		}
	}
	const root = "http://127.0.0.1:8000/"
	expect(root, http.StatusOK, "<title>&lt;/title&gt;&lt;script&gt;.qz</title>")
	expect(root+".quartz/program.js", http.StatusOK, "module")
	expect(root+".quartz/"+WasmName, http.StatusOK, "binary")
	expect("http://localhost:8000/art/hero.png", http.StatusOK, "image")
	for _, hidden := range []string{".env", "art/.git/config", "art", "art/../.env"} {
		expect(root+hidden, http.StatusNotFound, "")
	}
	expect("http://elsewhere.example:8000/art/hero.png", http.StatusForbidden, "")
	failure = errors.New("main.qz:1: wrong")
	expect(root, http.StatusInternalServerError, "main.qz:1: wrong")
}

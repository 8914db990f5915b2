// Package serve shows a program that was compiled for the web as a page on this machine.
package serve

import (
	_ "embed"
	"html"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"sync"
)

// WasmName is what a Program's Module must call its binary.
const WasmName = "program.wasm"

//go:embed page.html
var page string

// A Program is a binary and the ES module that loads it.
type Program struct{ Wasm, Module []byte }

// A Site is an http.Handler for one program.
type Site struct {
	Title  string
	Build  func() (Program, error) // runs each time that the page is loaded
	Assets fs.FS                   // the files that the program may fetch, except hidden ones

	mutex   sync.Mutex
	program Program
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Another site could point a name of its own at this machine, and then read the assets.
	if name, _, _ := net.SplitHostPort(r.Host); name != "localhost" && !net.ParseIP(name).IsLoopback() {
		http.Error(w, "this page is served only to localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	switch r.URL.Path {
	case "/":
		s.servePage(w)
	case "/.quartz/program.js":
		send(w, "text/javascript", string(s.latest().Module))
	case "/.quartz/" + WasmName:
		send(w, "application/wasm", string(s.latest().Wasm))
	default:
		name := strings.TrimPrefix(r.URL.Path, "/")
		if info, err := fs.Stat(s.Assets, name); err != nil || info.IsDir() || strings.Contains(r.URL.Path, "/.") {
			http.NotFound(w, r)
			return
		}
		http.ServeFileFS(w, r, s.Assets, name)
	}
}

func (s *Site) latest() Program {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.program
}

func (s *Site) servePage(w http.ResponseWriter) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	program, err := s.Build()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	s.program = program
	send(w, "text/html; charset=utf-8", strings.Replace(page, "TITLE", html.EscapeString(s.Title), 1))
}

func send(w http.ResponseWriter, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	_, _ = io.WriteString(w, body) // fails only if the browser has left
}

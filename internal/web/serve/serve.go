// Package serve shows a program that was compiled for the web as a page on this machine.
//
// It answers one GET on each connection, by itself: linking net/http would slow the start of every
// quartz command.
package serve

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"io"
	"io/fs"
	"mime"
	"net"
	"net/textproto"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"
)

// WasmName is what a Program's Module must call its binary.
const WasmName = "program.wasm"

const (
	maxRequestSize = 1 << 20
	requestTime    = time.Minute
)

//go:embed page.html
var page string

// A Program is a binary and the ES module that loads it.
type Program struct{ Wasm, Module []byte }

// A Site is the page of one program, and the files beside it.
type Site struct {
	Title  string
	Build  func() (Program, error) // runs each time that the page is loaded
	Assets fs.FS                   // the files that the program may fetch, except hidden ones

	mutex   sync.Mutex
	program Program
}

type response struct {
	status, contentType string
	body                []byte
}

func refusal(status, reason string) response {
	return response{status, "text/plain; charset=utf-8", []byte(reason + "\n")}
}

// Serve answers requests until the listener fails or is closed.
func (s *Site) Serve(listener net.Listener) error {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return err
		}
		go s.answer(connection)
	}
}

// answer ignores failures of the connection, which mean that the browser has left.
func (s *Site) answer(connection net.Conn) {
	defer func() { _ = connection.Close() }()
	_ = connection.SetReadDeadline(time.Now().Add(requestTime))
	request := textproto.NewReader(bufio.NewReader(io.LimitReader(connection, maxRequestSize)))
	line, _ := request.ReadLine()
	header, err := request.ReadMIMEHeader()
	if err != nil {
		return
	}
	r := s.respond(strings.Fields(line), header.Get("Host"))
	_, _ = fmt.Fprintf(connection, "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %d\r\nConnection: close\r\n"+
		"Cache-Control: no-store\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n%s", r.status, r.contentType, len(r.body), r.body)
}

func (s *Site) respond(request []string, host string) response {
	if len(request) != 3 || request[0] != "GET" {
		return refusal("501 Not Implemented", "this page only answers GET")
	}
	// Another site could point a name of its own at this machine, and then read the assets.
	if name := (&url.URL{Host: host}).Hostname(); name != "localhost" && !net.ParseIP(name).IsLoopback() {
		return refusal("403 Forbidden", "this page is served only to localhost")
	}
	target, err := url.ParseRequestURI(request[1])
	if err != nil {
		return refusal("400 Bad Request", err.Error())
	}
	name := target.Path
	if name == "/" {
		return s.rebuild()
	}
	body, err := s.read(name)
	if err != nil {
		return refusal("404 Not Found", "there is no file "+name)
	}
	return response{"200 OK", cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"), body}
}

func (s *Site) read(name string) ([]byte, error) {
	s.mutex.Lock()
	program := s.program
	s.mutex.Unlock()
	switch {
	case name == "/.quartz/program.js":
		return program.Module, nil
	case name == "/.quartz/"+WasmName:
		return program.Wasm, nil
	case strings.Contains(name, "/."):
		return nil, fs.ErrNotExist
	}
	return fs.ReadFile(s.Assets, strings.TrimPrefix(name, "/"))
}

func (s *Site) rebuild() response {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	program, err := s.Build()
	if err != nil {
		return refusal("500 Internal Server Error", err.Error())
	}
	s.program = program
	return response{"200 OK", "text/html; charset=utf-8", []byte(strings.Replace(page, "TITLE", html.EscapeString(s.Title), 1))}
}

// Playground builds the playground's static site and serves it on loopback. Run it from the root of
// the repository:
//
//	go run ./playground            build in dist/playground, and serve it
//	go run ./playground -o DIR     only build, in DIR
package main

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"
)

func main() {
	output := flag.String("o", "", "write the site to `DIR`, and do not serve it")
	port := flag.Int("port", 8080, "serve on this port of 127.0.0.1; 0 picks a free one")
	flag.Parse()
	if err := run(*output, *port); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(output string, port int) error {
	if _, err := os.Stat("playground/src"); err != nil {
		return fmt.Errorf("run this from the root of the repository: %w", err)
	}
	if _, err := os.Stat(bundler); err != nil {
		if _, err := command(".", nil, "npm", "ci", "--no-audit", "--no-fund"); err != nil {
			return err
		}
	}
	if output != "" {
		return build(".", output)
	}
	const site = "dist/playground"
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another port with -port", err)
	}
	if err := build(".", site); err != nil {
		return err
	}
	fmt.Printf("Serving the playground at http://%s/ (Ctrl+C to stop)\n", listener.Addr())
	return (&http.Server{Handler: http.FileServer(http.Dir(site)), ReadHeaderTimeout: time.Minute}).Serve(listener)
}

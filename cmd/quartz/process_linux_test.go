package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"quartz/internal/testenv"
)

func running(t *testing.T, body string) *exec.Cmd {
	command := quartz(t, "run", "main.qz")
	testenv.WriteFile(t, filepath.Join(command.Dir, "main.qz"), "fun main() {"+body+"}")
	return command
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// interrupt presses Ctrl-C once the program has made a file named ready, and returns its output.
func interrupt(t *testing.T, body string) string {
	t.Parallel()
	command := running(t, body)
	var stdout strings.Builder
	command.Stdout = &stdout
	stdin := must(command.StdinPipe())
	defer func() { _ = stdin.Close() }()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for range 3000 {
		if _, err := os.Stat(filepath.Join(command.Dir, "ready")); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); command.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGINT {
		t.Errorf("the process ended with %v, want the interrupt", err)
	}
	return stdout.String()
}

const ready = `file_open("ready", 9, 64);`

func TestInterruptKeepsBufferedOutput(t *testing.T) {
	for name, wait := range map[string]string{"loop": "while true {}", "read": "read_line();"} {
		t.Run(name, func(t *testing.T) {
			if got := interrupt(t, `print("held");`+ready+wait); got != "held" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestInterruptRepeatsNoOutput(t *testing.T) {
	lines := bufio.NewScanner(strings.NewReader(interrupt(t, `println("0");`+ready+`for i in 1..2000000000 { print("{}", format("{}\n", i)); }`)))
	for i := 0; lines.Scan(); i++ {
		if lines.Text() != strconv.Itoa(i) {
			t.Fatalf("line %d is %q", i, lines.Text())
		}
	}
}

func TestFailedWritesAreReported(t *testing.T) {
	reader, closedPipe, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	for cause, stdout := range map[string]io.WriteCloser{
		"broken pipe":             closedPipe,
		"no space left on device": must(os.OpenFile("/dev/full", os.O_WRONLY, 0)),
	} {
		command := running(t, `while true { println("y"); }`)
		var stderr strings.Builder
		command.Stdout, command.Stderr = stdout, &stderr
		err := command.Run()
		if want := "error: cannot write to stdout: " + cause + "\n"; command.ProcessState.ExitCode() != 1 || stderr.String() != want {
			t.Errorf("got %v and %q, want status 1 and %q", err, &stderr, want)
		}
		_ = stdout.Close()
	}
}

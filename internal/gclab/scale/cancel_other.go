//go:build !unix

package scale

import "os/exec"

func cancelWithChildren(*exec.Cmd) {}

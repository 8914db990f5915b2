package cli

import (
	"embed"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
)

//go:embed all:template
var template embed.FS

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "new DIR",
		Short:   "Start a project, with a program and a test",
		Long:    "Start a project in DIR, which is created if need be. No existing file is overwritten.",
		Example: "  quartz new greeter && cd greeter && quartz run main.qz",
		Args:    needs("DIR", 1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return createProject(args[0]) },
	}
}

func createProject(dir string) error {
	files, err := fs.Sub(template, "template")
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "*")
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := fs.Lstat(os.DirFS(dir), name); err == nil {
			return fmt.Errorf("cannot start a project in %s: it already has a %s", dir, name)
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return fileError("create", dir, err)
	}
	return writeOutput("-", fmt.Appendf(nil, "Created %s. In that folder, try:\n\n  quartz run main.qz\n  quartz test\n", dir))
}

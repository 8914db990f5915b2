package cli

import (
	"github.com/spf13/cobra"

	"quartz/internal/doc"
)

func newDocCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doc [NAME]",
		Short: "Show the documentation of a library module, type or function",
		Long:  "Show the signature and comment of a name in the library. With no NAME, list the modules.",
		Example: `  quartz doc vec::sort_by
  quartz doc string
  quartz doc std::json`,
		Args: needs("NAME", 0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			modules := doc.Library()
			if len(args) == 0 {
				return writeOutput("-", []byte(doc.Index(modules)))
			}
			text, err := doc.Describe(modules, args[0])
			if err != nil {
				return err
			}
			return writeOutput("-", []byte(text))
		},
	}
}

package doc

import (
	"flag"
	"strings"
	"testing"

	"quartz/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite docs/library.md")

func TestReferenceIsFresh(t *testing.T) {
	const path = "../../docs/library.md"
	page := Markdown(Library())
	if *update {
		testenv.WriteFile(t, path, page)
	}
	if testenv.ReadFile(t, path) != page {
		t.Error("docs/library.md is stale; run: go test ./internal/doc -update")
	}
}

func TestEveryPublicNameIsDocumented(t *testing.T) {
	for _, module := range Library() {
		for _, entry := range module.Entries {
			if entry.Comment == "" {
				t.Errorf("%s: %s needs a /// comment, or @[private]", module.Name, entry.Path())
			}
		}
	}
}

func TestDescribe(t *testing.T) {
	modules := Library()
	for name, want := range map[string]string{
		"vec::push":        "fun vec[T]::push(self, value: T)\n    ",
		"vec.sort":         "fun vec[T: Ord]::sort(self)\n",
		"vec[T: Ord]::max": "fun vec[T: Ord]::max(self): T?\n",
		"sqrt":             "import std::math;\nfun sqrt(x: f64): f64\n    ",
		"std::math::sqrt":  "fun sqrt(",
		"math":             "\nlet pi = ",
		"Json":             "    /// `null`.\n    null,\n",
		"string":           "\nfun string::trim(self): string\n",
		"vec":              "length: i32, // read-only",
	} {
		if got, err := Describe(modules, name); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: want %q in %q (%v)", name, want, got, err)
		}
	}
	for name, want := range map[string]string{
		"vec::grow":   "no `vec::grow`",
		"InputBuffer": "lists its modules",
		"vec::sor":    "vec::sort, vec::sort_by",
	} {
		if got, err := Describe(modules, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v; want an error with %q", name, got, err, want)
		}
	}
}

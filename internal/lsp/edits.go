package lsp

import (
	"strings"

	"quartz/internal/format"
	"quartz/internal/source"
)

func (s *server) prepareRename(q query) (any, error) {
	span, err := s.workspace.Renameable(q.Name, q.offset)
	return s.textRange(q.File, span), err
}

func (s *server) rename(q query) (any, error) {
	places, err := s.workspace.Rename(q.Name, q.offset, q.NewName)
	changes := map[string][]textEdit{}
	for _, place := range places {
		at := s.userLocation(place)
		changes[at.URI] = append(changes[at.URI], textEdit{at.Range, q.NewName})
	}
	return object{"changes": changes}, err
}

// formatting leaves a file with a syntax error alone. Otherwise it replaces the lines from the
// first that changes to the last, and keeps the document's kind of line end.
func (s *server) formatting(q query) (any, error) {
	formatted, errors := format.Source(q.File)
	if errors != nil {
		return nil, nil
	}
	text := q.Text
	if q.LineEnd() == "\r\n" {
		formatted = strings.ReplaceAll(strings.ReplaceAll(formatted, "\r\n", "\n"), "\n", "\r\n")
	}
	if text == formatted {
		return []textEdit{}, nil
	}
	before, after := strings.SplitAfter(text, "\n"), strings.SplitAfter(formatted, "\n")
	changed := source.Span{End: int32(len(text))}
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		changed.Start += int32(len(before[0]))
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		changed.End -= int32(len(before[len(before)-1]))
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return []textEdit{{s.textRange(q.File, changed), strings.Join(after, "")}}, nil
}

func (s *server) codeActions(q query) (any, error) {
	fixes := s.workspace.Fixes(q.Name, q.within)
	return each(fixes, func(d source.Diagnostic) object {
		return object{
			"title": d.Fix.Title, "kind": "quickfix", "isPreferred": len(fixes) == 1, "diagnostics": []diagnostic{s.diagnostic(d)},
			"edit": object{"changes": object{q.TextDocument.URI: []textEdit{{s.textRange(q.File, d.Fix.Span), d.Fix.NewText}}}},
		}
	}), nil
}

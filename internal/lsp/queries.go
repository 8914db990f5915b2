package lsp

import (
	"fmt"
	"strings"

	"quartz/internal/analysis"
)

// mostResults bounds a list that the client asks for again as the user types on.
const mostResults = 200

func (s *server) hover(q query) (any, error) {
	hover, ok := s.workspace.Hover(q.Name, q.offset)
	if !ok {
		return nil, nil
	}
	text := strings.TrimSpace("```quartz\n" + hover.Code + "\n```\n\n" + hover.Doc)
	return object{"contents": markdown(text), "range": s.textRange(q.File, hover.Span)}, nil
}

func (s *server) definition(q query) (any, error) {
	if at, ok := s.workspace.Definition(q.Name, q.offset); ok {
		return s.location(at)
	}
	return nil, nil
}

func (s *server) references(q query) (any, error) {
	return each(s.workspace.References(q.Name, q.offset, q.Context.IncludeDeclaration), s.userLocation), nil
}

func (s *server) userLocation(at analysis.Location) location {
	return location{s.uriOf(at.File.Name), s.textRange(at.File, at.Span)}
}

func (s *server) completion(q query) (any, error) {
	var found analysis.Completions
	if before := q.Text[:q.offset]; !strings.HasSuffix(before, ":") || strings.HasSuffix(before, "::") { // one colon triggers too
		found = s.workspace.Complete(q.Name, q.offset, mostResults)
	}
	items := make([]completionItem, len(found.Items))
	for i, item := range found.Items {
		items[i] = completionItem{item.Label, kinds[item.Kind].completion, item.Detail, markdown(item.Doc), fmt.Sprintf("%03d", i)}
	}
	return object{"isIncomplete": found.More, "items": items}, nil
}

func (s *server) signatureHelp(q query) (any, error) {
	found, ok := s.workspace.Signature(q.Name, q.offset)
	if !ok {
		return nil, nil
	}
	end := len(found.Before) - len(", ") // names are ASCII, so bytes count UTF-16 units
	signature := object{
		"label": found.Before + strings.Join(found.Params, ", ") + found.After,
		"parameters": each(found.Params, func(param string) object {
			end += len(", ") + len(param)
			return object{"label": [2]int{end - len(param), end}}
		}),
	}
	if found.Doc != "" {
		signature["documentation"] = markdown(found.Doc)
	}
	return object{"signatures": []object{signature}, "activeSignature": 0, "activeParameter": found.Active}, nil
}

func (s *server) documentSymbols(q query) (any, error) {
	return each(s.workspace.Symbols(q.Name), s.documentSymbol), nil
}

func (s *server) documentSymbol(symbol analysis.Symbol) documentSymbol {
	return documentSymbol{
		symbol.Name, kinds[symbol.Kind].symbol, s.textRange(symbol.File, symbol.Whole), s.textRange(symbol.File, symbol.Span),
		each(symbol.Children, s.documentSymbol),
	}
}

func (s *server) workspaceSymbols(params struct{ Query string }) (any, error) {
	return each(s.workspace.Search(params.Query, mostResults), func(symbol analysis.Symbol) object {
		return object{
			"name": symbol.Name, "kind": kinds[symbol.Kind].symbol, "containerName": symbol.Container,
			"location": s.userLocation(symbol.Location),
		}
	}), nil
}

func (s *server) inlayHints(q query) (any, error) {
	const typeHint, parameterHint = 1, 2
	return each(s.workspace.Hints(q.Name, q.within), func(hint analysis.Hint) inlayHint {
		if hint.IsType {
			return inlayHint{s.position(q.File, hint.Offset), hint.Label, typeHint, false}
		}
		return inlayHint{s.position(q.File, hint.Offset), hint.Label, parameterHint, true}
	}), nil
}

// semanticTokens gives five numbers for each token, its position relative to the one before.
func (s *server) semanticTokens(q query) (any, error) {
	tokens := s.workspace.Tokens(q.Name, q.within)
	data := make([]int, 0, 5*len(tokens))
	var last position
	for _, token := range tokens {
		at, modifiers := s.textRange(q.File, token.Span), 0
		if at.Start.Line != last.Line {
			last.Character = 0
		}
		if token.Declares {
			modifiers |= declarationBit
		}
		if token.Library {
			modifiers |= libraryBit
		}
		data = append(data, at.Start.Line-last.Line, at.Start.Character-last.Character, at.End.Character-at.Start.Character, int(token.Kind), modifiers)
		last = at.Start
	}
	return object{"data": data}, nil
}

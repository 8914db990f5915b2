package lsp

import "quartz/internal/analysis"

// An object is a JSON object that is built in one place. What is sent in bulk has a type.
type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"` // in UTF-16 units
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

func markdown(text string) *markup {
	if text == "" {
		return nil
	}
	return &markup{"markdown", text}
}

type diagnostic struct {
	Range    textRange     `json:"range"`
	Severity int           `json:"severity"`
	Source   string        `json:"source"`
	Message  string        `json:"message"`
	Related  []relatedInfo `json:"relatedInformation,omitempty"`
}

type relatedInfo struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type completionItem struct {
	Label         string  `json:"label"`
	Kind          int     `json:"kind"`
	Detail        string  `json:"detail,omitempty"`
	Documentation *markup `json:"documentation,omitempty"`
	SortText      string  `json:"sortText"`
}

type documentSymbol struct {
	Name           string           `json:"name"`
	Kind           int              `json:"kind"`
	Range          textRange        `json:"range"`
	SelectionRange textRange        `json:"selectionRange"`
	Children       []documentSymbol `json:"children,omitempty"`
}

type inlayHint struct {
	Position     position `json:"position"`
	Label        string   `json:"label"`
	Kind         int      `json:"kind"`
	PaddingRight bool     `json:"paddingRight,omitempty"`
}

// kinds holds the protocol's three ways to name a kind. A kind is its own index in the legend.
var kinds = [...]struct {
	token              string
	completion, symbol int
}{
	analysis.Variable:      {"variable", 6, 13},
	analysis.Parameter:     {"parameter", 6, 13},
	analysis.Function:      {"function", 3, 12},
	analysis.Method:        {"method", 2, 6},
	analysis.Field:         {"property", 5, 8},
	analysis.Variant:       {"enumMember", 20, 22},
	analysis.Struct:        {"struct", 22, 23},
	analysis.Enum:          {"enum", 13, 10},
	analysis.Interface:     {"interface", 8, 11},
	analysis.TypeParameter: {"typeParameter", 25, 26},
	analysis.Module:        {"namespace", 9, 2},
	analysis.Keyword:       {"keyword", 14, 20},
}

// The modifiers of a semantic token, in the legend's order.
const (
	declarationBit = 1 << iota
	libraryBit
)

func legend() object {
	var tokens []string
	for _, kind := range kinds {
		tokens = append(tokens, kind.token)
	}
	return object{"tokenTypes": tokens, "tokenModifiers": []string{"declaration", "defaultLibrary"}}
}

// each converts a list. The result is never nil, so its JSON is never null.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

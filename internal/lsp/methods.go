package lsp

import (
	"encoding/json"
	"slices"

	"quartz/internal/load"
	"quartz/internal/source"
)

type handler func(*server, json.RawMessage) (any, error)

// handlerOf returns nil for a method that the server does not have.
func handlerOf(method string) handler {
	switch method {
	case "initialize":
		return withParams((*server).initialize)
	case "initialized":
		return notification((*server).watchFiles)
	case "shutdown":
		return notification(func(s *server, _ struct{}) { s.shutDown, s.stale = true, false })
	case "workspace/didChangeWorkspaceFolders":
		return notification((*server).changeFolders)
	case "workspace/didChangeWatchedFiles", "textDocument/didSave":
		return notification(func(s *server, _ struct{}) { s.reload() })
	case "textDocument/didOpen":
		return notification((*server).open)
	case "textDocument/didChange":
		return notification((*server).change)
	case "textDocument/didClose":
		return notification((*server).close)
	case "workspace/symbol":
		return withParams((*server).workspaceSymbols)
	}
	return queryHandlerOf(method)
}

func queryHandlerOf(method string) handler {
	switch method {
	case "textDocument/hover":
		return onDocument((*server).hover)
	case "textDocument/definition":
		return onDocument((*server).definition)
	case "textDocument/references":
		return onDocument((*server).references)
	case "textDocument/prepareRename":
		return onDocument((*server).prepareRename)
	case "textDocument/rename":
		return onDocument((*server).rename)
	case "textDocument/completion":
		return onDocument((*server).completion)
	case "textDocument/signatureHelp":
		return onDocument((*server).signatureHelp)
	case "textDocument/documentSymbol":
		return onDocument((*server).documentSymbols)
	case "textDocument/inlayHint":
		return onDocument((*server).inlayHints)
	case "textDocument/semanticTokens/full", "textDocument/semanticTokens/range":
		return onDocument((*server).semanticTokens)
	case "textDocument/formatting":
		return onDocument((*server).formatting)
	case "textDocument/codeAction":
		return onDocument((*server).codeActions)
	}
	return nil
}

func withParams[P any](handle func(*server, P) (any, error)) handler {
	return func(s *server, content json.RawMessage) (any, error) {
		var params P
		if content != nil {
			if err := json.Unmarshal(content, &params); err != nil {
				return nil, &Error{invalidParams, err.Error()}
			}
		}
		return handle(s, params)
	}
}

func notification[P any](handle func(*server, P)) handler {
	return withParams(func(s *server, params P) (any, error) {
		handle(s, params)
		return nil, nil
	})
}

// queryParams are the parameters of every request about one document.
type queryParams struct {
	TextDocument struct{ URI string }
	Position     position
	Range        *textRange
	NewName      string
	Context      struct{ IncludeDeclaration bool }
}

// A query is such a request, with its places as offsets.
type query struct {
	queryParams
	*source.File
	offset int32
	within source.Span // the whole text, if there is no range
}

func onDocument(handle func(*server, query) (any, error)) handler {
	return withParams(func(s *server, params queryParams) (any, error) {
		text, err := s.workspace.Text(s.nameOf(params.TextDocument.URI))
		if err != nil {
			return nil, &Error{invalidParams, "cannot read " + params.TextDocument.URI}
		}
		q := query{params, text, s.offset(text, params.Position), source.Span{End: int32(len(text.Text))}}
		if params.Range != nil {
			q.within = s.span(text, *params.Range)
		}
		return handle(s, q)
	})
}

type folder struct{ URI string }

type initializeParams struct {
	RootURI          string
	WorkspaceFolders []folder
	Capabilities     struct {
		Workspace struct {
			DidChangeWatchedFiles struct{ DynamicRegistration bool }
		}
	}
}

func (s *server) initialize(params initializeParams) (any, error) {
	if len(params.WorkspaceFolders) == 0 && params.RootURI != "" {
		params.WorkspaceFolders = []folder{{params.RootURI}}
	}
	for _, root := range params.WorkspaceFolders {
		s.workspace.Roots = append(s.workspace.Roots, s.nameOf(root.URI))
	}
	s.initialized, s.canWatch = true, params.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
	return object{"serverInfo": object{"name": "quartz", "version": load.Version}, "capabilities": capabilities()}, nil
}

func capabilities() object {
	const incremental = 2
	return object{
		"positionEncoding":           "utf-16",
		"textDocumentSync":           object{"openClose": true, "change": incremental, "save": true},
		"hoverProvider":              true,
		"definitionProvider":         true,
		"referencesProvider":         true,
		"renameProvider":             object{"prepareProvider": true},
		"completionProvider":         object{"triggerCharacters": []string{".", ":"}},
		"signatureHelpProvider":      object{"triggerCharacters": []string{"(", ","}},
		"documentSymbolProvider":     true,
		"workspaceSymbolProvider":    true,
		"inlayHintProvider":          true,
		"semanticTokensProvider":     object{"legend": legend(), "full": true, "range": true},
		"documentFormattingProvider": true,
		"codeActionProvider":         object{"codeActionKinds": []string{"quickfix"}},
		"workspace":                  object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
	}
}

// watchFiles asks the client to tell when a source file changes on disk.
func (s *server) watchFiles(struct{}) {
	if s.canWatch {
		s.send(Message{ID: encode("watch"), Method: "client/registerCapability", Params: encode(object{"registrations": []object{{
			"id": "sources", "method": "workspace/didChangeWatchedFiles",
			"registerOptions": object{"watchers": []object{{"globPattern": "**/*.qz"}}},
		}}})})
	}
}

func (s *server) changeFolders(params struct {
	Event struct{ Added, Removed []folder }
}) {
	for _, removed := range params.Event.Removed {
		s.workspace.Roots = slices.DeleteFunc(s.workspace.Roots, func(root string) bool { return root == s.nameOf(removed.URI) })
	}
	for _, added := range params.Event.Added {
		s.workspace.Roots = append(s.workspace.Roots, s.nameOf(added.URI))
	}
	s.reload()
}

func (s *server) reload() {
	s.workspace.Reload()
	s.disk.forget()
	s.stale = true
}

-- An editing session. Each step uses Neovim's own command and then waits for its effect.

local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") end
local function has(piece) return text():find(piece, 1, true) ~= nil end
local function go_to(piece) assert(vim.fn.search("\\V" .. piece, "cw") > 0, piece) end

local function await(what, happened)
  assert(vim.wait(30000, happened, 5), what .. "\n" .. text() .. "\n" .. vim.inspect(vim.diagnostic.get()))
end

local function problems(count)
  await(count .. " problems", function() return #vim.diagnostic.get() == count end)
  return vim.diagnostic.get()
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context, params.query = { includeDeclaration = true }, "area"
  return assert(client:request_sync(method, params, 30000)).result
end

vim.fn.writefile({ "enum Shape { dot, square: i32 }", "/// How large.", "fun area(s: Shape): i32 { return 0; }" }, "shapes.qz")
vim.fn.writefile({
  "import shapes;\r",
  "fun main() {\r",
  "  let shape = Shape::dot;\r",
  '  println("é😀 {}", area(shape) + oops);\r',
  "}\r",
}, "main.qz")
vim.cmd("filetype on | edit main.qz")
local main = vim.api.nvim_get_current_buf()

-- Diagnostics land on the right bytes, and follow an edit.
local problem = problems(1)[1]
assert(vim.api.nvim_buf_get_text(0, problem.lnum, problem.col, problem.lnum, problem.end_col, {})[1] == "oops")
vim.api.nvim_buf_set_text(0, problem.lnum, problem.col, problem.lnum, problem.end_col, { "math::sqrt(4.0) as i32" })
await("the import is missed", function() return (vim.diagnostic.get()[1] or problem).message:find("std::math") ~= nil end)

go_to("math")
vim.lsp.buf.code_action({ apply = true })
await("the import is added", function() return has("import std::math;") end)
problems(0)

go_to("area")
assert(ask("textDocument/hover").contents.value:find("How large."))
assert(#ask("textDocument/references") == 2)
assert(ask("textDocument/documentSymbol")[1].name == "main")
assert(ask("workspace/symbol")[1].name == "area")
go_to("shape)")
assert(ask("textDocument/signatureHelp").signatures[1].label == "fun area(s: Shape): i32")
go_to("dot")
assert(ask("textDocument/completion").items[2].label == "square")
await("semantic tokens", function()
  return ((vim.lsp.semantic_tokens.get_at_pos() or {})[1] or {}).type == "enumMember"
end)
vim.lsp.inlay_hint.enable()
await("inlay hints", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 1 end)

vim.fn.append(vim.fn.line("."), "match shape { Shape::dot => {} }")
problems(1)
go_to("match")
vim.lsp.buf.code_action({ apply = true })
await("the arm is added", function() return has("Shape::square(_) =>") end)
problems(0)

vim.lsp.buf.format({ timeout_ms = 30000 })
assert(has("\n    match shape {\n        Shape::dot => {}\n") and not has("\r"), text())

-- The other file changes in its buffer alone, and that is what counts.
go_to("area")
vim.lsp.buf.rename("size")
await("the rename", function() return has("size(shape)") end)
vim.lsp.buf.definition()
await("the jump", function() return vim.api.nvim_get_current_line():find("fun size") == 1 end)
problems(0)
vim.cmd("s/s: Shape/s: bool/")
assert(problems(1)[1].bufnr == main)

vim.cmd.buffer(main)
go_to("sqrt")
vim.lsp.buf.definition()
await("the jump into the library", function() return vim.api.nvim_get_current_line():find("fun sqrt") ~= nil end)
await("the library is served", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
await("its server is ready", function() return vim.lsp.get_clients({ bufnr = 0 })[1].initialized end)
assert(ask("textDocument/hover").contents.value:find("fun sqrt"))
print("the session is over")

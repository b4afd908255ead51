-- Types two lines into a.go and accepts the ghost text of each, the second between a pair of quotes and brackets.
-- It drives another Neovim, because a script's own cannot wait in insert mode. cmd/ensue/ghost_test.go runs it.

local editor = vim.fn.jobstart({ 'nvim', '--embed', '--headless', '-n', '-i', 'NONE', '-u', arg[1], 'a.go' }, { rpc = true })

local function evaluate(code)
  return vim.rpcrequest(editor, 'nvim_exec_lua', code, {})
end

local function await(what, code)
  local deadline = vim.uv.now() + 40000
  while evaluate(code) ~= true do
    assert(vim.uv.now() < deadline, what .. ' never came about in:\n' .. evaluate('return vim.fn.getline(".")'))
    vim.wait(50)
  end
end

local function line() return vim.trim(evaluate('return vim.fn.getline(".")')) end

-- A text may end early, and then its accept brings the next.
local function complete(typed, wanted)
  vim.rpcrequest(editor, 'nvim_input', typed)
  for _ = 1, 3 do
    await('a ghost text', [[
      return #vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = 'virt_text' }) > 0
    ]])
    local before = evaluate('return vim.b.changedtick')
    vim.rpcrequest(editor, 'nvim_input', '<Tab>')
    await('the accept', 'return vim.b.changedtick > ' .. before)
    if line() == wanted then return end
  end
  error('the line is ' .. line())
end

await('a ready ensue', [[
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local reply = client and client:request_sync('ensue/status', vim.empty_dict())
  return reply ~= nil and reply.result.ready
]])
complete('Gkoc.Größe = ', 'c.Größe = env.Lookup("Größe", defaults.Größe)')
complete('<Esc>oc.Path = env.Lookup("")<Left><Left>', 'c.Path = env.Lookup("Path", defaults.Path)')
vim.rpcrequest(editor, 'nvim_command', 'write')
vim.fn.jobstop(editor)

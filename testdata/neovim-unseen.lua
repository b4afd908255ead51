-- Renames total to added in lib.py and applies all, while the editor holds unsaved buffers that this ensue is never
-- sent: one under a nested root, and one that is attached to no client. cmd/ensue/unseen_test.go runs it.

local function await(what, holds)
  assert(vim.wait(90000, holds, 20), 'it never came about that ' .. what)
end

local function lines(name)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(name), 0, -1, true), '\n')
end

local function has(name, wanted)
  assert(lines(name) == wanted, ('%s is %q, not %q'):format(name, lines(name), wanted))
end

local function ready()
  local client
  await('ensue is ready', function()
    client = vim.lsp.get_clients({ bufnr = 0 })[1]
    local reply = client and client:request_sync('ensue/status', vim.empty_dict())
    return reply and reply.result and reply.result.ready
  end)
  return client
end

local told
vim.lsp.handlers['window/showMessage'] = function(_, params) told = params.message end
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item) return vim.startswith(item.action.title, 'ensue: Apply all') end))
end

local function apply_all(client, choose)
  vim.cmd.buffer('lib.py')
  client:request_sync('ensue/suggest', { limit = 100 }, 60000)
  told = nil
  choose()
  await('the user is told what was done', function() return told end)
  io.stdout:write(told, '\n')
end

vim.lsp.config('ensue', {
  cmd = { 'ensue' },
  filetypes = { 'python' },
  root_dir = function(buffer, attach)
    if not vim.api.nvim_buf_get_name(buffer):find('loose') then attach(vim.fs.root(buffer, 'pyproject.toml')) end
  end,
})
vim.lsp.enable('ensue')

local use = 'import lib\n\ndue = lib.total(1, 2)'
local renamed = use:gsub('total', 'added')
local draft = '# one line of a draft\n# and a second\n# and a third, which is longer\n'

vim.cmd.edit('loose.py')
vim.api.nvim_buf_set_lines(0, 0, 1, true, vim.split(draft .. 'import lib', '\n'))
vim.cmd.edit('inner/draft.py')
local inner = ready()
vim.api.nvim_buf_set_lines(0, 0, 1, true, vim.split(draft .. 'import lib', '\n'))
ready()

vim.cmd.edit('lib.py')
local outer = ready()
assert(outer ~= inner, 'one ensue serves both roots')
vim.api.nvim_buf_set_text(0, 0, 4, 0, 9, { 'added' })
apply_all(outer, vim.lsp.buf.code_action)
has('inner/draft.py', draft .. use)
has('loose.py', draft .. use)
has('till.py', renamed)
has('inner/closed.py', renamed)
-- Neovim keeps a lone CR within its line, so this use is on the line that it would be on without it.
has('stray.py', '# a\rb\n' .. renamed)

-- Once it is saved, the inner buffer holds a text that the outer ensue has seen.
vim.cmd.buffer('inner/draft.py')
vim.cmd.write()
await('the outer ensue offers the saved file', function()
  local reply = outer:request_sync('ensue/suggest', { limit = 100 }, 60000)
  return reply.result and vim.iter(reply.result.suggestions):any(function(s)
    return s.uri:find('draft') and s.newText == 'added'
  end)
end)
apply_all(outer, function() outer:exec_cmd({ command = 'ensue.applyGroup' }) end)
has('inner/draft.py', draft .. renamed)
has('loose.py', draft .. use)

for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop()
end
await('ensue has ended', function() return #vim.lsp.get_clients() == 0 end)

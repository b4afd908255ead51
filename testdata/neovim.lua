-- Renames Total to Sum by hand in price/price.go, accepts the group, checks that
-- it is one undo step in each file, and saves. cmd/ensue/neovim_test.go runs it.

local function await(what, holds)
  assert(vim.wait(90000, holds, 20), 'it never came about that ' .. what)
end

local function keys(typed)
  vim.api.nvim_feedkeys(vim.keycode(typed), 'xt', false)
end

local function ours()
  return vim.tbl_filter(function(d) return d.source == 'ensue' end, vim.diagnostic.get())
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

vim.cmd.edit('price/price.go')
await('ensue is ready', function()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local reply = client and client:request_sync('ensue/status', vim.empty_dict())
  return reply and reply.result.ready
end)

keys('3GwcwSum<Esc>')
await('three places and their summary are shown', function() return #ours() == 4 end)
local messages = table.concat(vim.tbl_map(function(d) return d.message end, ours()), '\n')
assert(messages:find('Total → Sum (Total was renamed to Sum in price.go:3)', 1, true), messages)
assert(messages:find('3 more edits in main.go, price.go', 1, true), messages)

local told = false
vim.lsp.handlers['window/showMessage'] = function(_, params)
  io.stdout:write(params.message, '\n')
  told = true
end
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item) return vim.startswith(item.action.title, 'ensue: Apply all') end))
end
keys('gra')
await('the group is applied and nothing is left', function() return told and #ours() == 0 end)

vim.cmd.buffer('main.go')
local renamed = text()
keys('u')
assert(not text():find('Sum'), 'one undo leaves ' .. text())
keys('<C-r>')
assert(text() == renamed, 'redo gives ' .. text())
vim.cmd.wall()
for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop()
end
await('ensue has ended', function() return #vim.lsp.get_clients() == 0 end)

-- Takes what an ensue sends to the editor: suggestions, messages, jumps and edits.

local message = require('ensue.message')
local preview = require('ensue.preview')
local store = require('ensue.store')

local M = {}

local levels = { 'ERROR', 'WARN', 'INFO', 'INFO' }
local adopted = {}

local function is_ensue(client)
  return vim.tbl_get(client.server_capabilities or {}, 'experimental', 'ensue') ~= nil
end

--- Returns those clients of a filter for vim.lsp.get_clients() that are an ensue.
function M.list(filter)
  return vim.tbl_filter(is_ensue, vim.lsp.get_clients(filter))
end

--- Ends the present undo step of a buffer, also in insert mode.
function M.break_undo(buf)
  vim.api.nvim_buf_call(buf, function()
    vim.cmd('let &g:undolevels = &g:undolevels')
  end)
end

local function break_undo_in(edit)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, file in ipairs(edit.documentChanges or {}) do
    table.insert(uris, file.textDocument.uri)
  end
  for _, buf in ipairs(vim.tbl_map(vim.uri_to_bufnr, uris)) do
    if vim.api.nvim_buf_is_loaded(buf) then
      M.break_undo(buf)
    end
  end
end

--- Returns whether a buffer of an edit has changed since the edit was made. Neovim itself checks only the first.
local function is_overtaken(edit)
  return vim.iter(edit.documentChanges or {}):any(function(file)
    local version = file.textDocument.version
    return type(version) == 'number' and version ~= vim.lsp.util.buf_versions[vim.uri_to_bufnr(file.textDocument.uri)]
  end)
end

--- Brings the cursor's line into view, with room for the lines that are drawn around it.
local function reveal()
  vim.cmd('normal! zv')
  local margin = math.min(4, math.floor(vim.api.nvim_win_get_height(0) / 4))
  if vim.fn.winline() <= margin or vim.fn.winline() > vim.api.nvim_win_get_height(0) - margin then
    vim.fn.winrestview({ topline = math.max(1, vim.fn.line('.') - math.floor(vim.api.nvim_win_get_height(0) / 2)) })
  end
end

--- Each of these gets the handler that the message would else have had, and then that handler's arguments.
local handlers = {}

handlers['ensue/suggestions'] = function(_, _, push, ctx)
  store.set(ctx.client_id, push)
end

handlers['ensue/preview'] = function(_, _, params, ctx)
  preview.show(ctx.client_id, params)
end

handlers['window/showMessage'] = function(usual, err, params, ctx)
  local ours = params.message:match('^ensue: (.*)$')
  if not ours then
    return usual(err, params, ctx)
  end
  message.show(ours, levels[params.type])
end

handlers['workspace/applyEdit'] = function(usual, err, params, ctx)
  if params.label ~= 'ensue' then
    return usual(err, params, ctx)
  end
  if is_overtaken(params.edit) then
    return { applied = false, failureReason = 'The text has changed.' }
  end
  params.label = nil -- Neovim would print it
  break_undo_in(params.edit)
  local result = usual(err, params, ctx)
  break_undo_in(params.edit)
  return result
end

handlers['window/showDocument'] = function(usual, err, params, ctx)
  if not params.selection or not params.takeFocus then
    return usual(err, params, ctx)
  end
  local function jump()
    local result = usual(err, params, ctx)
    if vim.fn.mode() == 'n' then
      reveal()
    end
    return result
  end
  if vim.fn.mode() ~= 'i' or params.uri == vim.uri_from_bufnr(0) then
    return jump()
  end
  -- The next keys of someone who is typing must not land in another file.
  vim.api.nvim_create_autocmd('InsertLeave', { once = true, callback = vim.schedule_wrap(jump) })
  vim.cmd.stopinsert()
  return { success = true }
end

local function adopt(client)
  adopted[client.id] = true
  local own = client.handlers
  client.handlers = vim.tbl_extend('force', {}, own) -- the user's table may serve other clients too
  for method, handler in pairs(handlers) do
    client.handlers[method] = function(...)
      return handler(own[method] or vim.lsp.handlers[method], ...)
    end
  end
  if store.total().paused then
    client:request('workspace/executeCommand', { command = 'ensue.pause' }, function() end)
  end
end

function M.setup()
  vim.api.nvim_create_autocmd('LspAttach', {
    group = vim.api.nvim_create_augroup('ensue.client', {}),
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and is_ensue(client) and not adopted[client.id] then
        adopt(client)
      end
    end,
  })
end

return M

-- Sends the user's commands and cursor to the ensue that they concern, and defines :Ensue.

local client = require('ensue.client')
local message = require('ensue.message')
local preview = require('ensue.preview')
local store = require('ensue.store')

local M = {}

local names = {
  'applyAll', 'applyGroup', 'applyPreview', 'dismissAll', 'everywhere', 'intent', 'list', 'pause', 'preview', 'reject',
  'resume', 'revert', 'skip', 'step', 'suggest', 'why',
}
local takes_cursor = { step = true, skip = true, reject = true, suggest = true, everywhere = true }
local concerns_all = { pause = true, resume = true, dismissAll = true, intent = true }

local cursor_rest_ms = 80
local standing_wait_ms = 300
local cursor_timer = assert(vim.uv.new_timer())

--- The client that is carrying out a key.
local busy
--- The commands that have come meanwhile. They wait in order, since each needs the cursor and the list as they will be.
local waiting = {}
--- The client that was last given a command. It has what `revert` takes back.
local last

local function cursor_for(ensue)
  return vim.lsp.util.make_position_params(0, ensue.offset_encoding)
end

--- Returns the ensue whose suggestion is at the cursor or next, or else the one that speaks for the buffer.
local function concerned()
  local item = require('ensue.diff').at_cursor() or store.next()
  if item then
    return vim.lsp.get_client_by_id(item.client_id)
  end
  local attached = client.list({ bufnr = 0 })
  if #attached <= 1 then
    return attached[1]
  end
  return vim.iter(attached):find(function(ensue)
    local params = { command = 'ensue.standing', arguments = { cursor_for(ensue) } }
    local reply = ensue:request_sync('workspace/executeCommand', params, standing_wait_ms)
    return reply ~= nil and type(reply.result) == 'number' and reply.result >= 0
  end) or attached[1]
end

local function execute(ensue, name, arguments, done)
  local params = { command = 'ensue.' .. name, arguments = arguments }
  return ensue:request('workspace/executeCommand', params, function(err)
    if err then
      message.show(err.message, 'WARN')
    end
    done()
  end)
end

local function send_waiting()
  busy = nil
  while not busy and #waiting > 0 do
    local command = table.remove(waiting, 1)
    M.send(command.name, command.words)
  end
end

--- Sends one of ensue's commands, named without "ensue.".
function M.send(name, words)
  if busy and busy:is_stopped() then
    busy = nil
    waiting = {}
  end
  if busy then
    -- A key that is held down must not pile up, and go on applying edits after it is let go.
    local is_repeat = takes_cursor[name] and #waiting > 0 and waiting[#waiting].name == name
    if not is_repeat then
      table.insert(waiting, { name = name, words = words })
    end
    return
  end
  message.clear()
  local targets = concerns_all[name] and client.list() or { name == 'revert' and last or concerned() }
  if #targets == 0 then
    message.show('nothing runs for this buffer: see :checkhealth ensue', 'WARN')
  end
  for _, ensue in ipairs(targets) do
    if takes_cursor[name] then
      -- The reply can come before a jump that had to wait for the end of insert mode.
      local is_sent = execute(ensue, name, { cursor_for(ensue) }, vim.schedule_wrap(send_waiting))
      busy = is_sent and ensue or nil
    else
      execute(ensue, name, words or {}, function() end)
    end
    last = concerns_all[name] and last or ensue
  end
end

--- Tells each ensue where the cursor is, once it has come to rest.
function M.report_cursor()
  cursor_timer:start(cursor_rest_ms, 0, vim.schedule_wrap(function()
    for _, ensue in ipairs(client.list({ bufnr = 0 })) do
      ensue:notify('ensue/cursor', cursor_for(ensue))
    end
  end))
end

--- Tells each ensue that the edit in progress is finished.
function M.report_finished()
  for _, ensue in ipairs(client.list({ bufnr = 0 })) do
    ensue:notify('ensue/cursor', vim.tbl_extend('force', cursor_for(ensue), { finished = true }))
  end
end

local function apply_preview()
  local ensue, id = preview.take()
  if not ensue then
    message.show('no preview is open: see :help ensue-everywhere')
    return
  end
  last = ensue
  execute(ensue, 'applyPreview', { id }, function() end)
end

local function fill_quickfix()
  local entries = {}
  for _, item in ipairs(store.all()) do
    local ensue = vim.lsp.get_client_by_id(item.client_id)
    local entry = vim.lsp.util.locations_to_items({ { uri = item.uri, range = item.range } }, ensue.offset_encoding)[1]
    entry.text = item.notice and item.label or ('%s (%s)'):format(item.label, item.reason)
    entry.text = (item.kind == 'guess' and 'Guess: ' or '') .. entry.text
    table.insert(entries, entry)
  end
  if #entries == 0 then
    message.show('there is nothing to list')
    return
  end
  vim.fn.setqflist({}, ' ', { title = 'ensue', items = entries })
  vim.cmd('botright copen')
end

function M.setup()
  vim.api.nvim_create_user_command('Ensue', function(call)
    local name = call.fargs[1] or 'list'
    if name == 'list' then
      fill_quickfix()
    elseif name == 'applyPreview' then
      apply_preview()
    elseif vim.list_contains(names, name) or vim.list_contains({ 'apply', 'next', 'dismiss' }, name) then
      M.send(name, vim.list_slice(call.fargs, 2))
    else
      message.show(('%s is no command: see :help :Ensue'):format(name), 'WARN')
    end
  end, {
    nargs = '*',
    desc = 'Send a command to ensue',
    complete = function(typed)
      return vim.tbl_filter(function(name)
        return vim.startswith(name, typed)
      end, names)
    end,
  })
end

return M

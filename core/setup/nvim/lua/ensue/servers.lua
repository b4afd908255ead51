-- Puts ensue in front of the user's language servers, and starts it for the buffers that have none.
--
-- Every way to configure a server ends in vim.lsp.rpc.start(), also a `cmd` that is a function and a configuration that
-- is loaded late. So the command is changed there, and the user's roots, settings and handlers are never touched.

local declared = require('ensue.declared')
local message = require('ensue.message')
local options = require('ensue.options')
local store = require('ensue.store')

local M = {
  --- Why ensue is no longer started, or nil.
  failure = nil,
}

--- The user's servers have this long to start for a buffer before one of ours does.
local grace_ms = 100
local capabilities = {
  experimental = { ensue = { suggestions = true, preview = true } },
  textDocument = { inlineCompletion = { dynamicRegistration = false } },
}

local start_rpc
--- The connections that lead to an ensue.
local connections = setmetatable({}, { __mode = 'k' })

local function name_of(program)
  return (vim.fs.basename(program):gsub('%.exe$', ''):gsub('%.cmd$', ''))
end

local function is_ensue(cmd)
  return cmd[1] == options.program or name_of(cmd[1]) == 'ensue'
end

--- A linter beside such a server would gain nothing from an ensue of its own.
local function is_main_server(name)
  return vim.list_contains(declared.programs, name)
    or vim.iter(pairs(options.usual_servers)):any(function(_, usual)
      return name_of(usual.cmd[1]) == name
    end)
end

local function is_wanted(cmd)
  -- A server may be started through a runner, as in `uv run pylsp`.
  for _, word in ipairs(vim.list_slice(cmd, 1, 3)) do
    local chosen = options.servers[name_of(word)]
    if chosen ~= nil then
      return chosen
    elseif is_main_server(name_of(word)) then
      return true
    end
  end
  return false
end

local function give_up(failure)
  if not M.failure then
    M.failure = failure
    message.show(failure .. '. Your servers run without it.', 'WARN')
  end
end

local function can_run()
  if vim.fn.executable(options.program) == 0 then
    give_up(options.program .. ' is missing: install it, and run `ensue init nvim` again')
  end
  return not M.failure
end

local function clients(filter)
  return vim.lsp.get_clients(vim.tbl_extend('force', filter or {}, { _uninitialized = true }))
end

local function is_our_own(client)
  return vim.startswith(client.name, 'ensue-')
end

--- Forgets the suggestions of a connection that has ended. After a crash it starts the server again, alone.
local function after_exit(client, buffers, has_crashed)
  store.set(client.id, nil)
  if not has_crashed then
    return
  end
  give_up('it has crashed: run `ensue doctor`, then restart Neovim')
  for _, buf in ipairs(buffers) do
    if vim.api.nvim_buf_is_loaded(buf) and client.name ~= 'ensue-alone' then
      vim.lsp.start(client.config, {
        bufnr = buf,
        reuse_client = function(other)
          return other.name == client.name and other.root_dir == client.root_dir and not other:is_stopped()
        end,
      })
    end
  end
end

--- Starts an ensue as a front end's server, and watches for its end.
local function connect(cmd, dispatchers, spawn)
  local rpc
  local is_expected = false -- the editor has asked it to end, or it has said that the server behind it failed
  local watching = vim.tbl_extend('force', dispatchers, {
    notification = function(method, params)
      if method == 'window/showMessage' and params.type == 1 and vim.startswith(params.message, 'ensue: ') then
        is_expected = true
      end
      return dispatchers.notification(method, params)
    end,
    on_exit = vim.schedule_wrap(function(code, signal)
      local has_crashed = not is_expected and (code ~= 0 or signal ~= 0)
      local client = vim.iter(clients()):find(function(other)
        return other.rpc == rpc
      end)
      local buffers = client and vim.tbl_keys(client.attached_buffers)
      -- For a crash there is one message, and that is ours.
      dispatchers.on_exit(has_crashed and 0 or code, has_crashed and 0 or signal)
      if client then
        vim.schedule(function()
          after_exit(client, buffers, has_crashed)
        end)
      end
    end),
  })
  rpc = start_rpc(cmd, watching, spawn)
  connections[rpc] = true

  local request, terminate = rpc.request, rpc.terminate
  function rpc.request(method, params, ...)
    if method == 'initialize' then
      params = vim.tbl_deep_extend('force', params, { capabilities = capabilities })
    end
    is_expected = is_expected or method == 'shutdown'
    return request(method, params, ...)
  end
  function rpc.terminate()
    is_expected = true
    return terminate()
  end
  return rpc
end

local function start_wrapped(cmd, dispatchers, spawn)
  if is_ensue(cmd) and M.failure and cmd[2] == '--' then
    return start_rpc(vim.list_slice(cmd, 3), dispatchers, spawn)
  elseif is_ensue(cmd) then
    return connect(cmd, dispatchers, spawn)
  elseif is_wanted(cmd) and vim.fn.executable(cmd[1]) == 1 and can_run() then
    return connect(vim.list_extend({ options.program, '--' }, cmd), dispatchers, spawn)
  end
  return start_rpc(cmd, dispatchers, spawn)
end

local function has_ensue(client)
  return connections[client.rpc] == true
end

--- Gives a buffer an ensue if none of the user's servers brings one: with the usual server if it has no server at all.
local function cover(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.bo[buf].buftype ~= '' or vim.api.nvim_buf_get_name(buf) == '' then
    return
  end
  local name, usual = vim.iter(pairs(options.usual_servers)):find(function(_, usual)
    return vim.list_contains(usual.filetypes, vim.bo[buf].filetype)
  end)
  local present = clients({ bufnr = buf })
  if not usual or vim.iter(present):any(has_ensue) then
    return
  end
  -- An enabled server may still be looking for its root. Should it start, ours ends.
  local has_server = #present > 0 or vim.lsp.is_enabled(name)
  local config = { name = 'ensue-alone', cmd = { options.program } }
  if options.start_servers and not has_server and vim.fn.executable(usual.cmd[1]) == 1 then
    config = { name = 'ensue-' .. name, cmd = usual.cmd }
  elseif not can_run() then
    return
  end
  config.root_dir = vim.fs.root(buf, vim.list_extend(vim.deepcopy(usual.root_markers or {}), { '.git' }))
  vim.lsp.start(config, { bufnr = buf })
end

--- Takes our own server off a buffer to which one of the user's has come late.
local function give_way(buf, arrived)
  if not arrived or is_our_own(arrived) or not has_ensue(arrived) then
    return
  end
  for _, client in ipairs(vim.tbl_filter(is_our_own, clients({ bufnr = buf }))) do
    vim.lsp.buf_detach_client(buf, client.id)
    if vim.tbl_isempty(client.attached_buffers) then
      client:stop(true)
    end
  end
end

function M.setup()
  if not start_rpc then
    start_rpc = vim.lsp.rpc.start
    vim.lsp.rpc.start = start_wrapped
  end
  local function cover_soon(buf)
    vim.defer_fn(function()
      cover(buf)
    end, grace_ms)
  end
  local group = vim.api.nvim_create_augroup('ensue.servers', {})
  vim.api.nvim_create_autocmd('FileType', {
    group = group,
    callback = function(event)
      cover_soon(event.buf)
    end,
  })
  vim.api.nvim_create_autocmd('LspAttach', {
    group = group,
    callback = function(event)
      give_way(event.buf, vim.lsp.get_client_by_id(event.data.client_id))
    end,
  })
  vim.iter(vim.api.nvim_list_bufs()):each(cover_soon)
end

return M

-- :checkhealth ensue

local client = require('ensue.client')
local options = require('ensue.options')

local M = {}

local wait_ms = 20000

local function check_program()
  vim.health.start('The program')
  if vim.fn.executable(options.program) == 0 then
    vim.health.error(options.program .. ' is missing', 'Install ensue, and run `ensue init nvim` again.')
    return
  end
  local doctor = vim.system({ options.program, 'doctor' }, { text = true }):wait(wait_ms)
  local report = vim.trim((doctor.stdout or '') .. (doctor.stderr or ''))
  if doctor.code == 0 then
    vim.health.ok('`ensue doctor` finds no fault\n' .. report)
  else
    vim.health.error('`ensue doctor` finds a fault\n' .. report)
  end
end

local function check_servers()
  vim.health.start('Servers')
  local failure = require('ensue.servers').failure
  if failure then
    vim.health.error('ensue is off: ' .. failure)
  end
  local running = client.list()
  for _, other in ipairs(vim.lsp.get_clients()) do
    if not vim.list_contains(running, other) then
      vim.health.info(other.name .. ' runs without ensue. The option `servers` can change that.')
    end
  end
  if #running == 0 then
    vim.health.warn('no ensue runs', 'Open a file of a language that it knows, and check again.')
  end
  for _, ensue in ipairs(running) do
    local reply = ensue:request_sync('ensue/status', vim.empty_dict(), wait_ms)
    local status = reply and reply.result
    if status then
      local state = status.paused and 'paused' or status.ready and 'ready' or 'starting'
      local root = ensue.root_dir or 'no root'
      vim.health.ok(('%s is %s, with %d files in %s'):format(ensue.name, state, status.files, root))
    else
      vim.health.error(ensue.name .. ' does not answer', 'See :lua vim.cmd.edit(vim.lsp.log.get_filename())')
    end
  end
end

local function check_keys()
  vim.health.start('Keys')
  for action, key in vim.spairs(options.keys or {}) do
    local mapping = key and vim.fn.maparg(key, 'n', false, true)
    if mapping and vim.startswith(mapping.desc or '', 'ensue: ') then
      vim.health.ok(key .. ': ' .. action)
    elseif mapping then
      vim.health.warn(key .. ' has another mapping', ('Choose a free key with the option keys.%s.'):format(action))
    end
  end
end

function M.check()
  check_program()
  check_servers()
  check_keys()
  local history = require('ensue.message').history
  if #history > 0 then
    vim.health.start('Last messages')
    vim.iter(history):each(vim.health.info)
  end
end

return M

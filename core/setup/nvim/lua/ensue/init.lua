-- The Neovim front end of ensue. What is suggested, and what the keys do, is decided by the program. This plugin
-- starts it, draws what it sends, and passes the keys on. See :help ensue.

local commands = require('ensue.commands')
local diff = require('ensue.diff')
local ghost = require('ensue.ghost')
local hint = require('ensue.hint')
local options = require('ensue.options')
local store = require('ensue.store')

local M = {}

--- Takes the ghost text, or applies the suggestion at the cursor, or else goes to the next.
function M.step()
  if not ghost.take() then
    commands.send('step')
  end
end

--- Leaves the suggestion at the cursor for later, and goes to the next.
function M.skip()
  commands.send('skip')
end

--- Withdraws the ghost text, or else the suggestion at the cursor.
function M.reject()
  if not ghost.reject() then
    commands.send('reject')
  end
end

--- Applies every deduction, and no guess.
function M.apply_all()
  commands.send('applyAll')
end

--- Shows all sites of the change that the user is repeating as one diff, from which they can be applied.
function M.everywhere()
  commands.send('everywhere')
end

M.take_word = ghost.take_word

--- Returns whether step() has something to act on, for a key that has another job too. While the user types, a
--- suggestion elsewhere does not count, and nothing does while a completion menu is open.
function M.on_show()
  if vim.fn.pumvisible() == 1 then
    return false
  end
  if vim.startswith(vim.fn.mode(), 'i') then
    return ghost.is_shown() or diff.at_cursor() ~= nil
  end
  return store.next() ~= nil
end

--- Returns a text for the status line, such as "ensue: 3 edits, 2 guesses", or "" if there is nothing to say.
function M.status()
  local total = store.total()
  local parts = {}
  local function count(n, one, many)
    if n > 0 then
      table.insert(parts, n .. ' ' .. (n == 1 and one or many))
    end
  end
  count(total.deductions, 'edit', 'edits')
  count(total.guesses, 'guess', 'guesses')
  count(total.notices, 'notice', 'notices')
  if total.paused then
    table.insert(parts, 'paused')
  end
  return #parts > 0 and 'ensue: ' .. table.concat(parts, ', ') or ''
end

local function has_any()
  return ghost.is_shown() or store.next() ~= nil or store.total().notices > 0
end

local function map_keys()
  local actions = {
    { name = 'step', run = M.step, desc = 'Take the suggestion, or go to the next' },
    { name = 'apply_all', run = M.apply_all, when = has_any, desc = 'Apply all certain edits' },
    { name = 'everywhere', run = M.everywhere, when = has_any, desc = 'Do this everywhere' },
    { name = 'skip', run = M.skip, when = has_any, desc = 'Skip the suggestion' },
    { name = 'reject', run = M.reject, when = has_any, desc = 'Reject the suggestion' },
    { name = 'take_word', run = M.take_word, when = ghost.is_shown, desc = 'Take a word of ghost text' },
  }
  for _, action in ipairs(actions) do
    local plug = '<Plug>(ensue-' .. action.name:gsub('_', '-') .. ')'
    local desc = 'ensue: ' .. action.desc
    vim.keymap.set({ 'n', 'i' }, plug, action.run, { desc = desc })

    local key = options.keys and options.keys[action.name]
    for _, mode in ipairs(key and { 'n', 'i' } or {}) do
      if vim.fn.maparg(key, mode) == '' then
        -- With nothing on show the key keeps its meaning. A terminal sends a quick Esc and "a" as Alt-a.
        vim.keymap.set(mode, key, function()
          return (not action.when or action.when()) and plug or key
        end, { expr = true, desc = desc })
      end
    end
  end
end

local function redraw()
  diff.draw_all()
  hint.draw()
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds('User', { pattern = 'EnsueUpdate', modeline = false })
end

local function follow_editor()
  local group = vim.api.nvim_create_augroup('ensue', {})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        callback(event.buf)
      end,
    })
  end
  on({ 'BufWinEnter', 'WinResized' }, diff.draw_all)
  on({ 'CursorMoved', 'CursorMovedI', 'BufEnter', 'WinScrolled', 'WinResized', 'ModeChanged' }, hint.draw)
  on({ 'CursorMoved', 'CursorMovedI', 'BufEnter' }, commands.report_cursor)
  on('InsertLeave', commands.report_finished)
  on({ 'InsertEnter', 'CursorMovedI', 'TextChangedI', 'TextChangedP', 'CompleteChanged', 'CompleteDone' }, ghost.update)
  on({ 'InsertLeave', 'BufLeave' }, ghost.clear)
  on('ModeChanged', ghost.clear_outside_insert)
end

--- Starts the plugin. See :help ensue-setup for the options.
function M.setup(given)
  if vim.fn.has('nvim-0.11.2') == 0 then
    vim.notify('ensue: the plugin needs Neovim 0.11.2 or later', vim.log.levels.WARN)
    return
  end
  options.set(given or {})
  store.on_change = redraw
  require('ensue.highlights').setup()
  require('ensue.client').setup()
  require('ensue.servers').setup()
  commands.setup()
  map_keys()
  follow_editor()
end

return M

-- The one hint near the cursor: why the suggestion there is made, or where the next is when that is off screen.

local diff = require('ensue.diff')
local options = require('ensue.options')
local store = require('ensue.store')
local text = require('ensue.text')

local M = {}

local namespace = vim.api.nvim_create_namespace('ensue.hint')
local hinted_buf

--- How far from the cursor the hint may go, in lines, to find room.
local offsets = { 0, 1, -1, 2, -2, 3, -3, 4, -4 }

local function is_on_screen(item)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):any(function(win)
    return vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(win)) == item.path
      and vim.api.nvim_win_call(win, function()
        local line = math.min(item.range.start.line + 1, vim.fn.line('$'))
        return vim.fn.line('w0') <= line and line <= vim.fn.line('w$') and vim.fn.foldclosed(line) == -1
      end)
  end)
end

local function with_key(words, verb, action)
  local key = options.keys and options.keys[action or 'step']
  return key and ('%s · %s %s'):format(words, key, verb) or words
end

local function where_is(item)
  local what = item.kind == 'guess' and 'guess' or 'next edit'
  local line = item.range.start.line + 1
  if item.path ~= vim.api.nvim_buf_get_name(0) then
    return ('→ %s in %s:%d'):format(what, text.printable(vim.fs.basename(item.path)), line)
  end
  return ('%s %s at line %d'):format(line < vim.fn.line('.') and '↑' or '↓', what, line)
end

--- Returns the forms of the hint, the longest first.
local function forms()
  local here = diff.at_cursor()
  if here and here.rule then
    local function with_keys(words)
      return with_key(with_key(words, 'applies'), 'everywhere', 'everywhere')
    end
    return { with_keys(here.reason), with_keys('the same change'), here.reason }
  elseif here then
    return #here.rows > 0 and { with_key(here.reason, 'applies'), here.reason } or {}
  end
  local next = store.next()
  if next and not is_on_screen(next) then
    return { with_key(where_is(next), 'goes'), where_is(next) }
  end
  return {}
end

--- Returns the line on screen that has room for some columns and is nearest the cursor, or else the roomiest.
local function find_room(columns)
  local width = text.columns(vim.api.nvim_get_current_win())
  local is_typing = vim.fn.mode() ~= 'n' -- the cursor's line then belongs to the ghost text
  local best, most = nil, 0
  for _, offset in ipairs(offsets) do
    local line = vim.fn.line('.') + offset
    if vim.fn.line('w0') <= line and line <= vim.fn.line('w$') and not (is_typing and offset == 0) then
      local room = width - text.width(vim.fn.getline(line)) - diff.columns_added(line) - 3
      if room >= columns then
        return line, room
      elseif room > most then
        best, most = line, room
      end
    end
  end
  return best, most
end

function M.draw()
  if hinted_buf and vim.api.nvim_buf_is_valid(hinted_buf) then
    vim.api.nvim_buf_clear_namespace(hinted_buf, namespace, 0, -1)
  end
  hinted_buf = nil
  local choices = vim.bo.buftype == '' and forms() or {}
  for i, words in ipairs(choices) do
    local line, room = find_room(text.width(words))
    if line and (room >= text.width(words) or i == #choices) then
      hinted_buf = vim.api.nvim_get_current_buf()
      vim.api.nvim_buf_set_extmark(hinted_buf, namespace, line - 1, 0, {
        virt_text = { { text.fit(words, room) .. ' ', 'EnsueHint' } },
        virt_text_pos = 'right_align',
      })
      return
    end
  end
end

return M

-- Ghost text: the rest of what is being typed, from textDocument/inlineCompletion.
--
-- Neovim's own vim.lsp.inline_completion is not in 0.11, cannot give a single word, and keeps showing and accepting a
-- text after the line has changed. Where the user has enabled it, it draws instead of this file.

local client = require('ensue.client')
local options = require('ensue.options')
local text = require('ensue.text')

local M = {}

local method = 'textDocument/inlineCompletion'
local pause_ms = 60
local namespace = vim.api.nvim_create_namespace('ensue.ghost')
local timer = assert(vim.uv.new_timer())

--- What is on show: a place, `text` that would follow the cursor, and `covered`, which follows it now and would go.
local shown
--- The place at which the user has rejected a text.
local rejected

--- Returns the cursor, with the text of its line on each side.
local function place()
  local line, column = unpack(vim.api.nvim_win_get_cursor(0))
  local content = vim.api.nvim_get_current_line()
  return {
    buf = vim.api.nvim_get_current_buf(),
    row = line - 1,
    before = content:sub(1, column),
    after = content:sub(column + 1),
  }
end

local function is_typing()
  return vim.fn.mode() == 'i' and vim.fn.pumvisible() == 0
end

local function builtin_draws()
  return vim.lsp.inline_completion ~= nil and vim.lsp.inline_completion.is_enabled({ bufnr = 0 })
end

function M.clear()
  timer:stop()
  if shown and vim.api.nvim_buf_is_valid(shown.place.buf) then
    vim.api.nvim_buf_clear_namespace(shown.place.buf, namespace, 0, -1)
  end
  shown = nil
end

--- CTRL-C leaves insert mode without InsertLeave.
function M.clear_outside_insert()
  if vim.fn.mode() ~= 'i' then
    M.clear()
  end
end

--- Splits a first line around the covered text, such as a closing bracket, that it has too. The tail is nil if not.
local function around_covered(line, covered)
  if covered == '' then
    return line, ''
  end
  local head, tail = line:match('^(.*)' .. vim.pesc(covered) .. '(.*)$')
  return head or line, tail
end

local function show(at, new_text, covered)
  M.clear()
  if new_text == covered then
    return
  end
  shown = { place = at, text = new_text, covered = covered }
  local function mark(column, details)
    vim.api.nvim_buf_set_extmark(at.buf, namespace, at.row, column, details)
  end
  local function inline(column, s)
    mark(column, { virt_text = { { text.printable(s), 'EnsueGhost' } }, virt_text_pos = 'inline' })
  end

  local lines = vim.split(new_text, '\n', { plain = true })
  local head, tail = around_covered(lines[1], covered)
  inline(#at.before, head)
  if tail then
    inline(#at.before + #covered, tail)
  else
    mark(#at.before, { end_col = #at.before + #covered, hl_group = 'EnsueRemove' })
  end
  local below = vim.tbl_map(function(line)
    return { { text.printable(line), 'EnsueGhost' } }
  end, vim.list_slice(lines, 2))
  mark(0, { virt_lines = below })
end

--- Shows an item of the server's answer, if it continues what stands before the cursor.
local function show_item(at, item, encoding)
  if type(item) ~= 'table' or type(item.insertText) ~= 'string' then
    return
  end
  local first, last = #at.before, #at.before
  if type(item.range) == 'table' then
    if item.range.start.line ~= at.row or item.range['end'].line ~= at.row then
      return
    end
    first = vim.str_byteindex(at.before .. at.after, encoding, item.range.start.character, false)
    last = vim.str_byteindex(at.before .. at.after, encoding, item.range['end'].character, false)
  end
  local typed = at.before:sub(first + 1)
  local new_text = item.insertText:gsub('\r\n', '\n')
  if first <= #at.before and last >= #at.before and vim.startswith(new_text, typed) then
    show(at, new_text:sub(#typed + 1), at.after:sub(1, last - #at.before))
  end
end

local function ask()
  local at = place()
  if not is_typing() or vim.deep_equal(at, rejected) then
    return
  end
  local tick = vim.b.changedtick
  for _, ensue in ipairs(client.list({ bufnr = at.buf, method = method })) do
    local params = vim.lsp.util.make_position_params(0, ensue.offset_encoding)
    params.context = { triggerKind = 2 } -- automatic
    ensue:request(method, params, function(_, result)
      local is_current = is_typing() and vim.deep_equal(at, place()) and vim.b.changedtick == tick
      if is_current and not shown and type(result) == 'table' then
        show_item(at, (result.items or result)[1], ensue.offset_encoding)
      end
    end, at.buf)
  end
end

--- Returns what the user has typed of the text on show, or nil if they have done anything else.
local function typed_through(at)
  local was = shown.place
  if at.buf ~= was.buf or at.row ~= was.row or at.after ~= was.after or not vim.startswith(at.before, was.before) then
    return nil
  end
  local typed = at.before:sub(#was.before + 1)
  return vim.startswith(shown.text, typed) and typed or nil
end

--- Follows a key: the text on show shortens while it is typed, and otherwise a new one is asked for after a pause.
function M.update()
  if not options.ghost_text or builtin_draws() then
    return
  end
  local at = place()
  local typed = shown and is_typing() and typed_through(at)
  if typed then
    show(at, shown.text:sub(#typed + 1), shown.covered)
  else
    M.clear()
  end
  if not shown then
    timer:start(pause_ms, 0, vim.schedule_wrap(ask))
  end
end

function M.is_shown()
  return shown ~= nil and is_typing() and vim.deep_equal(shown.place, place())
end

--- Writes a text at the cursor, in place of some bytes after it, as an undo step of its own.
local function insert(new_text, replaced)
  local at = place()
  local lines = vim.split(new_text, '\n', { plain = true })
  client.break_undo(at.buf)
  vim.api.nvim_buf_set_text(at.buf, at.row, #at.before, at.row, #at.before + replaced, lines)
  vim.api.nvim_win_set_cursor(0, { at.row + #lines, (#lines == 1 and #at.before or 0) + #lines[#lines] })
  client.break_undo(at.buf)
end

--- Takes the whole text, and returns whether there was one.
function M.take()
  M.update() -- keys that came in one burst have had no events yet
  if not M.is_shown() then
    return builtin_draws() and vim.lsp.inline_completion.get()
  end
  local taken = shown
  M.clear()
  insert(taken.text, #taken.covered)
  return true
end

--- Takes the text up to the end of its next word.
function M.take_word()
  M.update()
  if not M.is_shown() then
    return
  end
  local taken = shown
  local word = taken.text:match('^[^%w_\128-\255]*[%w_\128-\255]+') or taken.text
  local rest = taken.text:sub(#word + 1)
  local still_covers = taken.covered == '' or rest:find(taken.covered, 1, true) ~= nil
  insert(word, still_covers and 0 or #taken.covered)
  show(place(), rest, still_covers and taken.covered or '')
end

--- Hides the text until the user types on, and returns whether there was one.
function M.reject()
  if not M.is_shown() then
    return false
  end
  rejected = place()
  M.clear()
  return true
end

return M

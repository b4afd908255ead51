-- Draws each suggestion in its buffer as a diff, and takes it away the moment that its lines change.

local store = require('ensue.store')
local text = require('ensue.text')

local M = {}

local namespace = vim.api.nvim_create_namespace('ensue.diff')

--- The drawings of each buffer. Their fields first, last and anchor are lines as they now are, counted from 0.
local drawn = {}

local function erase(buf, drawing)
  for _, mark in ipairs(drawing.marks) do
    vim.api.nvim_buf_del_extmark(buf, namespace, mark)
  end
end

--- Follows a change that has replaced the lines [first, old_end) by [first, new_end).
local function follow_change(_, buf, _, first, old_end, new_end)
  drawn[buf] = vim.tbl_filter(function(drawing)
    if old_end <= drawing.first then
      drawing.anchor = drawing.anchor + new_end - old_end
      drawing.first = drawing.first + new_end - old_end
      drawing.last = drawing.last + new_end - old_end
    elseif first <= drawing.last then
      erase(buf, drawing)
      return false
    end
    return true
  end, drawn[buf] or {})
end

local function clear(buf)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  drawn[buf] = drawn[buf] and {}
end

local function watch(buf)
  if drawn[buf] then
    return
  end
  drawn[buf] = {}
  vim.api.nvim_buf_attach(buf, false, {
    on_lines = follow_change,
    on_reload = function()
      clear(buf)
    end,
    on_detach = function()
      clear(buf)
      drawn[buf] = nil
    end,
  })
end

local function old_text(row)
  local parts = vim.tbl_filter(function(part)
    return part.change ~= 'add'
  end, row.parts)
  return table.concat(vim.tbl_map(function(part)
    return part.text
  end, parts))
end

local function is_outdated(buf, item)
  return type(item.version) == 'number' and item.version ~= vim.lsp.util.buf_versions[buf]
end

--- Returns whether a buffer has the text that a suggestion was made for.
local function fits(buf, item)
  local is_proven = type(item.version) == 'number' or not vim.bo[buf].modified
  for _, row in ipairs(item.rows) do
    if row.change ~= 'add' then
      if vim.api.nvim_buf_get_lines(buf, row.line, row.line + 1, false)[1] ~= old_text(row) then
        return false
      end
      is_proven = true
    end
  end
  return is_proven and item.range.start.line <= vim.api.nvim_buf_line_count(buf)
end

--- A Drawing is the marks of one suggestion.
local Drawing = {}
Drawing.__index = Drawing

function Drawing:mark(line, column, details)
  line = math.min(line, vim.api.nvim_buf_line_count(self.buf) - 1)
  self.first = math.min(self.first, line)
  self.last = math.max(self.last, line)
  details.strict = false
  for _, chunk in ipairs(details.virt_text or {}) do
    self.widened[line - self.anchor] = (self.widened[line - self.anchor] or 0) + text.width(chunk[1]) + 1
  end
  table.insert(self.marks, vim.api.nvim_buf_set_extmark(self.buf, namespace, line, column, details))
end

--- Draws a row that is in the buffer already.
function Drawing:present_row(row)
  if row.change == 'remove' then
    self:mark(row.line, 0, { end_row = row.line + 1, hl_group = 'EnsueRemoveLine', hl_eol = true, priority = 150 })
  end
  local column = 0
  for _, part in ipairs(row.parts) do
    if part.change == 'add' then
      self:mark(row.line, column, { virt_text = { { part.text, self.word_group } }, virt_text_pos = 'inline' })
    else
      if part.change == 'remove' then
        self:mark(row.line, column, { end_col = column + #part.text, hl_group = 'EnsueRemove' })
      end
      column = column + #part.text
    end
  end
end

--- Returns the virtual lines of a new row, tinted over the window's whole width.
function Drawing:new_row(row, label)
  local chunks = {}
  for _, part in ipairs(row.parts) do
    local margin, words = part.text:match('^(%s*)(.*)$')
    if part.change ~= 'add' or #chunks > 0 then
      margin, words = '', part.text
    end
    table.insert(chunks, { margin, self.line_group })
    table.insert(chunks, { words, part.change == 'add' and self.word_group or self.line_group })
  end
  if label then
    table.insert(chunks, { '  ' .. label, { self.line_group, 'EnsueLabel' } })
  end
  local lines = text.wrap(chunks, self.columns, vim.bo[self.buf].tabstop)
  table.insert(lines[#lines], { (' '):rep(self.columns), self.line_group })
  return lines
end

--- Puts virtual lines above a line. They hang below the line before it, where scrolling never hides them.
function Drawing:lines_above(line, lines)
  self:mark(math.max(line - 1, 0), 0, { virt_lines = lines, virt_lines_above = line == 0 })
  if line > 0 then
    return
  end
  for _, win in ipairs(vim.fn.win_findbuf(self.buf)) do
    vim.api.nvim_win_call(win, function()
      if vim.fn.line('w0') == 1 then
        vim.fn.winrestview({ topfill = #lines })
      end
    end)
  end
end

--- Writes some words after a line, or below it if they are too long for that.
function Drawing:say(line, words, group)
  local present = vim.api.nvim_buf_get_lines(self.buf, line, line + 1, false)[1] or ''
  if text.width(present) + text.width(words) + 2 <= self.columns then
    self:mark(line, 0, { virt_text = { { ' ' .. words, group } } })
  else
    local chunks = { { present:match('^%s*'), 'Normal' }, { words, group } }
    self:mark(line, 0, { virt_lines = text.wrap(chunks, self.columns, vim.bo[self.buf].tabstop) })
  end
end

function Drawing:rows(rows, label)
  local new_lines = {}
  for i, row in ipairs(rows) do
    local is_last = i == #rows
    if row.change == 'add' then
      new_lines[row.line] = vim.list_extend(new_lines[row.line] or {}, self:new_row(row, is_last and label))
    else
      self:present_row(row)
      if is_last and label then
        self:mark(row.line, 0, { virt_text = { { ' ' .. label, 'EnsueLabel' } } })
      end
    end
  end
  for line, lines in pairs(new_lines) do
    self:lines_above(line, lines)
  end
end

local function draw(buf, item, columns)
  local is_guess = item.kind == 'guess'
  local line = math.min(item.range.start.line, vim.api.nvim_buf_line_count(buf) - 1)
  local drawing = setmetatable({
    buf = buf,
    item = item,
    marks = {},
    anchor = line,
    widened = {}, -- the columns of virtual text in each line, by its distance from the anchor
    first = line,
    last = line,
    columns = columns,
    word_group = is_guess and 'EnsueGuess' or 'EnsueAdd',
    line_group = is_guess and 'EnsueGuessLine' or 'EnsueAddLine',
  }, Drawing)
  -- Colour alone would not tell a guess to everyone.
  local label = item.withheld and 'uncertain guess' or is_guess and 'guess' or nil
  if item.notice then
    drawing:say(line, item.label, 'EnsueNotice')
  elseif #item.rows == 0 then
    drawing:say(line, label and label .. ': edit here' or 'edit here: ' .. item.reason, drawing.line_group)
  else
    drawing:rows(item.rows, label)
  end
  return drawing
end

local function draw_buffer(buf, items)
  -- A newer push is on its way. Until then what is drawn stays, and follows the changes, so that nothing flickers.
  if vim.iter(items):any(function(item)
    return is_outdated(buf, item)
  end) then
    return
  end
  clear(buf)
  if #items == 0 then
    return
  end
  watch(buf)
  local columns = vim.iter(vim.fn.win_findbuf(buf)):map(text.columns):fold(vim.o.columns, math.min)
  for _, item in ipairs(items) do
    if fits(buf, item) then
      table.insert(drawn[buf], draw(buf, item, columns))
    end
  end
end

--- Brings all loaded buffers in line with the store.
function M.draw_all()
  local by_path = {}
  for _, item in ipairs(store.all()) do
    by_path[item.path] = by_path[item.path] or {}
    table.insert(by_path[item.path], item)
  end
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local items = by_path[vim.api.nvim_buf_get_name(buf)]
    if vim.api.nvim_buf_is_loaded(buf) and (items or drawn[buf]) then
      draw_buffer(buf, items or {})
    end
  end
end

--- Returns the suggestion that is drawn on the cursor's line, or nil.
function M.at_cursor()
  local line = vim.fn.line('.') - 1
  for _, drawing in ipairs(drawn[vim.api.nvim_get_current_buf()] or {}) do
    if drawing.first <= line and line <= drawing.last and not drawing.item.notice then
      return drawing.item
    end
  end
end

--- Returns how many columns are drawn into a line of the current buffer, which counts from 1.
function M.columns_added(line)
  local columns = 0
  for _, drawing in ipairs(drawn[vim.api.nvim_get_current_buf()] or {}) do
    columns = columns + (drawing.widened[line - 1 - drawing.anchor] or 0)
  end
  return columns
end

return M

-- Says things to the user without ever asking for "Press ENTER".

local text = require('ensue.text')

local M = {
  --- The last messages, for :checkhealth.
  history = {},
}

local max_history = 10
local float_ms = 10000
local float

local function close_float()
  if float and vim.api.nvim_win_is_valid(float) then
    -- It cannot be closed from the command-line window. The next message tries again.
    pcall(vim.api.nvim_win_close, float, true)
  end
end

local function show_in_float(message)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.bo[buf].bufhidden = 'wipe'
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, { message })
  local win = vim.api.nvim_open_win(buf, false, {
    relative = 'editor',
    anchor = 'SE',
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns,
    width = math.min(text.width(message), vim.o.columns - 2),
    height = 1,
    style = 'minimal',
    border = 'rounded',
    focusable = false,
    noautocmd = true,
  })
  vim.wo[win].wrap = true
  vim.wo[win].linebreak = true
  vim.api.nvim_win_set_height(win, vim.api.nvim_win_text_height(win, {}).all)
  float = win
  vim.defer_fn(function()
    if float == win then
      close_float()
    end
  end, float_ms)
end

--- Shows a message on the command line, or in a small window if it is too long for that or the mode would hide it.
--- @param level? string a key of vim.log.levels
function M.show(message, level)
  message = 'ensue: ' .. text.printable(message)
  table.insert(M.history, message)
  if #M.history > max_history then
    table.remove(M.history, 1)
  end
  vim.schedule(function()
    close_float()
    if text.width(message) > vim.v.echospace or vim.fn.mode() ~= 'n' then
      show_in_float(message)
    else
      vim.cmd.redraw() -- a second message without one in between would scroll
      vim.notify(message, vim.log.levels[level or 'INFO'])
    end
  end)
end

--- Takes the last message away, once it no longer holds.
function M.clear()
  close_float()
end

return M

-- Shows the diff of "Do this everywhere" in a tab page, and applies it on request.

local text = require('ensue.text')

local M = {}

--- The preview that is open: its buffer, its id, and the client that made it.
local open

local function close()
  if open and vim.api.nvim_buf_is_valid(open.buf) then
    vim.api.nvim_buf_delete(open.buf, { force = true })
  end
  open = nil
end

--- Closes the preview. Returns its client and its id, or nothing if none is open.
function M.take()
  local preview = open
  local is_open = preview and vim.api.nvim_buf_is_valid(preview.buf)
  close()
  if is_open then
    return vim.lsp.get_client_by_id(preview.client_id), preview.id
  end
end

local function lines_of(diff)
  local lines = vim.split(diff, '\r?\n', { trimempty = true })
  return vim.tbl_map(text.printable, lines)
end

local function show(client_id, preview)
  close()
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buf, 'ensue://everywhere')
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines_of(preview.diff))
  vim.bo[buf].bufhidden = 'wipe'
  vim.bo[buf].modeline = false -- the lines are the project's text
  vim.bo[buf].modifiable = false
  open = { buf = buf, id = preview.id, client_id = client_id }

  local origin = vim.api.nvim_get_current_win()
  vim.cmd('tab sbuffer ' .. buf)
  vim.bo[buf].filetype = 'diff'
  vim.wo[0][0].winbar = ('ensue: %s · <CR> applies · q closes'):format(preview.summary)
  vim.keymap.set('n', '<CR>', '<Cmd>Ensue applyPreview<CR>', { buffer = buf, desc = 'ensue: Apply the preview' })
  vim.keymap.set('n', 'q', close, { buffer = buf, nowait = true, desc = 'ensue: Close the preview' })
  -- Neovim would go on to the tab page to the right.
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buf,
    callback = vim.schedule_wrap(function()
      if not open and vim.api.nvim_win_is_valid(origin) then
        vim.api.nvim_set_current_win(origin)
      end
    end),
  })
end

--- Shows the params of ensue/preview.
function M.show(client_id, preview)
  if vim.fn.mode() ~= 'i' then
    show(client_id, preview)
    return
  end
  vim.api.nvim_create_autocmd('InsertLeave', {
    once = true,
    callback = vim.schedule_wrap(function()
      show(client_id, preview)
    end),
  })
  vim.cmd.stopinsert()
end

return M

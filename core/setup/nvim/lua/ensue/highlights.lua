-- The highlight groups. Their colours are mixed from those of the colour scheme, so they suit a light or a dark one.

local M = {}

--- What each group was last set to here. A group that differs has been set by the user, and is left alone.
local defined = {}

local function color(group, attribute)
  return vim.api.nvim_get_hl(0, { name = group, link = false })[attribute]
end

--- Returns the background with a share of another colour in it.
local function tint(rgb, share)
  local background = color('Normal', 'bg') or (vim.o.background == 'dark' and 0x181818 or 0xffffff)
  local mixed = 0
  for _, unit in ipairs({ 0x10000, 0x100, 1 }) do
    local from, to = math.floor(background / unit) % 256, math.floor(rgb / unit) % 256
    mixed = mixed + math.floor(from + (to - from) * share) * unit
  end
  return mixed
end

local function define()
  -- The hues are fixed, since not every scheme has a green and a red that stand apart as backgrounds.
  local green, red, amber = 0x22b14c, 0xf0403c, 0xe8a013
  local groups = {
    EnsueAdd = { bg = tint(green, 0.4), fg = color('Normal', 'fg'), ctermbg = 2, ctermfg = 0 },
    EnsueAddLine = { bg = tint(green, 0.15), ctermfg = 2 },
    EnsueGuess = { bg = tint(amber, 0.4), fg = color('Normal', 'fg'), italic = true, ctermbg = 3, ctermfg = 0 },
    EnsueGuessLine = { bg = tint(amber, 0.15), italic = true, ctermfg = 3 },
    EnsueRemove = { bg = tint(red, 0.3), strikethrough = true, ctermfg = 1 },
    EnsueRemoveLine = { bg = tint(red, 0.12) },
    EnsueGhost = { link = 'Comment' },
    EnsueHint = { link = 'DiagnosticVirtualTextInfo' },
    EnsueLabel = { link = 'Comment' },
    EnsueNotice = { link = 'DiagnosticVirtualTextWarn' },
  }
  for name, value in pairs(groups) do
    local present = vim.api.nvim_get_hl(0, { name = name })
    if vim.tbl_isempty(present) or vim.deep_equal(present, defined[name]) then
      vim.api.nvim_set_hl(0, name, value)
      defined[name] = vim.api.nvim_get_hl(0, { name = name })
    end
  end
end

function M.setup()
  local group = vim.api.nvim_create_augroup('ensue.highlights', {})
  vim.api.nvim_create_autocmd({ 'ColorScheme', 'VimEnter' }, { group = group, callback = define })
  vim.api.nvim_create_autocmd('OptionSet', { group = group, pattern = 'background', callback = define })
  define()
end

return M

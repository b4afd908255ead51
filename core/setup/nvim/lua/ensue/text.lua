-- Measures and cuts text for the screen.

local M = {}

--- Returns the columns that s takes. A NUL, which a buffer may hold, would make Vim take the string for a Blob.
function M.width(s)
  return vim.fn.strdisplaywidth((s:gsub('%z', '^@')))
end

--- Returns s with no character that could steer a terminal or break a line.
function M.printable(s)
  return (s:gsub('[%z\1-\8\10-\31\127]', '�'))
end

--- Returns the longest beginning of s that takes at most some columns.
local function head(s, columns)
  local length = math.max(columns, 0)
  while length > 0 and M.width(vim.fn.strcharpart(s, 0, length, 1)) > columns do
    length = length - 1
  end
  return vim.fn.strcharpart(s, 0, length, 1)
end

--- Returns s within some columns. What is too long ends in "…", after a whole word if there is one.
function M.fit(s, columns)
  if M.width(s) <= columns then
    return s
  end
  local kept = head(s, columns)
  return (kept:match('^(.*%S)%s+%S*$') or head(kept, columns - 1)) .. '…'
end

--- Returns how many columns a window has for text.
function M.columns(win)
  local info = vim.fn.getwininfo(win)[1]
  return info.width - info.textoff
end

--- Lays the chunks of a virtual line out as lines of some columns, since Neovim would cut off the rest.
function M.wrap(chunks, columns, tabstop)
  local lines, used = { {} }, 0
  for _, chunk in ipairs(chunks) do
    local rest = chunk[1]:gsub('\t', (' '):rep(tabstop))
    while used + M.width(rest) > columns and columns > 1 do
      local piece = head(rest, columns - used)
      table.insert(lines[#lines], { piece, chunk[2] })
      table.insert(lines, {})
      rest = rest:sub(#piece + 1)
      used = 0
      if piece == '' and head(rest, columns) == '' then
        break
      end
    end
    table.insert(lines[#lines], { rest, chunk[2] })
    used = used + M.width(rest)
  end
  return lines
end

return M

-- What each running ensue has on show, as it last said in ensue/suggestions.

local M = {
  --- The params of the last notification, by client id.
  pushes = {},
  on_change = function() end,
}

--- Takes what a client has on show. nil forgets the client.
function M.set(client_id, push)
  for _, list in ipairs(push and { push.suggestions, push.notices } or {}) do
    for _, item in ipairs(list) do
      item.client_id = client_id
      item.path = vim.uri_to_fname(item.uri)
    end
  end
  M.pushes[client_id] = push
  M.on_change()
end

--- Returns the suggestions of all clients in the order of the keys, and then the notices.
function M.all()
  local all = {}
  for _, field in ipairs({ 'suggestions', 'notices' }) do
    for _, push in vim.spairs(M.pushes) do
      vim.list_extend(all, push[field])
    end
  end
  return all
end

--- Returns the suggestion that the key goes to next, or nil. The clients of the current buffer come first.
function M.next()
  local elsewhere
  for client_id, push in vim.spairs(M.pushes) do
    local first = push.suggestions[1]
    if first and vim.lsp.buf_is_attached(0, client_id) then
      return first
    end
    elsewhere = elsewhere or first
  end
  return elsewhere
end

--- Returns the counts of all clients together.
function M.total()
  local total = { deductions = 0, guesses = 0, notices = 0, paused = false }
  for _, push in pairs(M.pushes) do
    total.deductions = total.deductions + push.counts.deductions
    total.guesses = total.guesses + push.counts.guesses
    total.notices = total.notices + #push.notices
    total.paused = total.paused or push.paused
  end
  return total
end

return M

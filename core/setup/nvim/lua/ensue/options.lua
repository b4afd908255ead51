-- The options of setup(), with their defaults.

local M = {
  program = 'ensue',
  usual_servers = require('ensue.declared').usual,
  servers = {},
  start_servers = true,
  ghost_text = true,
  keys = {
    step = '<M-n>',
    apply_all = '<M-a>',
    everywhere = '<M-e>',
    skip = '<M-s>',
    reject = '<M-r>',
    take_word = '<M-w>',
  },
}

local types = {
  program = 'string',
  usual_servers = 'table',
  servers = 'table',
  start_servers = 'boolean',
  ghost_text = 'boolean',
  keys = 'table',
}

--- Takes the user's options. One that is unknown or of the wrong type is named, and keeps its default.
function M.set(given)
  for name, value in pairs(given) do
    if name == 'keys' and value == false then
      M.keys = false
    elseif type(value) ~= types[name] then
      local problem = types[name] and 'must be a ' .. types[name] or 'is unknown'
      require('ensue.message').show(('the option %s %s: see :help ensue-setup'):format(name, problem), 'WARN')
    elseif type(value) == 'table' then
      M[name] = vim.tbl_extend('force', M[name] or {}, value)
    else
      M[name] = value
    end
  end
end

return M

-- Edits a project in Neovim by the keys that the docs give, and prints what it saw as JSON, for editors.test.js.
local seen = {}

local press = vim.api.nvim_input

-- Lets the editor run, as it would for a user, until the condition holds.
local function await(what, condition)
  local thread = coroutine.running()
  for _ = 1, 1500 do
    vim.defer_fn(function() coroutine.resume(thread) end, 10)
    coroutine.yield()
    if condition() then return end
  end
  error('waited in vain for ' .. what)
end

local function floating_lines()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= '' then
      return vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
    end
  end
end

local function edit()
  local mind = vim.api.nvim_get_current_buf()
  await('an error', function() return #vim.diagnostic.get(mind) == 1 end)
  local first = vim.diagnostic.get(mind)[1]
  seen.error = { code = first.code, word = vim.fn.getline(first.lnum + 1):sub(first.col + 1, first.end_col) }

  press('G$bcwb<C-x><C-o>')
  await('completion', function() return vim.fn.getline(2):find('aim.burst$') end)
  press('<Esc>')
  await('the error to go', function() return #vim.diagnostic.get(mind) == 0 end)

  press('ofact   burst:int<Esc>grf')
  await('formatting', function() return vim.fn.getline(3) == 'fact burst: int' end)

  press('2G$gd')
  await('the definition', function() return vim.api.nvim_get_current_buf() ~= mind end)
  seen.definition = { vim.fn.expand('%:t'), unpack(vim.api.nvim_win_get_cursor(0)) }
  local troops = vim.api.nvim_get_current_win()

  press('G$FbK')
  await('the hover', floating_lines)
  seen.hover = floating_lines()

  press('grr')
  await('references', function() return #vim.fn.getqflist() > 0 end)
  seen.references = #vim.fn.getqflist()

  vim.api.nvim_set_current_win(troops)
  press('grn')
  await('the prompt', function() return vim.api.nvim_get_mode().mode == 'c' end)
  press('<C-u>salvo<CR>')
  await('the rename', function() return vim.fn.getline('.'):find('salvo') ~= nil end)
  vim.cmd('silent wall')

  vim.cmd('edit ' .. vim.fn.fnameescape(vim.env.XDG_CONFIG_HOME .. '/sample.wits'))
  seen.groups = vim.tbl_map(function(place)
    return vim.fn.synIDattr(vim.fn.synID(place[1], place[2], true), 'name')
  end, vim.json.decode(vim.env.PLACES))
end

coroutine.wrap(function()
  local ok, problem = pcall(edit)
  if ok then io.stdout:write(vim.json.encode(seen)) else io.stderr:write(problem, '\n', vim.inspect(seen)) end
  vim.cmd(ok and 'qall!' or 'cquit')
end)()

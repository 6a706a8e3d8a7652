" Highlighting for Wits. A word is a keyword only in its place, so these are matches and not Vim's keywords.
if exists('b:current_syntax')
  finish
endif

let s:declarations = [
      \ 'ability', 'action', 'allow', 'area', 'behavior', 'character', 'collective', 'command', 'commander',
      \ 'composite', 'concern', 'condition', 'consequence', 'daemon', 'derived', 'dialect', 'dilemma', 'dispatcher',
      \ 'emotion', 'ending', 'enum', 'epilogue', 'event', 'fact', 'faction', 'goal', 'handler', 'influence', 'job',
      \ 'link', 'memory', 'mission', 'motive', 'object', 'objectives', 'opening', 'operation', 'order', 'params',
      \ 'personality', 'query', 'race', 'relation', 'report', 'resource', 'route', 'rule', 'select', 'sense',
      \ 'squad', 'stimulus', 'story', 'style', 'surface', 'tactic', 'tags', 'task', 'test', 'use',
      \ ]
let s:statements = [
      \ 'AsyncFallback', 'AsyncSequence', 'BlackboardCheck', 'Delay', 'Fallback', 'ForceFailure', 'ForceSuccess',
      \ 'IfThenElse', 'Inverter', 'KeepRunningUntilFailure', 'Loop', 'Observe', 'Parallel', 'ParallelAll',
      \ 'Precondition', 'ReactiveFallback', 'ReactiveSequence', 'Repeat', 'RetryUntilSuccessful', 'RunOnce',
      \ 'Sequence', 'SequenceWithMemory', 'SkipUnlessUpdated', 'Sleep', 'Switch', 'Timeout', 'TryCatch',
      \ 'WaitValueUpdate', 'WasEntryUpdated', 'WhileDoElse', 'abilities', 'add', 'aim', 'along', 'answer',
      \ 'appraise', 'assign', 'assume', 'await', 'body_language', 'budget', 'choose', 'clear', 'concerns',
      \ 'condition', 'credit', 'decide', 'defer', 'deposit', 'despawn', 'dismiss', 'each', 'emit', 'entity',
      \ 'expect', 'fail', 'feel', 'finish', 'for', 'force', 'forget', 'gain', 'goals', 'hold', 'hole', 'impulse',
      \ 'insert', 'invert', 'join', 'later', 'leads', 'like', 'local', 'lose', 'machine', 'manages', 'march',
      \ 'meet', 'memory', 'morph', 'on', 'order', 'pace', 'parallel', 'personality', 'plan', 'play', 'priority',
      \ 'pursue', 'receive', 'redirect', 'release', 'remove', 'repeat', 'replace', 'report', 'retry', 'road', 'run',
      \ 'runs', 'seed', 'selector', 'send', 'sequence', 'set', 'snap', 'spawn', 'state', 'step', 'steps', 'style',
      \ 'succeed', 'swap', 'take', 'task', 'tell', 'to', 'transfer', 'wait', 'wall', 'withdraw',
      \ ]
let s:clauses = [
      \ 'cooldown', 'except', 'failure_if', 'only', 'score', 'skip_if', 'skip_unless', 'success_if', 'timeout',
      \ 'weight', 'when', 'while',
      \ ]
let s:types = [
      \ 'area', 'bool', 'corridor', 'duration', 'entity', 'float', 'hint', 'int', 'list', 'member', 'prop', 'text',
      \ 'vec3',
      \ ]

function! s:any(words) abort
  return '<%(' . join(a:words, '|') . ')>'
endfunction

" Of two that begin at one place, the later wins.
syntax match witsCall /\v<\K\k*\ze\(/
execute 'syntax match witsClause /\v\.@1<!' . s:any(s:clauses) . '%([.(]|\s*[:=,)])@!/'
execute 'syntax match witsStatement /\v%(%(^|[{;:])\s*)@<=' . s:any(s:statements) . '%([.(]|\s*[:=,])@!/'
execute 'syntax match witsType /\v%(%(:|-\>|<list\()\s*)@<=' . s:any(s:types) . '\.@!/'
execute 'syntax match witsDeclaration /\v^' . s:any(s:declarations) . '/'
syntax match witsLabel /\v%(%(^|[{;])\s*)@<=<\K\k*\ze\s*:/
syntax match witsNumber /\v<\d+%(\.\d+)?%([eE][-+]?\d+)?%(ms|min|s|h)?>/
syntax keyword witsOperator and or not in if then else
syntax keyword witsConstant true false none self
syntax match witsEscape /\\[nt"\\]/ contained
syntax region witsText start=/"/ skip=/\\./ end=/"\|$/ contains=witsEscape
syntax match witsComment "//.*" contains=@Spell
syntax region witsComment start="/\*" end="\*/" contains=@Spell
syntax sync minlines=200

highlight default link witsCall Function
highlight default link witsClause Conditional
highlight default link witsStatement Statement
highlight default link witsType Type
highlight default link witsDeclaration Keyword
highlight default link witsLabel Label
highlight default link witsNumber Number
highlight default link witsOperator Operator
highlight default link witsConstant Constant
highlight default link witsEscape SpecialChar
highlight default link witsText String
highlight default link witsComment Comment

let b:current_syntax = 'wits'

#compdef bzwhy
# Completion for zsh. Commands and options are read from --help, so they cannot fall behind.

local -a help subcommands options actions
local command
help=("${(@f)$($words[1] --help 2>/dev/null)}")
subcommands=(${${${(M)help[${help[(i)Commands:]},-1]:#  [a-z]*}#  }/ ##/:})
if ((CURRENT > 2 && ${subcommands[(I)${(b)words[2]}:*]})); then
  command=$words[2]
  help=("${(@f)$($words[1] $command --help 2>/dev/null)}")
fi

if [[ $command == bazel ]]; then
  shift words
  ((CURRENT--))
  _normal
elif compset -P --format= || [[ $words[CURRENT-1] == --format ]]; then
  compadd text json
  [[ $command == (history|hotspots) ]] || compadd markdown
  [[ $command == (fleet|history|predict) ]] || compadd html
  [[ $command == (fleet|history|hotspots|predict) ]] || compadd trace
elif compset -P --rev= || [[ $words[CURRENT-1] == --rev ]]; then
  compadd -- $(git for-each-ref --format='%(refname:short)' 2>/dev/null)
elif [[ $PREFIX == -* ]]; then
  options=($(print -rl -- $help | grep -oE -- '(^  |^  -., |\[|\| )--[a-z0-9-]+' | grep -oE -- '--.*'))
  compadd -a options
elif [[ $words[CURRENT-1] == token ]]; then
  compadd create revoke list
elif ((CURRENT == 3)) && [[ $command == (cache|docker) ]]; then
  actions=($(print -rl -- $help | sed -nE "s/^(Usage:)? *bzwhy $command ([a-z]+).*/\2/p"))
  compadd -a actions
else
  ((CURRENT > 2)) || _describe command subcommands
  _files
fi

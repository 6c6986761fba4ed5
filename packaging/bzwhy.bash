# shellcheck shell=bash
# Completion for bash. Commands and options are read from --help, so they cannot fall behind.

_bzwhy_words() {
  local program=$1 command=$2 current=$3 previous=$4 help
  help=$("$program" ${command:+"$command"} --help 2>/dev/null)
  case $previous:$current in
  --format:*)
    case $command in
    history) echo text json ;;
    hotspots) echo text json html ;;
    fleet | predict) echo text json markdown ;;
    *) echo text json markdown html trace ;;
    esac
    ;;
  --rev:*) git for-each-ref --format='%(refname:short)' 2>/dev/null ;;
  token:*) echo create revoke list ;;
  *:-*) grep -oE -- '(^  |^  -., |\[|\| )--[a-z0-9-]+' <<<"$help" | grep -oE -- '--.*' ;;
  "$command":*) sed -nE "s/^(Usage:)? *bzwhy $command ([a-z]+).*/\2/p" <<<"$help" ;;
  "$program":*) sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$help" ;;
  esac
}

_bzwhy() {
  local program=$1 current=$2 previous=$3 command=
  if ((COMP_CWORD > 1)) && "$program" --help | grep -q -- "^  ${COMP_WORDS[1]}  .*[a-z]$"; then
    [[ ${COMP_WORDS[1]} == -* ]] || command=${COMP_WORDS[1]}
  fi
  # Bash splits --format=json at the sign.
  [[ $current != = ]] || current=
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $command != bazel ]] || return 0
  mapfile -t COMPREPLY < <(
    compgen -W "$(_bzwhy_words "$program" "$command" "$current" "$previous")" -- "$current"
    ((COMP_CWORD > 1)) || compgen -f -- "$current"
  )
}

complete -o default -o filenames -F _bzwhy bzwhy

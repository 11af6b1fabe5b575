_gpulab() {
  local -a offers
  offers=(${(f)"$(gpulab --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#offers)); then compadd -a offers; else _files; fi
}
(($+functions[compdef])) || { autoload -Uz compinit && compinit }
compdef _gpulab gpulab

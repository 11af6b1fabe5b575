# shellcheck shell=bash
# gpulab knows its own words. Where it offers none, bash completes file names.
_gpulab() { mapfile -t COMPREPLY < <(gpulab --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null); }
complete -o default -F _gpulab gpulab

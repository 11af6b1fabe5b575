function __gpulab_offers
    set -l current (commandline -ct)
    set -l offers (gpulab --complete (commandline -opc)[2..] "$current" 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        __fish_complete_path "$current"
    end
end
complete -c gpulab -f -a '(__gpulab_offers)'

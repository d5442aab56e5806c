# Leaseline itself says what may come next; see app/completion.h.

function __leaseline_complete
    set -l words (commandline --tokenize --cut-at-cursor --current-process | string replace --regex '^~/' $HOME/)
    set -l typed (commandline --cut-at-cursor --current-token)
    set -l flag (string match --regex -- '^--[a-z-]+=' "$typed")
    set -l lines ($words[1] __complete $words[2..] "$typed" 2>/dev/null)
    if test "$lines[-1]" = :0 -a (count $lines) = 1
        set lines (__fish_complete_path (string replace --regex -- '^--[a-z-]+=' '' "$typed"))
    else
        set -e lines[-1]
    end
    printf '%s\n' "$flag"$lines
end

complete --command leaseline --no-files --arguments '(__leaseline_complete)'

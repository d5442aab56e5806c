# shellcheck shell=bash
# Leaseline itself says what may come next; see app/completion.h.

_leaseline() {
    local cur words cword line
    # Keeps `--flag=value`, and the colons in a context's name, in one word.
    _get_comp_words_by_ref -n =: cur words cword
    local typed=${cur#--*=}
    # Bash replaces only what follows the last colon.
    local kept=${typed%"${typed##*:}"}
    words=("${words[@]/#\~\//$HOME/}")
    COMPREPLY=()
    while IFS=$'\t' read -r line _; do
        case $line in
        :0) compopt -o default ;;
        :4) ;;
        *) COMPREPLY+=("$(printf %q "${line#"$kept"}")") ;;
        esac
    done < <("${words[0]}" __complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
}

complete -F _leaseline leaseline

#compdef leaseline
# Leaseline itself says what may come next; see app/completion.h.

local -a typed lines
typed=("${(@Q)words[1,CURRENT-1]}")
typed=("${(@)typed/#\~\//$HOME/}")
lines=("${(@f)$("$typed[1]" __complete "${(@)typed[2,-1]}" "$PREFIX" 2>/dev/null)}")
local files=$lines[-1]
lines[-1]=()
lines=("${(@)${(@)lines//:/\\:}/$'\t'/:}")
compset -P '--[a-z-]#='
_describe leaseline lines || { [[ $files == :0 ]] && _files }

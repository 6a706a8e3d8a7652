# Writes the completion for bash. It needs nothing of the bash-completion package.

function compgen(kind) {
    return kind == "files" ? "-f" : kind == "folders" ? "-d" : "-W '" kind "'"
}

END {
    for (c = 1; c <= commands; c++) names = names name[c] " "
    print "# Completion for wits " version ".\n_wits() {"
    print "    local word=$2 previous=$3 options= line offer=(-W '')"
    print "    # Bash splits --name=value into three words."
    print "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}"
    print "    [[ $word == = ]] && word="
    print "    case $COMP_CWORD:${COMP_WORDS[1]} in"
    print "    1:* | 2:help) offer=(-W '" names "') options='--help --version' ;;"
    for (c = 1; c <= commands; c++) {
        printf "    *:%s)\n        options='", name[c]
        for (o = 1; o <= options[c]; o++) printf "%s--%s", (o > 1 ? " " : ""), long[c, o]
        print "'\n        case $previous in"
        for (o = 1; o <= options[c]; o++) {
            if (value[c, o] == "") continue
            printf "        --%s%s) ", long[c, o], letter[c, o] == "" ? "" : " | -" letter[c, o]
            print "offer=(" compgen(offer(value[c, o])) ") ;;"
        }
        print "        *) offer=(" compgen(operand_offer(c)) ") ;;\n        esac\n        ;;"
    }
    print "    esac"
    print "    [[ $word == -* ]] && offer=(-W \"$options\")"
    print "    [[ ${offer[0]} == -W ]] || compopt -o filenames 2>/dev/null"
    print "    COMPREPLY=()"
    print "    while IFS= read -r line; do COMPREPLY+=(\"$line\"); done < <(compgen \"${offer[@]}\" -- \"$word\")"
    print "}\ncomplete -F _wits wits"
}

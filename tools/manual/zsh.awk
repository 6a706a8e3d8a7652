# Writes the completion for zsh.

function quote(text) { return "'" escape(text, "'", "'\\'") "'" }

function action(kind) {
    return kind == "files" ? "_files" : kind == "folders" ? "_files -/" : kind == "" ? " " : "(" kind ")"
}

# Any option may be given again, hence the star.
function print_option(c, o, spelling, joint,    text) {
    text = "*" spelling (value[c, o] == "" ? "" : joint) "[" escape(help[c, o], "\\[]:", "\\") "]"
    if (value[c, o] != "") text = text ":" escape(value[c, o], ":", "\\") ":" action(offer(value[c, o]))
    print "        " quote(text) " \\"
}

END {
    print "#compdef wits\n# Completion for wits " version ".\nlocal -a described=("
    for (c = 1; c <= commands; c++) print "    " quote(name[c] ":" summary[c])
    print ")\nif ((CURRENT == 2)) || [[ $CURRENT:$words[2] == 3:help ]]; then"
    print "    [[ $PREFIX == -* ]] && described=('--help:list the commands' '--version:print the version')"
    print "    _describe command described\n    return\nfi"
    print "shift words\n((CURRENT--))\ncase $words[1] in"
    for (c = 1; c <= commands; c++) {
        print name[c] ")\n    _arguments -S \\"
        for (o = 1; o <= options[c]; o++) {
            print_option(c, o, "--" long[c, o], "=")
            if (letter[c, o] != "") print_option(c, o, "-" letter[c, o], "")
        }
        print "        " quote("*:operand:" action(operand_offer(c))) "\n    ;;"
    }
    print "esac"
}

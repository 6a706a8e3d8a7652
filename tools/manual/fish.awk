# Writes the completion for fish.

function quote(text) { return "'" escape(text, "\\'", "\\") "'" }

function arguments(kind) {
    return kind == "files" ? " -F" : kind == "" ? " -f" : " -f -a " quote(kind == "folders" ? "(__fish_complete_directories)" : kind)
}

END {
    print "# Completion for wits " version "."
    print "function __wits_in\n    set -l words (commandline -opc)\n    test \"$words[2]\" = \"$argv[1]\"\nend"
    print "complete -c wits -f"
    print "complete -c wits -n __wits_in -l help -d 'list the commands'"
    print "complete -c wits -n __wits_in -l version -d 'print the version'"
    for (c = 1; c <= commands; c++) {
        print "complete -c wits -n '__wits_in; or __wits_in help' -a " name[c] " -d " quote(summary[c])
        start = "complete -c wits -n '__wits_in " name[c] "'"
        print start arguments(operand_offer(c))
        for (o = 1; o <= options[c]; o++) {
            printf "%s -l %s%s", start, long[c, o], letter[c, o] == "" ? "" : " -s " letter[c, o]
            print (value[c, o] == "" ? "" : " -r" arguments(offer(value[c, o]))) " -d " quote(help[c, o])
        }
    }
}

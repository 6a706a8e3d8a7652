# Reads `wits --help`, and then each command's, into tables for a writer's END block.
#
# For c from 1 to commands:    name[c], summary[c], usage[c], about[c], examples[c], options[c]
# For o from 1 to options[c]:  long[c, o], letter[c, o], value[c, o], help[c, o]; an absent one is empty

NR == 1 { version = $2; sub(/,$/, "", version) }
/^Usage: wits COMMAND/ { next }
/^Usage: wits / { usage[++c] = substr($0, 8); part = "about"; next }
/^(Commands|Options|Examples):$/ { part = $0; next }
/^$/ && part != "about" { part = "" }

part == "Commands:" { name[++commands] = $1; sub(/^ *[^ ]+ +/, ""); summary[commands] = $0 }
part == "about" { about[c] = about[c] $0 "\n" }
part == "Examples:" { examples[c] = examples[c] substr($0, 3) "\n" }
part == "Options:" {
    o = ++options[c]
    letter[c, o] = $1 ~ /,$/ ? substr($1, 2, 1) : ""
    $0 = substr($0, 9)
    long[c, o] = $1
    # A value's name follows after one space, and a flag's help after more.
    value[c, o] = substr($0, length($1) + 2, 1) == " " ? "" : $2
    help[c, o] = substr($0, length($1) + length(value[c, o]) + 2)
    sub(/^ +/, "", help[c, o])
}

# What to offer for a value of this name: "files", "folders", its choices with spaces between, or nothing.
function offer(text) {
    if (text ~ /^DIR/) return "folders"
    if (text ~ /^(FILE|MESH|OUT|PATH\.\.\.|PLAN|LEVEL|NAV)/ || text ~ /\.[a-z]/) return "files"
    return gsub(/\|/, " ", text) ? text : ""
}

function operand_offer(c,    words) {
    split(usage[c], words, " ")
    return offer(words[3])
}

# The text, with `mark` before each of its characters that is in `special`.
function escape(text, special, mark,    i, character, result) {
    for (i = 1; i <= length(text); i++) {
        character = substr(text, i, 1)
        result = result (index(special, character) ? mark : "") character
    }
    return result
}

END {
    if (commands == 0 || c != commands) {
        print "wits lists " commands + 0 " commands, and " c + 0 " gave their usage" >"/dev/stderr"
        exit 1
    }
}

# Writes the man page.

function roff(text) {
    text = escape(text, "\\-", "\\")
    gsub(/'/, "\\(aq", text)
    return (text ~ /^\./ ? "\\&" : "") text
}

function print_lines(text,    lines, count, i) {
    gsub(/^\n+|\n+$/, "", text)
    count = split(text, lines, "\n")
    for (i = 1; i <= count; i++) print lines[i] == "" ? ".PP" : roff(lines[i])
}

END {
    print ".TH WITS 1 \"\" \"Wits " version "\" \"Wits Manual\"\n.nh\n.ad l"
    print ".SH NAME\nwits \\- check, play and debug the characters of a game"
    print ".SH SYNOPSIS\n.B wits\n.I COMMAND\n.RI [ ARGUMENTS ]\n.br\n.B wits \\-\\-help\n|\n.B \\-\\-version"
    print ".SH DESCRIPTION\nWits is a game\\-AI engine, and this is its command line."
    for (c = 1; c <= commands; c++) print ".TP 10\n.B " name[c] "\n" roff(summary[c])
    print ".SH COMMANDS"
    for (c = 1; c <= commands; c++) {
        print ".SS " roff(usage[c])
        print_lines(about[c])
        for (o = 1; o <= options[c]; o++) {
            printf ".TP\n\\fB%s\\fR", roff((letter[c, o] == "" ? "" : "-" letter[c, o] ", ") "--" long[c, o])
            print (value[c, o] == "" ? "" : " \\fI" roff(value[c, o]) "\\fR") "\n" roff(help[c, o])
        }
        if (examples[c] == "") continue
        print ".PP\n.EX"
        print_lines(examples[c])
        print ".EE"
    }
    print ".SH EXIT STATUS\n0 for success, 1 for bad input, 2 for wrong usage."
    print ".SH FILES\n.TP\n.I share/wits/"
    print "The manual (docs), the examples and the standard behaviors (std).\n.B wits \\-\\-help\nprints the whole path."
}

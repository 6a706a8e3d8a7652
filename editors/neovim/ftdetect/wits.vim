" Files that end in .wits are Wits.
autocmd BufRead,BufNewFile *.wits setfiletype wits

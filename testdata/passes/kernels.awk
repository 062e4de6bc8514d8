# Tabulates the functions of the last module that --print-after wrote.

function symbol() {
  match($0, /@[A-Za-z0-9_]+/)
  return substr($0, RSTART + 1, RLENGTH - 1)
}

function note(what) { notes[name] = notes[name] (notes[name] ? ", " : "") what }

/^\/\/ ----- after / {
  count = 0
  split("", calls); split("", loops); split("", threaded); split("", notes)
}

/func\.func .*\{$/ { names[++count] = name = symbol() }
/func\.call / { calls[symbol()]++ }
/scf\.for / { loops[name]++ }
/low\.parallel/ { threaded[name]++ }
/memref\.alloca?\(/ { note($NF) }
/memref\.copy / { note("copy") }
match($0, /irc_(contract|transpose|winograd)_[a-z0-9]+/) { note(substr($0, RSTART, RLENGTH)) }

END {
  row = "  %-28s %5s %5s %8s%s\n"
  printf row, "function", "calls", "loops", "threaded", "  buffers and micro-kernels"
  for (i = 1; i <= count; i++) {
    name = names[i]
    printf row, name, calls[name] + 0, loops[name] + 0, threaded[name] + 0, notes[name] ? "  " notes[name] : ""
  }
}

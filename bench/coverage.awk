# Sums up an lcov report for bench/coverage.
BEGIN { FS = "[:,]" }

function count(kind, line, reached) {
    all[kind]++
    all_reached[kind] += reached
    if (line in aside)
        return
    kept[kind]++
    kept_reached[kind] += reached
    in_folder[folder, kind]++
    in_folder_reached[folder, kind] += reached
    if (!reached && listing && !listed[file, line]++)
        printf "%s %s:%d: %s\n", kind, file, line, source[line]
}

function share(part, whole) {
    return sprintf("%6.1f%% of %5d", whole ? 100 * part / whole : 0, whole)
}

function row(name, lines_reached, lines, branches_reached, branches) {
    printf "%-22s %s %s\n", name, share(lines_reached, lines), share(branches_reached, branches)
}

/^SF:/ {
    path = substr($0, 4)
    folder = file = substr(path, length(root) + 1)
    sub("/[^/]*$", "", folder)
    if (!known[folder]++)
        folders[++folder_count] = folder
    split("", aside)
    for (line = 1; (getline text <path) > 0; line++) {
        sub(/^ */, "", text)
        source[line] = text
        if (text ~ /fault_on\(|->dumps|dump_after|->remarks/)
            aside[line] = 1
    }
    close(path)
}

/^DA:/ {
    if ($3 == 0 && ($2 - 1) in aside)
        aside[$2] = 1
    count("line", $2, $3 > 0)
}

/^BRDA:/ { count("branch", $2, $5 != "-" && $5 > 0) }

END {
    printf "%-22s %16s %16s\n", "without faults", "lines", "branches"
    for (i = 1; i <= folder_count; i++) {
        folder = folders[i]
        row(folder, in_folder_reached[folder, "line"], in_folder[folder, "line"],
            in_folder_reached[folder, "branch"], in_folder[folder, "branch"])
    }
    row("total", kept_reached["line"], kept["line"], kept_reached["branch"], kept["branch"])
    row("with nothing set aside", all_reached["line"], all["line"], all_reached["branch"], all["branch"])
}

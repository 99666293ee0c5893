#!/usr/bin/env bash
# Every relative link in the Markdown files leads to a file, and every anchor to a heading in it.
# Every source file that they name exists.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

# prose PAGE: the page without its fenced code.
prose() { awk '/^ *```/ { fenced = !fenced; next } !fenced' "$1"; }

# anchors PAGE: the anchor of each heading, as GitHub spells it.
anchors() {
    prose "$1" | sed -n 's/^#\+ //p' | tr '[:upper:]' '[:lower:]' | tr -cd '[:alnum:]_ \n-' |
        tr ' ' - | awk '{ repeats = seen[$0]++; print $0 (repeats ? "-" repeats : "") }'
}

# links PAGE: the destination of each link that is not a URL.
links() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    prose "$1" | sed 's/`[^`]*`//g' | { grep -oP '\]\(\K(?![a-z]+:)[^) ]+' || true; }
}

# broken_links PAGE...: one line for each link that leads nowhere.
broken_links() {
    local page link path file
    for page; do
        while read -r link; do
            path=${link%%#*}
            file=$(dirname "$page")/${path:-$(basename "$page")}
            if [[ ! -e $file ]]; then
                echo "$page: $link: no such file"
            elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$file"); then
                echo "$page: $link: no such heading"
            fi
        done < <(links "$page")
    done
}

# stale_paths PAGE...: one line for each path into the source that is gone. ARCH, AREA and NAME are
# placeholders.
stale_paths() {
    local page path
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    { grep -HoP '`\K(support|ir|gen|runners|oracle|results|harness|tests|bench|scripts)/[\w./*-]*' "$@" || true; } |
        while IFS=: read -r page path; do
            [[ $path =~ ARCH|AREA|NAME ]] || compgen -G "$TESTS/../$path" >/dev/null || echo "$page: $path"
        done
}

cat >sample.md <<'END'
# Is `this` it?
[good](#is-this-it) [good](sample.md) [URL](https://example.org/) `table[i](code)`
[bad](gone.md) [bad](sample.md#comment)
`ir/core/` `ir/core/*.def` `ir/ARCH.c` `ir/gone.c`
```sh
# comment
```
END
same "$(broken_links sample.md)" 'sample.md: gone.md: no such file
sample.md: sample.md#comment: no such heading'
same "$(stale_paths sample.md)" 'sample.md: ir/gone.c'

cd "$TESTS/.."
shopt -s globstar failglob
broken=$(broken_links ./*.md docs/**/*.md && stale_paths ./*.md docs/**/*.md)
[[ -z $broken ]] || fail $'broken links:\n'"$broken"

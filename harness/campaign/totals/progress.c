// Plain lines come ever more rarely, so that the log of a night stays short.
#include "harness/campaign/totals/progress.h"

#include "results/report/escape.h"
#include "support/strbuf.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

const char *clock_text(Arena *arena, double seconds) {
    int64_t whole = (int64_t)round(fmin(fmax(seconds, 0), 1e12));
    return arena_printf(arena, "%" PRId64 ":%02" PRId64 ":%02" PRId64, whole / 3600,
                        whole / 60 % 60, whole % 60);
}

// 0 if standard error is not a terminal that can redraw a line.
static int terminal_width(void) {
    const char *kind = getenv("TERM");
    struct winsize size;
    if ((kind && strcmp(kind, "dumb") == 0) || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

void progress_clear(Progress *progress) {
    if (progress->on_screen)
        fputs("\r\033[K", stderr);
    progress->on_screen = false;
}

void progress_show(Progress *progress, const Pace *pace) {
    int width = terminal_width();
    double interval = width ? 0.25 : fmin(fmax(5, pace->elapsed / 10), 300);
    if (pace->elapsed - progress->shown_at < interval)
        return;
    Arena arena = {0};
    const char *line = arena_printf(
        &arena,
        "%s  %" PRId64 " program%s  %.*f/s  %" PRId64 " discarded  %" PRId64 " finding%s%s%s",
        clock_text(&arena, pace->elapsed), pace->programs, plural_s(pace->programs),
        pace->rate < 10, pace->rate, pace->discarded, pace->findings, plural_s(pace->findings),
        pace->reducing ? arena_printf(&arena, " (reducing %zu)", pace->reducing) : "",
        isfinite(pace->remaining)
            ? arena_printf(&arena, "  %s left", clock_text(&arena, pace->remaining))
            : "");
    if (width)
        fprintf(stderr, "\r%.*s\033[K", width - 1, line);
    else
        fprintf(stderr, "%s\n", line);
    *progress = (Progress){.shown_at = pace->elapsed, .on_screen = width};
    arena_free(&arena);
}

void progress_say(Progress *progress, const char *format, ...) {
    progress_clear(progress);
    Arena arena = {0};
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s\n", escape_line(&arena, arena_vprintf(&arena, format, args)));
    va_end(args);
    arena_free(&arena);
}

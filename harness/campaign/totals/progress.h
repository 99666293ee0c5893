// What a campaign says on standard error while it runs: one line that is redrawn on a terminal, or
// a plain line now and then.
#ifndef HARNESS_CAMPAIGN_TOTALS_PROGRESS_H
#define HARNESS_CAMPAIGN_TOTALS_PROGRESS_H

#include "support/arena.h"

// A zeroed one has shown nothing.
typedef struct Progress {
    double shown_at;
    bool on_screen;
} Progress;

typedef struct Pace {
    double elapsed;
    double remaining; // INFINITY if unknown
    double rate;      // programs a second
    int64_t programs, discarded, findings;
    size_t reducing;
} Pace;

// Does nothing if the last line is recent.
void progress_show(Progress *progress, const Pace *pace);
// A line that stays.
void progress_say(Progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);
void progress_clear(Progress *progress);

// "1:02:03".
const char *clock_text(Arena *arena, double seconds);

#endif

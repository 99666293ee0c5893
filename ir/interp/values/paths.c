// An original that has several behaviours, which unknown bits cannot stand for.
//
// After a branch on an unknown value, such as a frozen poison or the order of two objects, correct
// builds go different ways. The input is still a test if the original is defined on all of them: it
// is run once along each path, and a build must agree with one. Some of those paths may be
// impossible, which can hide a bug and never invents one.
#include "ir/case/primitives.h"
#include "ir/interp/values/compute.h"

enum { MOST_PATHS = 16 };

bool decide(InterpRun *run, unsigned count, unsigned *taken) {
    PathChoices *path = run->values.path;
    path->met_decision = true;
    if (!path->exploring || path->length == PATH_MAX_DECISIONS)
        return false;
    path->counts[path->length] = count;
    *taken = path->taken[path->length++];
    return true;
}

// Depth first. False after the last.
static bool next_path(PathChoices *path) {
    for (size_t i = path->length; i-- > 0;) {
        if (++path->taken[i] < path->counts[i]) {
            path->length = 0;
            return true;
        }
        path->taken[i] = 0;
    }
    return false;
}

// A run of optimized code takes its cues from one observation: when to stop, and what other threads
// and guards did.
static bool can_be_alternative(const Observation *seen) {
    return observation_is_defined(seen) && seen->ending != ENDED_NEVER && !seen->guards;
}

// `undecided` is the run that stopped at the first decision.
static Observation *follow_all_paths(Interpreter *interpreter, const Input *input,
                                     const InterpOptions *options, Observation *undecided) {
    PathChoices path = {.exploring = true};
    Observation *all = NULL;
    for (size_t count = 0; count < MOST_PATHS; count++) {
        Observation *seen = run_path(interpreter, input, options, &path);
        if (!can_be_alternative(seen) || path.had_free_length)
            return seen->ending == ENDED_UNDEFINED ? seen : undecided;
        seen->alternative = all;
        seen->needs_interpreter = true;
        seen->steps = all && all->steps > seen->steps ? all->steps : seen->steps;
        all = seen;
        if (!next_path(&path))
            return all;
    }
    return undecided;
}

// A loop is meant to do the same whatever lengths get.vector.length gives it. If it does with the
// longest and with the shortest, that is taken to be so.
static Observation *try_other_lengths(Interpreter *interpreter, const Input *input,
                                      const InterpOptions *options, Observation *seen) {
    Observation *other =
        run_path(interpreter, input, options, &(PathChoices){.other_lengths = true});
    if (!observation_is_defined(other))
        return other;
    if (!observation_refines(seen, other, NULL) || !observation_refines(other, seen, NULL)) {
        seen->ending = ENDED_INDETERMINATE;
        seen->detail = "the result depends on the vector lengths that a target chooses";
    }
    return seen;
}

Observation *interpret(Interpreter *interpreter, const Input *input, const InterpOptions *options) {
    for (size_t i = 0; options->demands && i < input->objects.count; i++)
        options->demands[i] = (Demand){0};
    PathChoices path = {0};
    Observation *seen = run_path(interpreter, input, options, &path);
    if (options->optimized)
        return seen;
    if (path.had_free_length && observation_is_defined(seen))
        return try_other_lengths(interpreter, input, options, seen);
    if (path.met_decision && seen->ending == ENDED_INDETERMINATE && options->explores &&
        !(input->choices & CHOICE_OTHER_THREAD))
        return follow_all_paths(interpreter, input, options, seen);
    return seen;
}

// The arrays that loop nests sweep. All arrays of a program are cut to its geometry, so that any
// nest can use any of them, and one nest can read what another wrote.
#ifndef GEN_LOOPS_ARRAYS_ARRAY_H
#define GEN_LOOPS_ARRAYS_ARRAY_H

#include "gen/loops/generator.h"

enum { MAX_NEST_ARRAYS = 4 };

struct Array {
    Root root; // all its elements in a row
    Geometry geometry;
    // The dimension of the program's geometry that each of its own stands for.
    unsigned axes[MAX_RANK];
    bool is_flat;          // it is declared with one dimension, and subscripts are multiplied out
    bool has_varying_rows; // if it is flat: they are multiplied by the `length` parameter
    bool is_hidden;        // a caller cannot see it
};

struct ArrayNest {
    const Array *arrays[MAX_NEST_ARRAYS];
    size_t count;
    int dimensions[MAX_LOOP_DEPTH + 1]; // by a loop's depth: what it sweeps, or NO_DIMENSION
    unsigned most_trips[MAX_RANK];      // by dimension: what the nest can afford
    bool is_regular;                    // each subscript follows its own loop
    // While a statement is repeated for neighbouring elements: how often, and which this is.
    unsigned lanes, lane;
    // By a loop's depth: the random numbers from which the first one was planned.
    Rng plans[MAX_LOOP_DEPTH + 1];
    bool is_planned[MAX_LOOP_DEPTH + 1];
    bool repeats_sweeps; // a second loop is being written, over the same ranges
};

Geometry draw_geometry(FunctionGen *g);
// A new array without an address, for a pointer parameter. Others may overlap it if `is_shared`.
Array *plan_array_argument(FunctionGen *g, bool is_shared);

// Sets `g->arrays` and `g->max_depth` for a nest whose body is to have `*size` instructions. It may
// lower that size, or leave the nest without arrays, to keep runs short.
void open_arrays(FunctionGen *g, size_t *size);
// Makes what the nest wrote visible to the caller.
void close_arrays(FunctionGen *g);

static inline const Type *element_type(const Array *array) {
    return array->root.pointee->shape->type;
}

// The type of the array's innermost `rank` dimensions.
const Type *array_type(FunctionGen *g, const Array *array, unsigned rank);

#endif

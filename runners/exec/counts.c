#include "runners/exec/counts.h"

#include <stdlib.h>
#include <string.h>

static int by_address(const void *left, const void *right) {
    const LinkedFunction *a = left, *b = right;
    return a->address == b->address ? strcmp(a->name, b->name) : a->address < b->address ? -1 : 1;
}

void linked_functions_sort(LinkedFunctionVec *functions) {
    if (functions->count)
        qsort(functions->items, functions->count, sizeof *functions->items, by_address);
}

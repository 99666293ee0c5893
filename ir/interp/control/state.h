// The part of a run's state that calls, exceptions and the C library keep.
#ifndef IR_INTERP_CONTROL_STATE_H
#define IR_INTERP_CONTROL_STATE_H

#include "ir/interp/values/scalar.h"

typedef struct ControlState {
    bool needs_interpreter;
    bool unwinding;           // frames are being left by an exception
    Scalar exception;         // the address of the one object that is thrown, once there is one
    int32_t selector;         // for the landing pad that comes next
    Scalar error_number;      // the address of errno, once it has been asked for
    size_t heap_end;          // the slot after the newest heap object
    uint64_t volatile_stores; // so far
    uint64_t guards;          // guards and widenable conditions so far
    bool met_widenable;
    bool failed_guard;
} ControlState;

#endif

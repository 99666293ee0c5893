#!/usr/bin/env bash
# Code that only gets the failure past an earlier pass is cut once that pass is dropped.
# shellcheck source=tests/common/lib.sh
source common/lib.sh

expect 0 loopfuzz reduce "$TESTS/cases/blame/split-outer-counter.ll" --target x86_64 --jobs 1 \
    --compiler 'opt-22 -passes=function(simplifycfg,loop(loop-bound-split))'
has err 'with opt-22 -passes=loop(loop-bound-split) '
has out 'define '
lacks out 'store '

# Passes that fail only while they share analyses stay in their adaptor, and the others still go.
expect 0 loopfuzz reduce "$TESTS/../docs/reproducers/indvars-wrapping-inner-loop.ll" --target x86_64 --jobs 1 \
    --compiler 'opt-22 -passes=function(sroa,loop(loop-rotate,indvars),bdce)'
has err 'with opt-22 -passes=function(loop(loop-rotate,indvars)) '

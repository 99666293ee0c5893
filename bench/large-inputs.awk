# Prints a module of one `shape`, with about `size` instructions or globals.

# Each of these prints one step, which leads from %v<i> to %v<i + 1>.
function step(i, text) { printf "  %%v%d = %s\n", i + 1, text }

function access(i) {
    printf "  %%p%d = getelementptr i64, ptr %%p, i64 %d\n  %%l%d = load i64, ptr %%p%d\n", i, i, i, i
    printf "  store i64 %%v%d, ptr %%p%d\n", i, i
    step(i, "add i64 %v" i ", %l" i)
}

function diamond(i) {
    printf "  %%c%d = icmp ult i64 %%v%d, %%n\n", i, i
    printf "  br i1 %%c%d, label %%then%d, label %%join%d\n", i, i, i
    printf "then%d:\n  store i64 %%v%d, ptr %%p\n  br label %%join%d\njoin%d:\n", i, i, i, i
    step(i, "mul i64 %v" i ", %n")
}

function print_step(i) {
    if (shape == "arithmetic")
        step(i, (i % 2 ? "mul" : "xor") " i64 %v" i ", %n")
    else if (shape == "accesses")
        access(i)
    else if (shape == "blocks")
        diamond(i)
    else if (shape == "calls")
        step(i, "call i64 @callee(i64 %v" i ")")
    else if (shape == "declarations")
        step(i, "call i64 @callee" i "(i64 %v" i ")")
    else if (shape == "live-arguments")
        step(i, "call i64 @callee(i64 %l" i ")")
    else
        step(i, "xor i64 %v" i ", %l" i)
}

function print_kernel(steps,    i, source) {
    print "declare i64 @callee(i64)"
    for (i = 0; shape == "declarations" && i < steps; i++)
        print "declare i64 @callee" i "(i64)"
    print "define i64 @kernel(i64 %v0, i64 %n, ptr %p) {\nentry:\n  br label %body\nbody:"
    if (shape == "live-in-loop")
        print "  %i = phi i64 [ 0, %entry ], [ %next, %body ]"
    source = shape == "live-across-calls" ? "call i64 @callee(i64 %n)" : "load volatile i64, ptr %p"
    for (i = 0; shape ~ /^live/ && i < steps; i++)
        print "  %l" i " = " source
    for (i = 0; i < steps; i++)
        print_step(i)
    if (shape == "live-in-loop") {
        print "  %next = add i64 %i, 1\n  %again = icmp ult i64 %next, %n"
        print "  br i1 %again, label %body, label %exit\nexit:"
    }
    print "  ret i64 %v" steps "\n}"
}

BEGIN {
    if (shape == "globals") {
        for (i = 0; i < size; i++)
            print "@g" i " = global i32 " i
        print "define i32 @kernel() {\n  %v = load i32, ptr @g7\n  ret i32 %v\n}"
    } else if (shape == "functions") {
        for (i = 0; i < size / 2; i++)
            print "define i64 @f" i "(i64 %a) {\n  %v = add i64 %a, " i "\n  ret i64 %v\n}"
    } else {
        print_kernel(size / (shape == "blocks" ? 5 : shape == "accesses" ? 4 : shape ~ /^live/ ? 2 : 1))
    }
}

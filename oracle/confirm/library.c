#include "oracle/confirm/library.h"

#include "support/file.h"

#include <fnmatch.h>
#include <string.h>

// Each list has a space before and after every name.

// C may call these without declaring them, as they return an int or nothing.
static const char EXACT_INT[] =
    " printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf puts fputs putchar putc "
    "fputc fflush getchar getc fgetc ungetc scanf fscanf sscanf setbuf setvbuf exit _exit _Exit "
    "abort atexit assert_fail free qsort abs atoi rand srand srandom srand48 tolower toupper ffs "
    "bzero bcopy fclose fseek fseeko rewind fgetpos fsetpos clearerr remove rename perror vscanf "
    "vfscanf vsscanf close getopt getopt_long mkdir unlink ";
static const char EXACT[] =
    " stdin stdout stderr errno_location ctype_b_loc ctype_tolower_loc ctype_toupper_loc "
    "stack_chk_fail fwrite fread fgets malloc calloc realloc aligned_alloc posix_memalign bsearch "
    "labs llabs div ldiv lldiv atol atoll atof strtol strtoll strtoul strtoull strtod strtof "
    "strtold random lrand48 drand48 memcpy memmove mempcpy memset memchr memrchr strlen strnlen "
    "strcpy stpcpy strncpy strcat strncat strdup strndup strchr strrchr strstr strspn strcspn "
    "strpbrk strtok strtok_r wcslen fopen fopen64 freopen ftell ftello getline getdelim strerror "
    "open open64 read write lseek optarg optind opterr optopt strsep strtoimax strtoumax ";
static const char SIGN[] =
    " memcmp bcmp strcmp strncmp strcasecmp strncasecmp strcoll isalnum isalpha isascii isblank "
    "iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit feof ferror ";
// These also come with the suffixes f and l.
static const char EXACT_MATH[] = " sqrt fabs floor ceil trunc round roundeven rint nearbyint fmod "
                                 "remainder copysign fma ldexp scalbn modf logb nextafter fdim ";
static const char INEXACT_MATH[] =
    " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sincos exp exp2 exp10 "
    "expm1 "
    "log log2 log10 log1p pow cbrt hypot erf erfc lgamma tgamma j0 j1 jn y0 y1 yn cabs carg cexp "
    "cpow fmin fmax lround llround lrint llrint frexp ilogb ";
// The first word after "llvm.". ir/llvm/instrument.c checks where these give poison.
static const char EXACT_INTRINSICS[] =
    " memcpy memmove memset lifetime va_start va_end va_copy stacksave stackrestore threadlocal "
    "expect assume prefetch trap donothing sideeffect abs smax smin umax umin scmp ucmp bswap "
    "bitreverse ctpop ctlz cttz fshl fshr sadd uadd ssub usub smul umul fptosi fptoui is.fpclass "
    "minimum maximum minimumnum maximumnum masked vector stepvector load.relative "
    "experimental.noalias eh.typeid invariant launder strip ";
// The part of libstdc++ and its runtime that is not in headers, by mangled names. Clocks, threads,
// random devices, the file system and the printing of pointers are not among them.
static const char *const EXACT_CXX[] = {
    "@(__dso_handle|__gxx_personality_v0|__dynamic_cast|__libc_single_threaded)",
    "__cxa_@(atexit|thread_atexit|guard_*|*_exception|throw*|rethrow|*_catch|get_exception_ptr|bad_"
    "*|*_virtual|call_*)",
    "_Z@(n[wa]m|d[la]Pv)*",                              // operator new and delete
    "_ZT[VITS]@(?|P?|PK?|S[tiod]*|NSt*|N10__cxxabiv1*)", // vtables and type information
    "_ZSt+([0-9])@(__throw_*|_Rb_tree_*|__ostream_insert*|__istream_extract*|_Hash_bytes*|__"
    "glibcxx_assert_fail*)",
    "_ZSt@(3cin|4cout|4cerr|4clog|7nothrow|9terminatev|2ws*|4endl*|4ends*|5flush*|7getline*|9use_"
    "facet*|lsI*|rsI*|plI*)",
    "_ZSt+([0-9])@(current_exceptionv|rethrow_exception*|uncaught_exceptionsv)",
    "_ZN?(K)S[aiod]*", // allocator, istream, ostream and iostream
    "_ZN?(K)St?(7__cxx11)+([0-9])@(basic_*|ios_base*|locale*|ctype*|__basic_file*|allocator*)",
    "_ZN?(K)St+([0-9])@(exception*|__exception_ptr*|bad_*|*_error[CD4]*|invalid_argument*|out_of_"
    "range*|type_info*)",
    "_ZN?(K)St8__detail@(15_List_node_base|20_Prime_rehash_policy)*",
};
#define PRINTS_POINTER "_ZNSo@(lsEPKv|9_M_insertIPKv*)"
// After "llvm.experimental.constrained.", beside EXACT_MATH.
static const char EXACT_CONSTRAINED[] =
    " fadd fsub fmul fdiv frem fptrunc fpext fptosi fptoui sitofp uitofp fcmp fcmps ";
static const char CHOOSING_INTRINSICS[] = " fmuladd minnum maxnum ";

bool word_is_listed(const char *list, const char *name, size_t length) {
    for (const char *at = list; length && (at = memmem(at + 1, strlen(at + 1), name, length));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool listed_with_suffix(const char *list, const char *name) {
    size_t length = strlen(name);
    return word_is_listed(list, name, length) ||
           (length > 1 && strchr("fl", name[length - 1]) && word_is_listed(list, name, length - 1));
}

static Guarantee intrinsic_guarantee(const char *name) {
    static const char constrained[] = "experimental.constrained.";
    if (has_prefix(name, constrained)) {
        name += strlen(constrained);
        size_t length = strcspn(name, ".");
        return word_is_listed(EXACT_CONSTRAINED, name, length) ||
                       word_is_listed(EXACT_MATH, name, length)
                   ? GUARANTEE_EXACT
                   : GUARANTEE_NONE;
    }
    size_t first = strcspn(name, ".");
    size_t two = name[first] ? first + 1 + strcspn(name + first + 1, ".") : first;
    if (word_is_listed(CHOOSING_INTRINSICS, name, first))
        return GUARANTEE_CHOICE;
    return word_is_listed(EXACT_INTRINSICS, name, first) ||
                   word_is_listed(EXACT_INTRINSICS, name, two) ||
                   word_is_listed(EXACT_MATH, name, first)
               ? GUARANTEE_EXACT
               : GUARANTEE_NONE;
}

bool controls_rounding(const ExternalSymbol *external) {
    return word_is_listed(" fesetround fegetround llvm.set.rounding llvm.get.rounding ",
                          external->name, strlen(external->name));
}

static bool is_exact_cxx(const char *name) {
    for (size_t i = 0; i < COUNT_OF(EXACT_CXX); i++)
        if (fnmatch(EXACT_CXX[i], name, FNM_EXTMATCH) == 0)
            return fnmatch(PRINTS_POINTER, name, FNM_EXTMATCH) != 0;
    return false;
}

Guarantee library_guarantee(const ExternalSymbol *external) {
    const char *name = external->name;
    // The library asks the optimizer only to choose between two ways to one result.
    bool asks_optimizer =
        has_prefix(name, "llvm.is.constant") || has_prefix(name, "llvm.objectsize");
    if (is_exact_cxx(name) || (external->used_by_library && asks_optimizer))
        return GUARANTEE_EXACT;
    if (has_prefix(name, "llvm."))
        return intrinsic_guarantee(name + strlen("llvm."));
    // glibc's own spellings: __errno_location, __isoc99_sscanf.
    if (has_prefix(name, "__isoc99_") || has_prefix(name, "__isoc23_"))
        name += strlen("__isoc99_");
    else if (has_prefix(name, "__"))
        name += strlen("__");
    size_t length = strlen(name);
    if (word_is_listed(EXACT_INT, name, length))
        return GUARANTEE_EXACT;
    if (word_is_listed(SIGN, name, length))
        return GUARANTEE_SIGN;
    if (external->is_implicit)
        return GUARANTEE_NONE;
    if (word_is_listed(EXACT, name, length) || listed_with_suffix(EXACT_MATH, name))
        return GUARANTEE_EXACT;
    return listed_with_suffix(INEXACT_MATH, name) ? GUARANTEE_INEXACT : GUARANTEE_NONE;
}

#include "oracle/confirm/library.h"

#include "support/file.h"

#include <string.h>

// Each list has a space before and after every name.

// C may call these without declaring them, as they return an int or nothing.
static const char EXACT_INT[] =
    " printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf puts fputs putchar putc "
    "fputc fflush getchar getc fgetc ungetc scanf fscanf sscanf setbuf setvbuf exit _exit _Exit "
    "abort atexit assert_fail free qsort abs atoi rand srand srandom srand48 tolower toupper ffs "
    "bzero bcopy ";
static const char EXACT[] =
    " stdin stdout stderr errno_location ctype_b_loc ctype_tolower_loc ctype_toupper_loc "
    "stack_chk_fail fwrite fread fgets malloc calloc realloc aligned_alloc posix_memalign bsearch "
    "labs llabs div ldiv lldiv atol atoll atof strtol strtoll strtoul strtoull strtod strtof "
    "strtold random lrand48 drand48 memcpy memmove mempcpy memset memchr memrchr strlen strnlen "
    "strcpy stpcpy strncpy strcat strncat strdup strndup strchr strrchr strstr strspn strcspn "
    "strpbrk strtok strtok_r wcslen ";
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
    "experimental.noalias ";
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

Guarantee library_guarantee(const ExternalSymbol *external) {
    const char *name = external->name;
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

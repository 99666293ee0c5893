// Passes and returns structs of each size class. main returns 1 + 2 + ... + 12 = 78.
struct small { int a; char b; };
struct medium { long a; int b; };
struct mixed { double a; long b; };
struct large { long a[3]; };
struct bits { signed a : 5; unsigned b : 20; };
struct __attribute__((packed)) wide { signed a : 31; signed b : 31; signed c : 30; unsigned d : 29; long e : 13; };
union either { int whole; char bytes[4]; };

static struct small small(struct small s) { s.b++; return s; }
static struct medium medium(struct medium s) { s.b++; return s; }
static struct mixed mixed(struct mixed s) { s.a++; return s; }
static struct large large(struct large s) { s.a[2]++; return s; }
struct large visible(long a) { return (struct large){{a}}; }

int main(void) {
    struct large original = {{0, 0, 7}};
    struct small s = small((struct small){1, 1});
    struct medium m = medium((struct medium){3, 3});
    struct mixed x = mixed((struct mixed){4, 6});
    struct large l = large(original);
    struct bits b = {-9, 10};
    union either e = {11};
    struct wide w = {-1, 5, 0, 0x1fffffff, -4096};
    w.c = -123456789; // across two words
    w.d -= 7;
    if (w.a != -1 || w.b != 5 || w.c != -123456789 || w.d != 0x1ffffff8 || w.e != -4096)
        return 0;
    return (int)(s.a + s.b + m.a + m.b + (long)x.a + x.b + original.a[2] + l.a[2] - b.a + b.b +
                 e.bytes[0] + visible(12).a[0]);
}

// `class` is no keyword here, whichever driver compiles it.
int square(int class) {
#ifdef WRONG
    class++;
#endif
    return class * class;
}

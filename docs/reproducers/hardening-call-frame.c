// Each choice becomes blocks inside a call sequence.
void many(void *, long, long, long, long, long, long);
void floats(float, float, double, long, double, int);
float data[2];

void f(float x, _Bool test) {
    many(data, test ? 5244515760627228548L : 0, 0, 1, 1, 0, 0);
    floats(0.0f, test ? x : 0.0f, 0.0, 1, 0.0, 1);
}

// The loop makes eight trips.
unsigned remainder_left;

__attribute__((noinline)) int f(unsigned crc) {
    int trips;
    for (trips = 0; trips < 8; trips++)
        crc = crc & 1 ? (crc >> 1) ^ 0xedb88320 : crc >> 1;
    remainder_left = crc;
    return trips;
}

int main(void) {
    volatile unsigned crc = 1;
    return f(crc) != 8;
}

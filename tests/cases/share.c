int share(int count, int by, int total) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        if (by > 0)
            sum += total / by;
    return sum & 1;
}

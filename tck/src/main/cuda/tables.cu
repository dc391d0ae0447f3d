// A table of pointers, and a struct that holds one.

struct Entry { int* value; };

extern "C" __global__ void appendThrough(const Entry* entries, int index, int digit) {
  *entries[index].value = *entries[index].value * 10 + digit;
}

extern "C" __global__ void copyEntry(const Entry* from, Entry* to) { *to = *from; }

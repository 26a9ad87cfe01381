// Peak prints the best rate that the threads of OMP_NUM_THREADS reach together:
// float32 FLOPs a second in a loop of multiply-adds or, given a size in bytes,
// bytes a second in reading a buffer of that size again and again.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// SUMS independent sums hide an instruction's latency, and still fit in registers.
#if defined(__AVX512F__)
enum { BYTES = 64, SUMS = 24 };
#elif defined(__AVX__)
enum { BYTES = 32, SUMS = 12 };
#else
enum { BYTES = 16, SUMS = 24 };
#endif
enum { LANES = BYTES / sizeof(float), ROUNDS = 2000000, TRIES = 40, HUGE_PAGE = 2 << 20 };

typedef float vector __attribute__((vector_size(BYTES)));

// The compiler can neither foresee nor drop what passes through these.
static volatile float half = 0.5f;
static _Thread_local volatile vector sink;

static double multiply(void) {
  double start = omp_get_wtime();
#pragma omp parallel
  {
    vector sums[SUMS], factor = (vector){0} + half;
    for (int i = 0; i < SUMS; i++) sums[i] = factor + (float)i;
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 24
      for (int i = 0; i < SUMS; i++) sums[i] = sums[i] * factor + factor;
    }
    for (int i = 0; i < SUMS; i++) sink = sums[i];
  }
  return 2.0 * LANES * SUMS * ROUNDS * omp_get_max_threads() / (omp_get_wtime() - start);
}

// Each thread reads its part as several streams, since a core may prefetch more that way.
static double scan(const vector *buffer, size_t count, size_t streams) {
  size_t threads = omp_get_max_threads(), length = count / threads / streams / 4 * 4;
  double start = omp_get_wtime();
#pragma omp parallel
  {
    const vector *part = buffer + omp_get_thread_num() * streams * length;
    vector sum = {0};
    for (size_t i = 0; i < length; i += 4) {
      for (const vector *p = part + i; p < part + streams * length; p += length) {
        sum += (p[0] + p[1]) + (p[2] + p[3]);
      }
    }
    sink = sum;
  }
  return (double)BYTES * threads * streams * length / (omp_get_wtime() - start);
}

int main(int argc, char **argv) {
  size_t size = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  void *buffer = NULL;
  if (size) {
    if (posix_memalign(&buffer, HUGE_PAGE, size)) return 1;
#ifdef MADV_HUGEPAGE
    madvise(buffer, size, MADV_HUGEPAGE);
#endif
    memset(buffer, 0x3c, size);
  }
  double best = 0;
  for (int i = 0; i < TRIES; i++) {
    double rate = size ? scan(buffer, size / BYTES, 1 << i % 5) : multiply();
    if (rate > best) best = rate;
  }
  printf("%.0f\n", best);
}

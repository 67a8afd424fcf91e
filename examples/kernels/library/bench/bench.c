/* Prints one row per case, as a table that apidoc reads. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "kernels.h"

enum { CAPACITY = 1 << 18, BATCHES = 5, BATCH_TICKS = CLOCKS_PER_SEC / 200 };

static float a[CAPACITY], b[CAPACITY], y[CAPACITY];
static knTensorDescriptor_t a_desc, b_desc;

static void require(knStatus_t status) {
  if (status == KN_STATUS_SUCCESS) return;
//@ before 1.1.0
  fprintf(stderr, "bench: %s\n", knStatusString(status));
//@ from 1.1.0
  fprintf(stderr, "bench: %s\n", knGetErrorString(status));
//@ end
  exit(1);
}

static double time_batch(knStatus_t (*kernel)(void), int calls) {
  clock_t start = clock();
  for (int i = 0; i < calls; i++) require(kernel());
  return (double)(clock() - start);
}

/* Reports the best of a few batches, which other work on the machine disturbs least. */
static void measure(const char *name, knStatus_t (*kernel)(void), size_t workspace_size) {
  int calls = 1;
  while (time_batch(kernel, calls) < BATCH_TICKS) calls *= 2;
  double best = INFINITY;
  for (int i = 0; i < BATCHES; i++) best = fmin(best, time_batch(kernel, calls));
  printf("%s,%.4f,%zu\n", name, best / calls / CLOCKS_PER_SEC * 1e6, workspace_size);
}

static knStatus_t mul(void) { return knMul(a_desc, a, b_desc, b, y); }

static void bench_mul(const char *name, int rows, int columns) {
  require(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT32, 2, (int[]){rows, columns}));
  require(knSetTensorDescriptor(b_desc, KN_DTYPE_FLOAT32, 1, &columns));
  measure(name, mul, 0);
}

static knStatus_t min(void) { return knMin(a_desc, a, y); }
//@ before 2.0.0
static knStatus_t has_nan(void) { return knHasNan(a_desc, a, &(int){0}); }
//@ from 1.1.0
static knStatus_t count_not_finite(void) { return knCountNotFinite(a_desc, a, &(size_t){0}); }
//@ end

static void bench_reduction(const char *name, knStatus_t (*kernel)(void), knDataType_t dtype) {
  require(knSetTensorDescriptor(a_desc, dtype, 1, (int[]){65536}));
  measure(name, kernel, 0);
}
//@ from 2.0.0

static knDCNDescriptor_t dcn;
static void *workspace;
static size_t workspace_size;

static knStatus_t dcn_forward(void) {
  return knDCNForward(dcn, a_desc, a, b, b_desc, b, workspace, workspace_size, y);
}

static void bench_dcn(const char *name, int channels, int side) {
  require(knCreateDCNDescriptor(&dcn));
  require(knSetDCNDescriptor(dcn, 1, 1));
  require(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT32, 3, (int[]){channels, side, side}));
  require(knSetTensorDescriptor(b_desc, KN_DTYPE_FLOAT32, 4, (int[]){channels, channels, 3, 3}));
  require(knGetDCNForwardWorkspaceSize(dcn, a_desc, b_desc, &workspace_size));
  workspace = malloc(workspace_size);
  measure(name, dcn_forward, workspace_size);
  free(workspace);
  require(knDestroyDCNDescriptor(dcn));
}
//@ end

int main(void) {
  /* These values are ordinary numbers also when their halves are read as 16-bit floats. */
  for (int i = 0; i < CAPACITY; i++) a[i] = b[i] = 1.00183f + (float)(i % 61) / 64;
  require(knCreateTensorDescriptor(&a_desc));
  require(knCreateTensorDescriptor(&b_desc));

  puts("name,time_us,workspace_bytes");
  bench_mul("knMul/float32/64x64", 64, 64);
  bench_mul("knMul/float32/256x1024", 256, 1024);
  bench_reduction("knMin/float32/65536", min, KN_DTYPE_FLOAT32);
//@ from 1.1.0
  bench_reduction("knMin/float16/65536", min, KN_DTYPE_FLOAT16);
  bench_reduction("knMin/bfloat16/65536", min, KN_DTYPE_BFLOAT16);
  bench_reduction("knCountNotFinite/float32/65536", count_not_finite, KN_DTYPE_FLOAT32);
//@ before 2.0.0
  bench_reduction("knHasNan/float32/65536", has_nan, KN_DTYPE_FLOAT32);
//@ from 2.0.0
  bench_dcn("knDCNForward/float32/8x16x16", 8, 16);
  bench_dcn("knDCNForward/float32/16x32x32", 16, 32);
//@ end

  require(knDestroyTensorDescriptor(a_desc));
  require(knDestroyTensorDescriptor(b_desc));
  return 0;
}

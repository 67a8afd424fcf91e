#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

#define OK(call) assert((call) == KN_STATUS_SUCCESS)

static knTensorDescriptor_t a_desc, b_desc;

static void test_mul(void) {
  float a[] = {1, 2, 3, 4, 5, 6}, b[] = {10, 0.5f, -1}, expected[] = {10, 1, -3, 40, 2.5f, -6}, y[6];
  OK(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT32, 2, (int[]){2, 3}));
  OK(knSetTensorDescriptor(b_desc, KN_DTYPE_FLOAT32, 1, (int[]){3}));
  OK(knMul(a_desc, a, b_desc, b, y));
  assert(memcmp(y, expected, sizeof y) == 0);
//@ before 1.1.0
  assert(strcmp(knStatusString(knMul(b_desc, b, a_desc, a, y)), "bad parameter") == 0);
//@ from 1.1.0
  assert(strcmp(knGetErrorString(knMul(b_desc, b, a_desc, a, y)), "bad parameter") == 0);
//@ end
}

static void test_min(void) {
  float least;
  OK(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT32, 1, (int[]){3}));
  OK(knMin(a_desc, (float[]){NAN, -2.5f, 1}, &least));
  assert(least == -2.5f);
//@ from 1.1.0
  OK(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT16, 1, (int[]){3}));
  OK(knMin(a_desc, (uint16_t[]){0xfe00, 0xc100, 0x3c00}, &least));
  assert(least == -2.5f);
  OK(knSetTensorDescriptor(a_desc, KN_DTYPE_BFLOAT16, 1, (int[]){3}));
  OK(knMin(a_desc, (uint16_t[]){0xffc0, 0xc020, 0x3f80}, &least));
  assert(least == -2.5f);
//@ end
}

static void test_not_finite(void) {
  float x[] = {1, NAN, -INFINITY, 0};
  OK(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT32, 1, (int[]){4}));
//@ before 2.0.0
  int found;
  OK(knHasNan(a_desc, x, &found));
  assert(found);
//@ from 1.1.0
  size_t count;
  OK(knCountNotFinite(a_desc, x, &count));
  assert(count == 2);
//@ end
}
//@ from 2.0.0

static void test_dcn_forward(void) {
  /* A 2x2 box filter over a 3x3 image. The first position looks half a pixel to the right, and the last
     one a whole pixel down, where two of its taps leave the image. */
  float x[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, w[] = {1, 1, 1, 1}, expected[] = {14, 16, 24, 17};
  float offsets[4][4][2] = {{{0}}};
  for (int tap = 0; tap < 4; tap++) offsets[0][tap][1] = 0.5f, offsets[3][tap][0] = 1;
  knDCNDescriptor_t dcn;
  size_t sizes[2];
  OK(knCreateDCNDescriptor(&dcn));
  OK(knSetDCNDescriptor(dcn, 0, 1));
  OK(knSetTensorDescriptor(a_desc, KN_DTYPE_FLOAT32, 3, (int[]){1, 3, 3}));
  OK(knSetTensorDescriptor(b_desc, KN_DTYPE_FLOAT32, 4, (int[]){1, 1, 2, 2}));
  OK(knGetDCNForwardMinWorkspaceSize(b_desc, &sizes[0]));
  OK(knGetDCNForwardWorkspaceSize(dcn, a_desc, b_desc, &sizes[1]));
  for (int i = 0; i < 2; i++) {
    float y[4] = {0}, *workspace = malloc(sizes[i]);
    OK(knDCNForward(dcn, a_desc, x, &offsets[0][0][0], b_desc, w, workspace, sizes[i], y));
    assert(memcmp(y, expected, sizeof y) == 0);
    free(workspace);
  }
  OK(knDestroyDCNDescriptor(dcn));
}
//@ end

int main(void) {
  OK(knCreateTensorDescriptor(&a_desc));
  OK(knCreateTensorDescriptor(&b_desc));
  test_mul();
  test_min();
  test_not_finite();
//@ from 2.0.0
  test_dcn_forward();
//@ end
  OK(knDestroyTensorDescriptor(a_desc));
  OK(knDestroyTensorDescriptor(b_desc));
  puts("The kernels give the right results.");
  return 0;
}

#include "tensor.h"

static void mul_float32(const float *a, size_t count, const float *b, size_t period, float *y) {
//@ before 2.0.0
  for (size_t i = 0; i < count; i++) y[i] = a[i] * b[i % period];
//@ from 2.0.0
  /* With no division in it, the compiler can vectorise the inner loop. */
  for (size_t start = 0; start < count; start += period)
    for (size_t i = 0; i < period; i++) y[start + i] = a[start + i] * b[i];
//@ end
}

knStatus_t knMul(knTensorDescriptor_t a_desc, const void *a, knTensorDescriptor_t b_desc, const void *b,
                 void *y) {
  if (!a_desc || !a || !b_desc || !b || !y) return KN_STATUS_BAD_PARAM;
  if (b_desc->rank < 1 || b_desc->rank > a_desc->rank) return KN_STATUS_BAD_PARAM;
  for (int i = 1; i <= b_desc->rank; i++)
    if (b_desc->dims[b_desc->rank - i] != a_desc->dims[a_desc->rank - i]) return KN_STATUS_BAD_PARAM;
  if (a_desc->dtype != KN_DTYPE_FLOAT32 || b_desc->dtype != KN_DTYPE_FLOAT32) return KN_STATUS_NOT_SUPPORTED;
  mul_float32(a, a_desc->count, b, b_desc->count, y);
  return KN_STATUS_SUCCESS;
}

#include <math.h>
//@ from 1.1.0
#include <stdint.h>
#include <string.h>
//@ end

#include "tensor.h"

static float min_float32(const float *x, size_t count) {
  float least = INFINITY;
  for (size_t i = 0; i < count; i++) least = x[i] < least ? x[i] : least;
  return least;
}
//@ from 1.1.0

static float from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static float widen_bfloat16(uint16_t bits) { return from_bits((uint32_t)bits << 16); }

static float widen_float16(uint16_t bits) {
  uint32_t sign = (uint32_t)(bits & 0x8000) << 16, magnitude = (uint32_t)(bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00) return from_bits(sign | 0x7f800000 | magnitude);
  return from_bits(sign | magnitude) * 0x1p112f; /* moves the exponent's bias from 15 to 127 */
}

static float min_widened(const uint16_t *x, size_t count, float (*widen)(uint16_t)) {
  float least = INFINITY;
  for (size_t i = 0; i < count; i++) {
    float value = widen(x[i]);
    least = value < least ? value : least;
  }
  return least;
}

static float min_float16(const uint16_t *x, size_t count) { return min_widened(x, count, widen_float16); }

static float min_bfloat16(const uint16_t *x, size_t count) { return min_widened(x, count, widen_bfloat16); }
//@ end

knStatus_t knMin(knTensorDescriptor_t x_desc, const void *x, float *result) {
  if (!x_desc || !x || !result) return KN_STATUS_BAD_PARAM;
  switch (x_desc->dtype) {
    case KN_DTYPE_FLOAT32: *result = min_float32(x, x_desc->count); break;
//@ from 1.1.0
    case KN_DTYPE_FLOAT16: *result = min_float16(x, x_desc->count); break;
    case KN_DTYPE_BFLOAT16: *result = min_bfloat16(x, x_desc->count); break;
//@ end
    default: return KN_STATUS_NOT_SUPPORTED;
  }
  return KN_STATUS_SUCCESS;
}

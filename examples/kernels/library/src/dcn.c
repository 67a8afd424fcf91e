//@ from 2.0.0
#include <math.h>
#include <stdlib.h>

#include "tensor.h"

struct knDCNStruct {
  int pad, stride;
};

typedef struct {
  int channels, height, width, filters, filter_height, filter_width, out_height, out_width, pad, stride;
} Shape;

static knStatus_t find_shape(knDCNDescriptor_t desc, knTensorDescriptor_t x, knTensorDescriptor_t w,
                             Shape *shape) {
  if (!desc || !x || !w || x->rank != 3 || w->rank != 4 || w->dims[1] != x->dims[0]) return KN_STATUS_BAD_PARAM;
  if (x->dtype != KN_DTYPE_FLOAT32 || w->dtype != KN_DTYPE_FLOAT32) return KN_STATUS_NOT_SUPPORTED;
  int spare_rows = x->dims[1] + 2 * desc->pad - w->dims[2];
  int spare_columns = x->dims[2] + 2 * desc->pad - w->dims[3];
  if (spare_rows < 0 || spare_columns < 0) return KN_STATUS_BAD_PARAM;
  *shape = (Shape){x->dims[0], x->dims[1], x->dims[2], w->dims[0], w->dims[2], w->dims[3],
                   spare_rows / desc->stride + 1, spare_columns / desc->stride + 1, desc->pad, desc->stride};
  return KN_STATUS_SUCCESS;
}

/* A patch is all the input values that one output position reads. */
static size_t patch_length(knTensorDescriptor_t w) { return w->count / (size_t)w->dims[0]; }

static float pixel(const Shape *s, const float *plane, int row, int column) {
  return row >= 0 && row < s->height && column >= 0 && column < s->width ? plane[row * s->width + column] : 0;
}

static float interpolate(const Shape *s, const float *plane, float row, float column) {
  if (!(row > -1 && row < s->height && column > -1 && column < s->width)) return 0;
  int top = (int)floorf(row), left = (int)floorf(column);
  float down = row - top, right = column - left;
  float upper = (1 - right) * pixel(s, plane, top, left) + right * pixel(s, plane, top, left + 1);
  float lower = (1 - right) * pixel(s, plane, top + 1, left) + right * pixel(s, plane, top + 1, left + 1);
  return (1 - down) * upper + down * lower;
}

static void gather_patch(const Shape *s, const float *x, const float *offsets, int position, float *patch) {
  int taps = s->filter_height * s->filter_width;
  int top = position / s->out_width * s->stride - s->pad, left = position % s->out_width * s->stride - s->pad;
  for (int tap = 0; tap < taps; tap++) {
    const float *offset = offsets + 2 * (position * taps + tap);
    float row = top + tap / s->filter_width + offset[0], column = left + tap % s->filter_width + offset[1];
    for (int channel = 0; channel < s->channels; channel++)
      patch[channel * taps + tap] = interpolate(s, x + channel * s->height * s->width, row, column);
  }
}

static void dcn_forward_float32(const Shape *s, const float *x, const float *offsets, const float *w,
                                float *patches, size_t capacity, float *y) {
  int positions = s->out_height * s->out_width, length = s->channels * s->filter_height * s->filter_width;
  int batch = capacity < (size_t)positions ? (int)capacity : positions;
  for (int first = 0; first < positions; first += batch) {
    int count = positions - first < batch ? positions - first : batch;
    for (int i = 0; i < count; i++) gather_patch(s, x, offsets, first + i, patches + i * length);
    for (int filter = 0; filter < s->filters; filter++)
      for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int k = 0; k < length; k++) sum += w[filter * length + k] * patches[i * length + k];
        y[filter * positions + first + i] = sum;
      }
  }
}

knStatus_t knCreateDCNDescriptor(knDCNDescriptor_t *desc) {
  if (!desc) return KN_STATUS_BAD_PARAM;
  *desc = malloc(sizeof **desc);
  return *desc ? knSetDCNDescriptor(*desc, 0, 1) : KN_STATUS_ALLOC_FAILED;
}

knStatus_t knSetDCNDescriptor(knDCNDescriptor_t desc, int pad, int stride) {
  if (!desc || pad < 0 || stride < 1) return KN_STATUS_BAD_PARAM;
  *desc = (struct knDCNStruct){pad, stride};
  return KN_STATUS_SUCCESS;
}

knStatus_t knDestroyDCNDescriptor(knDCNDescriptor_t desc) {
  free(desc);
  return KN_STATUS_SUCCESS;
}

knStatus_t knGetDCNForwardMinWorkspaceSize(knTensorDescriptor_t w_desc, size_t *size) {
  if (!w_desc || w_desc->rank != 4 || !size) return KN_STATUS_BAD_PARAM;
  *size = patch_length(w_desc) * sizeof(float);
  return KN_STATUS_SUCCESS;
}

knStatus_t knGetDCNForwardWorkspaceSize(knDCNDescriptor_t desc, knTensorDescriptor_t x_desc,
                                        knTensorDescriptor_t w_desc, size_t *size) {
  Shape shape;
  knStatus_t status = size ? find_shape(desc, x_desc, w_desc, &shape) : KN_STATUS_BAD_PARAM;
  if (status == KN_STATUS_SUCCESS) *size = shape.out_width * patch_length(w_desc) * sizeof(float);
  return status;
}

knStatus_t knDCNForward(knDCNDescriptor_t desc, knTensorDescriptor_t x_desc, const void *x,
                        const float *offsets, knTensorDescriptor_t w_desc, const void *w, void *workspace,
                        size_t workspace_size, void *y) {
  Shape shape;
  knStatus_t status = find_shape(desc, x_desc, w_desc, &shape);
  if (status != KN_STATUS_SUCCESS) return status;
  size_t capacity = workspace_size / sizeof(float) / patch_length(w_desc);
  if (!x || !offsets || !w || !workspace || !y || capacity == 0) return KN_STATUS_BAD_PARAM;
  dcn_forward_float32(&shape, x, offsets, w, workspace, capacity, y);
  return KN_STATUS_SUCCESS;
}
//@ end

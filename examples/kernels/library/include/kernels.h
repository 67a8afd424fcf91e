/* Kernels: a few tensor operators for the CPU, in the style of cuDNN. */
#ifndef KERNELS_H
#define KERNELS_H

#include <stddef.h>

/** The major version of this header. */
#define KN_VERSION_MAJOR @MAJOR@
/** The minor version of this header. */
#define KN_VERSION_MINOR @MINOR@
/** The patch level of this header. */
#define KN_VERSION_PATCH @PATCH@

/** The most dimensions that a tensor can have. */
#define KN_DIM_MAX 4

#if defined(__GNUC__)
#define KN_API __attribute__((visibility("default")))
#else
#define KN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** @defgroup Runtime Runtime
 *  @{ */

/** What every function returns. */
typedef enum {
  KN_STATUS_SUCCESS = 0,       /**< The call succeeded. */
  KN_STATUS_BAD_PARAM = 1,     /**< A pointer is null, or the shapes do not fit. */
  KN_STATUS_NOT_SUPPORTED = 2, /**< The operator has no kernel for this data type. */
  KN_STATUS_ALLOC_FAILED = 3,  /**< There is not enough memory. */
} knStatus_t;

//@ before 2.0.0
/**
 * @brief Describes a status in words.
//@ from 1.1.0 before 2.0.0
 * @deprecated Use ::knGetErrorString instead.
//@ before 2.0.0
 * @param[in] status What a function returned.
 * @return A string that is never freed.
 */
KN_API const char *knStatusString(knStatus_t status);

//@ from 1.1.0
/**
 * @brief Describes a status in words.
 * @param[in] status What a function returned.
 * @return A string that is never freed.
 * @since 1.1.0
 */
KN_API const char *knGetErrorString(knStatus_t status);

//@ end
/** @} */

/** @defgroup Tensor Tensor
 *  @{ */

/** The type of a tensor's elements. */
typedef enum {
  KN_DTYPE_FLOAT32 = 0, /**< IEEE 754 single precision. */
//@ from 1.1.0
  KN_DTYPE_FLOAT16 = 1, /**< IEEE 754 half precision. */
  KN_DTYPE_BFLOAT16 = 2, /**< The upper half of a float32. */
//@ end
} knDataType_t;

/** The data type and shape of a dense, row-major tensor. */
typedef struct knTensorStruct *knTensorDescriptor_t;

/**
 * @brief Creates a tensor descriptor, to be filled in by ::knSetTensorDescriptor.
 * @param[out] desc The new descriptor.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_ALLOC_FAILED.
 */
KN_API knStatus_t knCreateTensorDescriptor(knTensorDescriptor_t *desc);

/**
 * @brief Sets a tensor's data type and shape.
 * @param[in,out] desc The descriptor.
 * @param[in] dtype The type of the elements.
 * @param[in] rank The number of dimensions, from 1 to ::KN_DIM_MAX.
 * @param[in] dims The size of each dimension, at least 1.
 * @return ::KN_STATUS_SUCCESS or ::KN_STATUS_BAD_PARAM.
 */
KN_API knStatus_t knSetTensorDescriptor(knTensorDescriptor_t desc, knDataType_t dtype, int rank,
                                        const int dims[]);

/**
 * @brief Frees a tensor descriptor.
 * @param[in] desc The descriptor, or null.
 * @return ::KN_STATUS_SUCCESS.
 */
KN_API knStatus_t knDestroyTensorDescriptor(knTensorDescriptor_t desc);

/** @} */

/** @defgroup Mul Mul
 *  @{ */

/**
 * @brief Multiplies two tensors element by element, repeating the second to fit the first.
 * @param[in] a_desc Describes @p a and @p y.
 * @param[in] a The first factor.
 * @param[in] b_desc Describes @p b, whose shape is the last dimensions of @p a.
 * @param[in] b The second factor.
 * @param[out] y The product.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_NOT_SUPPORTED.
 * @par Data Type
 * float32
 */
KN_API knStatus_t knMul(knTensorDescriptor_t a_desc, const void *a, knTensorDescriptor_t b_desc,
                        const void *b, void *y);

/** @} */

/** @defgroup Min Min
 *  @{ */

/**
 * @brief Finds the smallest element of a tensor, ignoring NaNs.
 * @param[in] x_desc Describes @p x.
 * @param[in] x The tensor.
 * @param[out] result The smallest element, or infinity if all are NaN.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_NOT_SUPPORTED.
 * @par Data Type
//@ before 1.1.0
 * float32
//@ from 1.1.0
 * float32, float16, bfloat16
//@ end
 */
KN_API knStatus_t knMin(knTensorDescriptor_t x_desc, const void *x, float *result);

/** @} */

/** @defgroup NotFinite NotFinite
 *  @{ */
//@ before 2.0.0

/**
 * @brief Tells whether a tensor holds a NaN.
//@ from 1.1.0 before 2.0.0
 * @deprecated Use ::knCountNotFinite instead, which also finds infinities.
//@ before 2.0.0
 * @param[in] x_desc Describes @p x.
 * @param[in] x The tensor.
 * @param[out] found 1 if an element is NaN, else 0.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_NOT_SUPPORTED.
 * @par Data Type
 * float32
 */
KN_API knStatus_t knHasNan(knTensorDescriptor_t x_desc, const void *x, int *found);
//@ from 1.1.0

/**
 * @brief Counts the NaNs and infinities in a tensor.
 * @param[in] x_desc Describes @p x.
 * @param[in] x The tensor.
 * @param[out] count How many elements are not finite.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_NOT_SUPPORTED.
 * @par Data Type
 * float32
 * @since 1.1.0
 */
KN_API knStatus_t knCountNotFinite(knTensorDescriptor_t x_desc, const void *x, size_t *count);
//@ end

/** @} */
//@ from 2.0.0

/** @defgroup DCN DCN
 *  @{ */

/** The padding and stride of a deformable convolution. */
typedef struct knDCNStruct *knDCNDescriptor_t;

/**
 * @brief Creates the descriptor of a deformable convolution, with no padding and a stride of 1.
 * @param[out] desc The new descriptor.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_ALLOC_FAILED.
 * @since 2.0.0
 */
KN_API knStatus_t knCreateDCNDescriptor(knDCNDescriptor_t *desc);

/**
 * @brief Sets the padding and stride of a deformable convolution.
 * @param[in,out] desc The descriptor.
 * @param[in] pad The zeros around each side of the input.
 * @param[in] stride The step between output positions, at least 1.
 * @return ::KN_STATUS_SUCCESS or ::KN_STATUS_BAD_PARAM.
 * @since 2.0.0
 */
KN_API knStatus_t knSetDCNDescriptor(knDCNDescriptor_t desc, int pad, int stride);

/**
 * @brief Frees the descriptor of a deformable convolution.
 * @param[in] desc The descriptor, or null.
 * @return ::KN_STATUS_SUCCESS.
 * @since 2.0.0
 */
KN_API knStatus_t knDestroyDCNDescriptor(knDCNDescriptor_t desc);

/**
 * @brief Gives the workspace with which ::knDCNForward computes a whole output row at a time.
 * @param[in] desc The convolution.
 * @param[in] x_desc Describes the input.
 * @param[in] w_desc Describes the filters.
 * @param[out] size The size in bytes.
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_NOT_SUPPORTED.
 * @since 2.0.0
 */
KN_API knStatus_t knGetDCNForwardWorkspaceSize(knDCNDescriptor_t desc, knTensorDescriptor_t x_desc,
                                               knTensorDescriptor_t w_desc, size_t *size);

/**
 * @brief Gives the smallest workspace that ::knDCNForward accepts.
 * @param[in] w_desc Describes the filters.
 * @param[out] size The size in bytes.
 * @return ::KN_STATUS_SUCCESS or ::KN_STATUS_BAD_PARAM.
 * @since 2.0.0
 */
KN_API knStatus_t knGetDCNForwardMinWorkspaceSize(knTensorDescriptor_t w_desc, size_t *size);

/**
 * @brief Convolves an image with filters whose taps are moved by learnt offsets.
 *
 * Each tap reads the input at its shifted position by bilinear interpolation. Outside the input it reads 0.
 *
 * @param[in] desc The convolution.
 * @param[in] x_desc Describes @p x as [channels, height, width].
 * @param[in] x The input.
 * @param[in] offsets How far each tap moves down and right, as [out_height, out_width, taps, 2].
 * @param[in] w_desc Describes @p w as [filters, channels, filter_height, filter_width].
 * @param[in] w The filters.
 * @param[in] workspace Scratch memory, sized by ::knGetDCNForwardWorkspaceSize.
 * @param[in] workspace_size The size of @p workspace in bytes.
 * @param[out] y The output, as [filters, out_height, out_width].
 * @return ::KN_STATUS_SUCCESS, ::KN_STATUS_BAD_PARAM or ::KN_STATUS_NOT_SUPPORTED.
 * @par Data Type
 * float32
 * @since 2.0.0
 */
KN_API knStatus_t knDCNForward(knDCNDescriptor_t desc, knTensorDescriptor_t x_desc, const void *x,
                               const float *offsets, knTensorDescriptor_t w_desc, const void *w,
                               void *workspace, size_t workspace_size, void *y);

/** @} */
//@ end

#ifdef __cplusplus
}
#endif

#endif /* KERNELS_H */

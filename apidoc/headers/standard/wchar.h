#pragma once
#include <stddef.h>
typedef __WINT_TYPE__ wint_t;
#ifndef __cplusplus
typedef __CHAR16_TYPE__ char16_t;
typedef __CHAR32_TYPE__ char32_t;
#endif

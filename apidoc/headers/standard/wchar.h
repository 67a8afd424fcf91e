#pragma once
#include <features.h>
#include <stddef.h>
typedef __WINT_TYPE__ wint_t;
#define WCHAR_MAX __WCHAR_MAX__

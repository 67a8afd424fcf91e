#pragma once
#include <features.h>
#include <stdarg.h>
#include <stddef.h>
typedef struct _IO_FILE FILE;
typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

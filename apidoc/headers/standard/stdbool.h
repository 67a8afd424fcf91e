#pragma once
#ifndef __cplusplus
/* A typedef, so that clang spells it as the author did. */
typedef _Bool bool;
#define bool bool
#define true 1
#define false 0
#endif
#define __bool_true_false_are_defined 1

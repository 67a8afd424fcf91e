#pragma once
#include <features.h>
#ifndef __cplusplus
#define complex _Complex
#endif
